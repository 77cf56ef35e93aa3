"""The engine of `Derivation`.

`sources` turns text into entries, `reading` gives them their meaning, and `ledger` checks them in order with
`prover` and `induction`. `steps` holds what comes out.
"""
