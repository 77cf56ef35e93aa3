"""The operator table: what is well formed, what the scalar kernel refuses, and how binders behave."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from boundcalc.kernel.ball import Point
from boundcalc.kernel.calculus import continuous, defined, derivative, smooth
from boundcalc.kernel.context import EMPTY, assuming
from boundcalc.kernel.errors import Unsupported
from boundcalc.kernel.functions import domain
from boundcalc.kernel.ground import holds
from boundcalc.kernel.interval import Box
from boundcalc.kernel.normal import MAX_REMEMBERED
from boundcalc.kernel.operators import BINDERS, OPERATORS, TERM, Operator
from boundcalc.kernel.rules.registry import is_term
from boundcalc.kernel.sorts import sort_of
from boundcalc.kernel.terms import (
    FALSE,
    INF,
    ONE,
    ZERO,
    application,
    fold,
    make,
    negate,
    num,
    rel,
    replace,
    substitute,
    symbol,
    var,
)

i, n, x = map(var, "inx")
S, a_i, POSITIVE = make("set", symbol("S")), application("a[#]", i), rel(x, ">", 0)


@pytest.mark.parametrize(
    "term",
    [
        make("curl", x),
        make("log", x, x),
        make("add", x),
        make("add", x, POSITIVE),
        make("and", x),
        x + INF,
        rel(x, "<", INF),
        x + S,
        make("var"),
        application("a[#]"),
        application("a[#]", x, x),
        application("a[#] + 1", x),
        application("`a` + `b`"),
        make("apply", x, x),
        make("sum", x, i, ONE),
        make("sum", x, ONE, ONE, n),
        make("sum", x, i, INF, n),
        make("sum", x, i, S, n),
        make("sum", x, i, S, make("set", symbol("T"))),
        make("sum", x, i, make("open", ZERO), make("open", ONE)),
        make("integral", x, i, S, S),
        make("maximum", x, i, make("open", ZERO), ONE),
        make("maximum", x, i, make("open", ZERO), make("closed", INF)),
        make("forall", x, i, ONE, n),
        make("lim", x, x, ZERO, num(2)),
        make("lim", x, x, INF, ONE),
        make("tends", x + 1, INF, ZERO),
        make("expect", x, x),
        make("prob", x),
    ],
    ids=repr,
)
def test_malformed(term):
    assert not sort_of(term) and not sort_of(make("tuple", term))


@pytest.mark.parametrize(
    "term",
    [
        make("curl", x),
        application("f(#)", x),
        make("expect", x),
        make("indicator", POSITIVE),
        make("prod", x, i, ONE, n),
        make("integral", x, i, ZERO, ONE),
    ],
    ids=repr,
)
def test_the_scalar_kernel_refuses_what_it_does_not_know(term):
    at_one = Point({"x": ONE.value, "n": ONE.value})
    for operation in (domain, defined, EMPTY.normal, at_one.value, Box({}).enclose):
        with pytest.raises(Unsupported):
            operation(term)
    with pytest.raises(ArithmeticError):
        derivative(term, "x")
    assert FALSE in smooth(term, x.free) and not continuous(term, "x") and not is_term(term)


def test_an_unknown_formula_has_no_truth_value():
    assert holds(make("lesssim", ONE, ONE)) is None
    with pytest.raises(Unsupported):
        Point({}).truth(make("occurs", ONE))


def test_one_row_adds_an_operator(monkeypatch):
    monkeypatch.setitem(OPERATORS, "median", Operator("tt*", TERM, "statistics"))
    assert sort_of(make("median", x, n, i)) == TERM and not is_term(make("median", x))


@pytest.mark.parametrize("op", sorted(BINDERS))
def test_a_binder_binds_its_index_in_its_body_alone(op):
    binder = make(op, a_i * x, i, i, n)
    assert binder.free == {"i", "n", "x"} and make(op, a_i, i, ONE, n).free == {"n"}
    assert substitute(binder, {"i": ONE}) is make(op, a_i * x, i, ONE, n)
    assert replace(binder, {a_i: ONE}) is binder
    body, index, *limits = substitute(binder, {"x": i}).args
    assert index is not i and body is application("a[#]", index) * i and limits == [i, n]
    assert fold(binder, lambda node, results: results) == []


@pytest.mark.parametrize(
    "formula", [make("forall", POSITIVE, i, ONE, n), make("member", i, S), make("occurs", x)], ids=repr
)
def test_negation_undoes_itself(formula):
    assert sort_of(negate(formula)) and negate(formula) is not formula is negate(negate(formula))


def test_an_order_has_no_opposite_at_a_point():
    with pytest.raises(Unsupported):
        negate(make("lesssim", x, n))


def test_threads_build_one_object_for_one_term():
    def build(_):
        return [var(f"race{k}") + k for k in range(3000)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(build, range(4))
    finally:
        sys.setswitchinterval(interval)
    assert all(other == first for other in others)


def test_a_context_that_serves_many_claims_forgets():
    context = assuming([POSITIVE])
    for k in range(1, MAX_REMEMBERED + 100):
        context.normal(make("abs", x + k))
    assert max(len(context._forms), len(context.signs._found)) <= MAX_REMEMBERED + 1
