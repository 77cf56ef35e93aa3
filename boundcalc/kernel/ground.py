"""Terms and formulas without variables: precision rises as needed, and ties are settled exactly."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from flint import ctx, fmpq

from .ball import Number, Point, value
from .calculus import conditions
from .context import EMPTY
from .errors import TooLarge, Undecided, Undefined
from .signs import PRECISION, PRECISIONS, precisions
from .terms import INF, RELATIONS, Term, num, substitute

MAX_BITS = 1 << 20


def holds(formula: Term) -> bool | None:
    """True or False if that is certain, else None. Raises `Undefined` if it certainly has no truth value.

    >>> from .terms import make, rel
    >>> holds(rel(make("log2", num(8)), "==", 3))
    True
    """
    if formula.op in RELATIONS:
        return _relation(formula)
    if formula.op == "converges":
        return True if EMPTY.series(formula.args[0]) else None
    if formula.op == "forall":
        return _for_all(formula)
    if formula.op not in ("and", "or"):
        return None
    answers, fault = [], None
    for part in formula.args:
        try:
            answers.append(holds(part))
        except Undefined as error:
            fault = error
    if formula.op == "or" and (True in answers or None in answers):
        return True if True in answers else None
    if fault:
        raise fault
    return None if None in answers else all(answers) and formula.op == "and"


def enclose(term: Term, bits: int) -> Number:
    """The exact value as an `fmpq`, or a ball with at least `bits` correct bits."""
    prec, form = bits + 32, term
    while prec <= min(MAX_BITS, 64 * bits + PRECISIONS[-1]):
        try:
            number = value(form, prec=prec)
            if type(number) is fmpq or number.rel_accuracy_bits() >= bits:
                return number
        except TooLarge:
            raise
        except Undecided:
            pass
        if form is term and _is_defined(term):
            with suppress(Undecided):
                form = EMPTY.normal(term).term
        prec *= 2
    raise Undecided("no precision within the limit settles this value")


@lru_cache(maxsize=256)
def _relation(formula: Term) -> bool | None:
    for prec in precisions(formula):
        try:
            with ctx.workprec(prec):
                if (answer := Point({}).truth(formula)) is not None:
                    return answer
        except TooLarge:
            return None
        except Undecided:
            pass
        if prec == PRECISION and _is_defined(formula):
            with suppress(Undecided):
                poly, wanted = EMPTY.fact(formula)
                possible = EMPTY.sign(poly)
                if not possible & wanted or not possible & ~wanted:
                    return bool(possible & wanted)
    return None


def _is_defined(term: Term) -> bool:
    """False where it is not known."""
    for node, condition in conditions(term):
        met = holds(condition)
        if met is None:
            return False
        if not met:
            raise Undefined(node, condition)
    return True


def _for_all(formula: Term) -> bool | None:
    inside, body, _ = EMPTY.within(formula)
    if inside.plainly_true(body) or (body.op == "or" and any(map(inside.plainly_true, body.args))):
        return True
    body, index, low, high = formula.args
    first, last = (None if end is INF else EMPTY.normal(end).constant for end in (low, high))
    if first is None or (last is None and high is not INF):
        return None
    stop = first + 1000 if last is None else min(last, first + 1000)
    for k in range(int(first), int(stop) + 1):
        if not (met := holds(substitute(body, {index.value: num(k)}))):
            return met
    return True if stop == last else None
