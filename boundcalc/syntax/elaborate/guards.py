"""Readings that each text allows but the whole problem makes doubtful."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set

from ...kernel.claim import Claim
from ...kernel.errors import InputError
from ...kernel.terms import BINDERS, ONE, PI, RELATIONS, E, Term, conjuncts, stem, subterms
from ..read.spelling import GREEK_NAMES, SHORT_GREEK
from ..read.tree import names_in
from ..write.plain import plain
from .names import name_parts, twin_key
from .scope import Evidence

_RUN_TOGETHER = ("log", "ln", "sqrt", "exp", "sin", "cos")
_APPLIED_TO_NUMBER = re.compile("(log|ln|sqrt|sin|cos)([0-9]+[a-z]?)")
_SMALL_NUMBER = re.compile(r"`(?:0(?:\.\d+)?|1 / [2-9])`")
_LONGEST_RUN = 40
_LETTER_RUN = re.compile(r"(?:\\(?:text|math|operatorname)[a-z]*\s*|_)\{[^{}]*\}|\\[A-Za-z]+|([A-Za-z]{2,})")


def refuse_twins(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(names):
        if (other := seen.setdefault(twin_key(name), name)) != name:
            raise InputError(f"near twins: {other} and {name} would be two variables; use one spelling")


def refuse_two_looks(evidence: Evidence, statements: Set[str]) -> None:
    r"""`\epsilon` and `\varepsilon` have one name, as do `\mu^*` and `\mu_*`, so they may not stand together.

    The hypotheses may use the one where the `statements`, given by their texts, use the other.
    """
    for looks in evidence.spellings.values():
        for side in (True, False) if len(looks) > 1 else ():
            seen = [
                n
                for nodes in looks.values()
                if (n := next((n for n in nodes if (n.source.text in statements) is side), None))
            ]
            if len(seen) > 1:
                one, other = seen[:2]
                raise other.error(
                    f"near twins: {one.spelt} and {other.spelt} would be one variable; rename one"
                )


def refuse_doubtful_brackets(evidence: Evidence, variables: Set[str], mentioned: Set[str]) -> None:
    """`h(1 - p)` is a product only if `h` is a variable elsewhere; `W(1 + x)` a call only if it is not."""
    for name in unmentioned(evidence, mentioned):
        raise evidence.multiplied[name]()
    for name, doubt in evidence.applied.items():
        if name in variables:
            raise doubt()


def unmentioned(evidence: Evidence, mentioned: Set[str]) -> list[str]:
    def family(name: str) -> str:
        letter, marks, subscripts = name_parts(name)
        return "_".join([letter, *marks, ""]) if subscripts else name

    return [
        name
        for name in evidence.multiplied
        if not name or (name not in mentioned and family(name) not in mentioned)
    ]


def refuse_unsettled(
    evidence: Evidence, terms: Iterable[Term], vouching: Iterable[Term], declared: Set[str]
) -> None:
    """An unknown function is a likely misspelling, unless a hypothesis speaks of it or it has a bound index.

    `vouching` are the hypotheses, and the quantities that `let` names.
    """
    if not evidence.unsettled:
        return
    vouched = {stem(node) for node in _symbols(vouching)} | declared
    ranged = {
        n.args[2].args[0]
        for t in terms
        for n in subterms(t, inside_binders=True)
        if n.op in BINDERS and n.args[2].op == "set"
    }
    for node in _symbols(terms):
        if node.value in evidence.unsettled and node.value not in evidence.indexed and node not in ranged:
            error = evidence.unsettled[node.value]()
            if stem(node) not in vouched or (node.value in evidence.unread and stem(node) not in declared):
                raise error


def _symbols(terms: Iterable[Term]) -> list[Term]:
    return [node for term in terms for node in subterms(term, inside_binders=True) if node.op == "symbol"]


def refuse_split_names(texts: Iterable[str], variables: Set[str]) -> None:
    words = {name for name in variables if len(name) > 1} - GREEK_NAMES - {"eps"}
    for text in texts if words else ():
        for run in sorted(words.intersection(_LETTER_RUN.findall(text))):
            raise InputError(
                f"ambiguous: {run} is a variable elsewhere, but in LaTeX its letters multiply;"
                f" write \\mathrm{{{run}}} in {text[:80]}"
            )


def refuse_bound_and_free(formula: Term) -> None:
    r"""In `\sum_t 1/t - 1/(t+1)` the last t stands outside the sum, which is seldom what was meant."""
    for node in subterms(formula, inside_binders=True):
        if node.op in BINDERS and (index := node.args[1].value) in formula.free:
            raise InputError(
                f"ambiguous: {index} is the index of {plain(node)[:80]} and also stands outside it;"
                " put the whole body in brackets, or rename one of the two"
            )


def refuse_joined_names(unconstrained: Set[str], variables: Set[str]) -> None:
    """`ab` beside `a` and `b`, or `logn` beside `n`, is seldom a new variable."""
    for name in sorted(unconstrained - GREEK_NAMES - SHORT_GREEK.keys()):
        if applied := _APPLIED_TO_NUMBER.fullmatch(name):
            raise InputError(
                f"ambiguous: {name} is a variable here; write {applied[1]}({applied[2]}) for the function"
            )
        if not 1 < len(name) <= _LONGEST_RUN:
            continue
        inside = {name[i:j] for j in range(len(name) + 1) for i in range(j)} - {name}
        known = sorted(
            (part for part in inside if part in variables or part in _RUN_TOGETHER), key=len, reverse=True
        )
        parts = re.findall("|".join(map(re.escape, known)), name) if set(name) <= set("".join(known)) else []
        if "".join(parts) == name and parts[-1] not in _RUN_TOGETHER:
            raise InputError(
                f"ambiguous: {name} is one variable, or {' '.join(parts)}; put spaces or * between the parts,"
                f" or add a hypothesis on {name} such as '{name} in R'"
            )


def is_below_one(term: Term, or_equal: bool = False) -> bool:
    """Whether it is a number or a fraction, and less than 1."""
    top, bottom = term.args if term.op == "div" else (term, ONE)
    if not top.op == bottom.op == "num":
        return False
    return bool(top.value <= bottom.value if or_equal else top.value < bottom.value)


def refuse_false_norms(claim: Claim) -> None:
    r"""`\|x\|_p` is taken to be a norm, which it is not where p is given or bounded below 1."""
    formulas = (claim.statement, *claim.hypotheses)
    small = set()
    for part in (part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)):
        if part.op in RELATIONS and part.op != "!=":
            low, high = part.args[::-1] if part.op[0] == ">" else part.args
            if low.op == "var" and is_below_one(high, or_equal=part.op != "=="):
                small |= {f"`{low.value}`", f"`\\{low.value}`"}
    for node in (node for formula in formulas for node in subterms(formula, inside_binders=True)):
        if node.op == "norm" and node.args[1:]:
            label, *arguments = node.args[1].args
            is_small = label.value in small or _SMALL_NUMBER.fullmatch(label.value)
            if is_small or (label.value == "`#`" and is_below_one(arguments[0])):
                raise InputError(f"unsupported: {plain(node)} is no norm, since its subscript is below 1")


def refuse_fixed_dimensions(evidence: Evidence, variables: Set[str]) -> None:
    """A counterexample may have any dimension, so it would be none to a claim that fixes one."""
    for size in evidence.dimensions:
        if not names_in(size) or names_in(size) & variables:
            raise size.error(
                "unsupported: a dimension that is a number or occurs elsewhere, since a claim is decided for"
                " all dimensions at once; list the vectors in `vectors`, or write out their coordinates"
            )


def refuse_loose_indices(claim: Claim) -> None:
    """`a_(t+1) <= a_t` is seldom about one t, if t occurs nowhere but in the subscripts of hypotheses."""
    stated = {node.args[0] for node in subterms(claim.statement, inside_binders=True) if node.op == "apply"}
    for hypothesis in claim.hypotheses:
        for member in (n for n in subterms(hypothesis) if n.op == "apply" and n.args[0] in stated):
            for index in sorted(member.free - claim.statement.free - claim.integers):
                if member.args[0].value.endswith("]") and not any(
                    _is_bare(index, h) for h in claim.hypotheses
                ):
                    raise InputError(
                        f"ambiguous: {plain(hypothesis)[:80]} may hold for one {index} or for all;"
                        f" add a range such as 'for {index} in [T]', or '{index} in Z' for one"
                    )


def refuse_equations_in_an_index(statement: Term, hypotheses: Iterable[Term]) -> None:
    """`eta == 1/t` under a sum over t would say that one eta equals every 1/t."""
    bound = {n.args[1].value for n in subterms(statement, inside_binders=True) if n.op in BINDERS}
    for part in (part for hypothesis in hypotheses for part in conjuncts(hypothesis) if part.op == "=="):
        for name, value in (part.args, part.args[::-1]):
            if name.op == "var" and name.value in statement.free and value.free & bound - statement.free:
                raise InputError(
                    f"ambiguous: {plain(part)[:80]} changes with an index, but {name.value} is one number;"
                    " define it with `let`, or give it a subscript"
                )


def _is_bare(name: str, term: Term) -> bool:
    """Whether it occurs other than in a subscript."""
    if name not in term.free or (term.op == "apply" and term.args[0].value.endswith("]")):
        return False
    return term.op == "var" or any(_is_bare(name, arg) for arg in dict.fromkeys(term.args))


def refuse_bounds_on_constants(hypotheses: Iterable[Term]) -> None:
    for part in (c for hypothesis in hypotheses for c in conjuncts(hypothesis)):
        if part.op in RELATIONS and not part.free and (constants := {E, PI} & set(part.args)):
            raise InputError(
                f"{plain(constants.pop())} is always the constant, so {plain(part)} constrains nothing;"
                " give the variable another name"
            )
