"""Proofs about norms and inner products, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.certificate import Judgement
from ...kernel.context import EMPTY
from ...kernel.interval import RELATION
from ...kernel.rules.polynomials import written_signs
from ...kernel.terms import FALSE, ONE, ZERO, Term, conjuncts, fold, make, replace, subterms
from ...kernel.vectors.abstraction import Abstracted, abstract
from ..arguments import one_fraction
from ..claims import equation, listing
from ..explain.notation import Notation, difference, formula
from ..model import Items, Line, Math, joined, parts
from ..verdicts import Rows, proof_outline

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_LAWS = {
    "square": "A square is not negative, so ",
    "cauchy_schwarz": "By Cauchy-Schwarz, ",
    "triangle": "By homogeneity and the triangle inequality, ",
    "convexity": "Since a norm is convex, ",
}


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    return []


def outline(judgement: Judgement) -> Items:
    lines = _steps(judgement, is_known=True)
    return Items(lines, [f"{number}." for number in range(1, len(lines) + 1)])


def _steps(judgement: Judgement, is_known: bool = False, follows: bool = False) -> list[Line]:
    """Each lemma, and then the statement, which is not repeated if it `is_known` and stands alone.

    If it `follows` other lines, those are among its hypotheses.
    """
    statement = judgement.claim.statement
    if judgement.inference == "vectors.law":
        return [[_LAWS[judgement.evidence[0].value], statement, "."]]
    if judgement.inference == "vectors.with_laws":
        *lemmas, last = judgement.cites
        if _is_combination(last):  # it shows its squares
            lemmas = [lemma for lemma in lemmas if not _is_square(lemma)]
        lines: list[Line] = []
        for lemma in lemmas:
            lines += _steps(lemma, follows=follows or bool(lines))
        return [*lines, *_steps(last, is_known and not lines, follows or bool(lines))]
    if judgement.inference == "vectors.abstracted":
        return [_abstracted(judgement, is_known, follows)]
    if judgement.inference == "meaning.instance":
        return [["As a case of a hypothesis, ", statement, "."]]
    return [["We show ", statement, ". ", _inline(judgement)]]


def _is_square(judgement: Judgement) -> bool:
    return judgement.inference == "vectors.law" and judgement.evidence[0].value == "square"


def _is_combination(judgement: Judgement) -> bool:
    if judgement.inference != "vectors.abstracted" or judgement.evidence[0] is not ONE:
        return False
    proof = judgement.cites[0].proof
    return bool(proof and proof[-1].rule == "combination")


def _abstracted(judgement: Judgement, is_known: bool, follows: bool) -> Line:
    (cited,), expand = judgement.cites, judgement.evidence[0] is ONE
    found = abstract(judgement.claim, expand)
    definitions = [equation(name, value) for name, value in found.definitions.items()]
    lead: Line = "" if is_known else ["We show ", judgement.claim.statement, ". "]
    lead = [lead, ["Put in ", listing(definitions), ". "] if definitions else ""]
    if expand and cited.proof and cited.proof[-1].rule == "combination":
        return [lead, _combination(cited.proof[-1].args, found)]
    proof, is_expanded = _inline(cited), expand and _has_products(judgement)
    if not any(isinstance(part, Term | Math) for part in parts(proof)):
        if follows and cited.proof and cited.proof[-1].rule == "evident":
            proof = "This is immediate from the hypotheses and the lines above."
        return [lead, "Expand the products. " * is_expanded, proof]
    names = [equation(name, term) for name, term in found.originals.items()]
    naming: Line = ["Expand the products, and write " if is_expanded else "Write ", listing(names), ". "]
    return [lead, naming if names else "", proof]


def _has_products(judgement: Judgement) -> bool:
    """Whether a norm or an inner product of the statement has a sum to multiply out."""
    nodes = subterms(judgement.claim.statement)
    return any(arg.op not in ("var", "apply") for n in nodes if n.op in ("norm", "inner") for arg in n.args)


def _combination(args: tuple[Term, ...], found: Abstracted) -> Line:
    """The sum that the multipliers give, with each square folded up again."""
    multiplier, total, facts = args
    squares = {
        scalar.args[0]: hypothesis.args[0]
        for hypothesis, scalar in found.hypotheses.items()
        if hypothesis.op == ">=" and hypothesis.args[1] is ZERO
    }
    notation = Notation(found.claim, stays_whole=False)

    def shown(term: Term) -> Term:
        return _positive_first(replace(term, found.originals | squares))

    signs = [
        formula(shown(notation.statement(fact, EMPTY)))
        for fact in conjuncts(facts)
        if fact.free and fact.args[0] not in squares
    ]
    scale: Line = (
        "" if multiplier is ONE else [", multiplied by ", formula(shown(multiplier), ">", ZERO), ","]
    )
    sign = formula(shown(total), RELATION[written_signs(total, facts)], ZERO)
    reason: Line = [", since ", listing(signs)] if signs else ""
    if found.claim.statement is FALSE:
        return ["We have ", sign, reason, ". But it expands to 0, which is a contradiction."]
    return ["With the products expanded, the difference of the sides", scale, " is ", sign, reason, "."]


def _positive_first(term: Term) -> Term:
    def visit(node: Term, args: list[Term]) -> Term:
        node = make(node.op, *args) if args else node
        return difference(node, ZERO) if node.op == "add" and args[0].op == "neg" else node

    return fold(one_fraction(term), visit)


def _inline(judgement: Judgement) -> Line:
    """Its lines cite one another by number, so they keep their own labels."""
    proof = proof_outline(judgement)
    if all(label in ("0.", "1.") for label in proof.labels or ()):  # then none is cited
        return joined(proof.lines, " ")
    return joined(
        (["(", label.rstrip("."), ") ", line] for label, line in zip(proof.labels, proof.lines, strict=True)),
        " ",
    )
