"""The one table of operators: what each takes and gives, and which theory knows it.

An operator that has no row here or in `functions.FUNCTIONS` is refused everywhere.

Every binder has one shape, `(body, index, low, high)`, and its limits say what the index runs over:

| `low`, `high`                        | The index runs over                                          |
|--------------------------------------|--------------------------------------------------------------|
| terms; `-inf` or `inf`               | the integers between them (for `integral`, the reals)        |
| `closed(a)` or `open(a)`, each       | a real interval; an infinite end is `open(-inf)`, `open(inf)` |
| the same `set(...)` twice            | a named finite set                                           |
| a point or `inf`, then 1, -1 or 0    | for a limit: the approach from above, below or both sides    |
"""

from __future__ import annotations

from dataclasses import dataclass

# A signature is a string of sorts. A final "*" repeats the sort before it, and "?" makes it optional.
TERM, FORMULA, INDEX, LIMIT, SYMBOL, SET = "t", "f", "i", "l", "s", "S"
VARIABLE, LABEL, TUPLE, ANYTHING = "v", "L", "T", "a"  # a label is an application

# What the two limits of an operator may describe: the rows of the table above.
BETWEEN, INTERVAL, NAMED_SET, APPROACH = "between", "interval", "named set", "approach"


@dataclass(frozen=True)
class Operator:
    takes: str
    gives: str = TERM
    theory: str = "scalar"
    over: tuple[str, ...] = ()  # the kinds of range that its last two arguments may give

    @property
    def binds(self) -> bool:
        return INDEX in self.takes


def _rows(
    names: str, takes: str, gives: str = TERM, theory: str = "scalar", over: tuple[str, ...] = ()
) -> dict[str, Operator]:
    return dict.fromkeys(names.split(), Operator(takes, gives, theory, over))


_COUNTABLE, _ANY_RANGE = (BETWEEN, NAMED_SET), (BETWEEN, INTERVAL, NAMED_SET)


OPERATORS: dict[str, Operator] = {
    **_rows("num var e pi", ""),
    **_rows("inf", "", LIMIT),
    **_rows("add mul", "ttt*"),
    **_rows("neg", "t"),
    **_rows("div pow", "tt"),
    **_rows("< <= > >= == !=", "tt", FORMULA),
    **_rows("and or", "f*", FORMULA),
    **_rows("sum", "till", over=_COUNTABLE),
    **_rows("converges", "t", FORMULA, "proofs"),
    **_rows("tuple", "a*", TUPLE, "proofs"),  # groups the evidence of an inference
    # A symbol names an unknown function by a template, with # for each argument: a[#], N[#](#), f(#).
    # An opaque term is an application too. Its template is the LaTeX of its tree, between backquotes.
    **_rows("symbol", "", SYMBOL, "sequences"),
    **_rows("apply", "st*", TERM, "sequences"),
    **_rows("set", "st*", SET, "sequences"),
    **_rows("size", "S", TERM, "sequences"),
    **_rows("member", "tS", FORMULA, "sequences"),
    **_rows("open closed", "l", LIMIT, "sequences"),
    **_rows("prod", "till", TERM, "sequences", _COUNTABLE),
    **_rows("maximum minimum", "till", TERM, "sequences", _ANY_RANGE),
    **_rows("forall", "fill", FORMULA, "sequences", _ANY_RANGE),
    **_rows("indicator", "f", TERM, "sequences"),
    **_rows("piecewise", "ftt", TERM, "sequences"),  # defined where its test and the chosen branch are
    # The optional argument is an application that tells this measure from the plain one.
    **_rows("expect variance", "tL?", TERM, "probability"),
    **_rows("prob", "fL?", TERM, "probability"),
    **_rows("occurs fails", "t", FORMULA, "probability"),  # a named event, and its complement
    # With the optional argument, an application, it is some other norm or inner product.
    **_rows("norm", "tL?", TERM, "vectors"),
    **_rows("inner", "ttL?", TERM, "vectors"),
    **_rows("integral", "till", TERM, "integrals", (BETWEEN,)),
    **_rows("supremum infimum", "till", TERM, "optima", _ANY_RANGE),
    **_rows("lim limsup liminf", "till", TERM, "asymptotics", (APPROACH,)),
    **_rows("bigO softO littleo bigOmega softOmega bigTheta softTheta", "t", TERM, "asymptotics"),
    **_rows("lesssim gtrsim asymp", "tt", FORMULA, "asymptotics"),
    **_rows("tends", "vll", FORMULA, "asymptotics", (APPROACH,)),
}
BINDERS = frozenset(name for name, operator in OPERATORS.items() if operator.binds)
