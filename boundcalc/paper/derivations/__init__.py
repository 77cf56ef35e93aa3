"""The engine of `Derivation`.

`sources` and `lines` turn LaTeX and plain text into `entries`. `workings` gives them their meaning, and
`ledger` checks them in order with `prover` and `induction`. `steps` holds what comes out.
"""
