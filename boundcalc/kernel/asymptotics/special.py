"""A claim about unknown sequences, for particular ones."""

from __future__ import annotations

from collections.abc import Sequence

from ..claim import Claim
from ..errors import require
from ..operators import TERM
from ..sorts import scalar_sort
from ..terms import ONE, Term, conjuncts, make, stem, substitute, subterms, var
from .setting import Setting, restated

INDEX = var("i")  # stands for the first argument of a sequence


def symbols_of(claim: Claim) -> list[Term]:
    whole = make("and", claim.statement, *claim.hypotheses)
    found = {node.args[0] for node in subterms(whole, inside_binders=True) if node.op == "apply"}
    return sorted(found, key=lambda symbol: symbol.value)


def specialised(claim: Claim, shapes: Sequence[Term]) -> tuple[Claim, list[Claim]]:
    """The claim with a formula in `INDEX` for each sequence, less its hypotheses about every index.

    Those come second, each as a claim that it follows from the hypotheses that stay.
    """
    chosen = dict(zip(symbols_of(claim), shapes, strict=True))
    require(claim.theories <= {"asymptotics", "sequences"}, "the claim has more than sequences in it")
    for symbol, shape in chosen.items():
        require("#" in symbol.value and not symbol.value.startswith("`"), "that is no sequence")
        require(scalar_sort(shape) == TERM and shape.free <= INDEX.free, "that is no formula in the index")
        require(shape is ONE or stem(symbol) not in claim.integers, "the members may not be whole")

    def written(node: Term) -> Term:
        args = [written(arg) for arg in node.args]
        if node.op == "apply":
            return substitute(chosen[args[0]], {INDEX.value: args[1]})
        return make(node.op, *args) if args else node

    hypotheses = [written(part) for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
    left = restated(claim, written(claim.statement), (h for h in hypotheses if h.op != "forall"))
    require(left.variables == claim.variables, "a variable is lost")
    return left, [Setting(left).lemma(h) for h in hypotheses if h.op == "forall"]
