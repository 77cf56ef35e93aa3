"""The checker's side of instances, of lowering and of the laws of norms, on evidence made by hand."""

from contextlib import nullcontext, suppress
from dataclasses import replace

import pytest

from boundcalc.kernel.certificate import Judgement
from boundcalc.kernel.checker import replay
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.errors import Rejected
from boundcalc.kernel.inferences.meaning import in_its_range
from boundcalc.kernel.inferences.reductions import cases
from boundcalc.kernel.inferences.vectors import premise
from boundcalc.kernel.instances.instance import ELEMENTS, SCALE, VALUES, WEIGHTS, Instance, Subject
from boundcalc.kernel.meaning import Meaningless, lower
from boundcalc.kernel.terms import Term, make, num, symbol, var
from boundcalc.kernel.vectors.abstraction import abstract
from boundcalc.search import Budget
from boundcalc.search.structured import valid
from boundcalc.syntax import plain, read_back


def claim(statement, *hypotheses, **kinds):
    declared = {kind: frozenset(names.split()) for kind, names in kinds.items()}
    return Claim(read_back(statement), tuple(map(read_back, hypotheses)), **declared)


def term(value):
    if isinstance(value, tuple):
        return make("tuple", *map(term, value))
    return value if isinstance(value, Term) else read_back(str(value))


def is_accepted(judgement):
    try:
        replay(judgement)
    except Rejected:
        return False
    return True


def refutes(asked, point=None, tables=None, verdict="refuted", weights=(1,), rules=None, **sizes):
    """A key of `tables` is a name or a template, alone or with its role."""
    listed = {}
    for key, rows in (tables or {}).items():
        role, name = key if isinstance(key, tuple) else (VALUES, key)
        head = var(name) if name.isalpha() and role == VALUES else symbol(name)
        listed[Subject(role, head)] = {term(args).args: term(value) for args, value in rows.items()}
    ruled = {symbol(name): term(rule) for name, rule in (rules or {}).items()}
    evidence = Instance(term(weights).args, tables=listed, rules=ruled, **sizes).evidence()
    values = {name: term(value) for name, value in (point or {}).items()}
    return is_accepted(Judgement(verdict, asked, values, None, "instances.counterexample", evidence))


def test_an_instance_must_meet_each_case_of_a_hypothesis():
    asked = claim("sum(a[t], t, 1, T) <= 1", "forall(a[t] <= 1, t, 1, T)", integers="T")
    assert refutes(asked, {"T": 2}, {"a[#]": {(1,): 1, (2,): 1}})
    assert not refutes(asked, {"T": 2}, {"a[#]": {(1,): 0, (2,): 2}})
    assert not refutes(asked, {"T": 1}, {"a[#]": {(1,): 1, (2,): 1}})
    assert not refutes(asked, {"T": "5/2"}, {"a[#]": {(1,): 1, (2,): 1}})


@pytest.mark.parametrize("weights", [(1, 0), ("3/2", "-1/2"), ("1/2", "1/3")])
def test_probabilities_are_positive_and_add_up_to_one(weights):
    asked, values = claim("X <= 0", "E[X] <= 1", random="X"), {"X": {(): (0, 1)}}
    assert refutes(asked, tables=values, weights=("1/2", "1/2"))
    assert not refutes(asked, tables=values, weights=weights)


def test_a_sure_hypothesis_holds_at_every_outcome():
    asked = claim("E[X] >= 0", "X >= -1", random="X")
    assert refutes(asked, tables={"X": {(): (0, -1)}}, weights=("1/2", "1/2"))
    assert not refutes(asked, tables={"X": {(): (0, -2)}}, weights=("1/2", "1/2"))


def test_a_labelled_expectation_has_a_distribution_of_its_own():
    asked = claim("E[X; `q`] <= E[X]", random="X")

    def with_weights(*own):
        return refutes(asked, tables={"X": {(): (0, 1)}, (WEIGHTS, "`q`"): {(): own}}, weights=("1/2", "1/2"))

    assert with_weights("1/4", "3/4") and not with_weights("1/2", "1/2") and not with_weights(1, 1)


def test_a_labelled_norm_is_positive():
    asked = claim("norm(x; `1`) >= norm(x)", vectors="x")
    tables = [{"x": {(): (1,)}, (SCALE, "`1`"): {(): scale}} for scale in ("1/2", 0)]
    assert [refutes(asked, tables=each) for each in tables] == [True, False]


def test_a_function_has_one_value_however_its_argument_is_written():
    assert not refutes(claim("f(sqrt(8)) == f(2*sqrt(2))"), tables={"f(#)": {("sqrt(8)",): 1}})
    two_rows = {"f(#)": {("sqrt(8)",): 1, ("2*sqrt(2)",): 0}}
    assert not refutes(claim("f(sqrt(8)) == f(2*sqrt(2))"), tables=two_rows)
    assert refutes(claim("f(sqrt(8)) == f(sqrt(2))"), tables={"f(#)": {("sqrt(8)",): 1}})
    at_zero = {"x": {(): (0, 0)}, "f(#)": {(0,): 1}}
    assert not refutes(claim("f(x) == f(0)", vectors="x"), tables=at_zero, dimension=2)


def test_a_set_lists_each_element_once():
    asked = claim("size(S) <= 1")
    assert refutes(asked, tables={(ELEMENTS, "S"): {(): (1, 2)}})
    assert not refutes(asked, tables={(ELEMENTS, "S"): {(): (1, 1)}})


def test_an_index_is_no_vector():
    asked = claim("sum(indicator(i*(i - 1) == 0 and i != 0 and i != 1), i in S) <= 0")
    assert not refutes(asked, tables={(ELEMENTS, "S"): {(): ((0, 1),)}}, dimension=2)


def test_a_rule_with_a_pole_makes_no_claim_undefined():
    asked = claim("sum(a[t], t, 1, 1000)^2 >= 0")
    assert not refutes(asked, verdict="undefined", rules={"a[#]": 1 / (var("_1") - 500)})


def test_a_whole_sequence_has_whole_members():
    asked = claim("n[1]^2 >= n[1]", integers="n")
    assert not refutes(asked, tables={"n[#]": {(1,): "1/2"}})
    assert refutes(claim("n[1]^2 >= n[1]"), tables={"n[#]": {(1,): "1/2"}})


def test_an_endless_range_is_checked_beyond_the_table():
    asked = claim("a[1] <= 1", "forall(a[t] > 0, t, 1, inf)")
    assert refutes(asked, tables={"a[#]": {(1,): 2}}, rules={"a[#]": 1}, horizon=1)
    assert not refutes(asked, tables={"a[#]": {(1,): 2}}, rules={"a[#]": 0}, horizon=1)
    assert not refutes(asked, tables={"a[#]": {(1,): 2, (50,): -1}}, rules={"a[#]": 1}, horizon=1)
    assert not refutes(asked, tables={"a[#]": {(1,): 2}}, rules={"a[#]": 30 - var("_1")}, horizon=1)


@pytest.mark.parametrize(
    "statement", ["f(1/c) >= 1", "maximum(a[t], t, 1, c) >= 1", "indicator(log(c) > 0) >= 1"]
)
def test_what_has_no_value_is_undefined_and_not_false(statement):
    assert refutes(claim(statement), {"c": 0}, verdict="undefined")
    assert not refutes(claim(statement), {"c": 0})


def test_proved_needs_a_proof_of_the_same_claim():
    evidence = Instance().evidence()
    assert not is_accepted(Judgement("proved", claim("a[1] >= 0"), {}, None, "instances.admitted", evidence))


def test_an_expectation_is_a_weighted_sum():
    lowered = lower(claim("E[X] >= c", "X >= c", random="X")).claim
    assert plain(lowered.statement) == "sum(p[omega]*X[omega], omega, 1, N) >= c"
    assert plain(lowered.hypotheses[0]) == "forall(X[omega] >= c, omega, 1, N)" and not lowered.random


def test_new_names_keep_clear_of_the_claims_own():
    lowered = lower(claim("E[X] >= p[N] + omega", random="X")).claim
    assert plain(lowered.statement) == "sum(p2[omega2]*X[omega2], omega2, 1, N2) >= p[N] + omega"


@pytest.mark.parametrize(
    "hypothesis",
    ["forall(E[X^t] <= 1, t, 1, inf)", "forall(E[exp(s*X)] <= 1, s in [0, 1])", "sum(E[X^t], t, 1, X) <= 1"],
)
def test_infinitely_many_expectations_are_not_assumed(hypothesis):
    lowered = lower(claim("E[X] <= 1", hypothesis, random="X"))
    assert [part for part, _ in lowered.dropped] == [read_back(hypothesis)]


@pytest.mark.parametrize("statement", ["x + 1 == x", "x*x >= 0", "norm(c) >= 0", "x <= x", "Var[x] >= 0"])
def test_a_vector_is_not_taken_for_a_number(statement):
    with pytest.raises(Meaningless):
        lower(claim(statement, vectors="x"))


def test_an_opaque_term_may_depend_on_the_whole_of_a_random_variable():
    sides = lower(claim("`m(#)`(X) == `m(#)`(Y)", random="X Y")).claim.statement.args[0].args
    assert sides[0].args[0] is not sides[1].args[0]


def test_naming_a_norm_keeps_what_may_be_undefined():
    assert "c" in abstract(claim("norm(x/c + y)^2 >= 0", vectors="x y"), False).claim.statement.free


def test_a_series_of_vectors_is_not_taken_to_converge():
    with pytest.raises(Meaningless):
        abstract(claim("norm(sum(x/t, t, 1, inf))^2 >= 0", vectors="x"), False)


@pytest.mark.parametrize(
    ("statement", "evidence", "is_law"),
    [
        ("norm(x)^2 >= 0", ["square", "x"], True),
        ("norm(x/c)^2 >= 0", ["square", "x/c"], False),
        ("norm(x)^2 > 0", ["square", "x"], False),
        ("norm(x) == 1*norm(y)", ["triangle", "norm(x)", "1", "y"], False),
        ("norm(x)^2 >= 0", ["square"], False),
    ],
)
def test_a_law_needs_its_premise(statement, evidence, is_law):
    terms = var(evidence[0]), *map(read_back, evidence[1:])
    assert (
        is_accepted(Judgement("valid", claim(statement, vectors="x y"), {}, None, "vectors.law", terms))
        == is_law
    )


@pytest.mark.parametrize(
    ("total", "label", "is_law"),
    [
        ("sum({}, t, 1, 3)", "q", True),
        ("sum({}, t, 1, 3)", "t", False),
        ("E[{}]", "q", True),
        ("E[{}]", "Q", False),
    ],
)
def test_a_norm_moves_inside_only_if_it_does_not_vary_there(total, label, is_law):
    norm = f"norm({total.format('X')}; `#`({label}))"
    stated = claim(f"{norm} <= {total.format(f'norm(X; `#`({label}))')}", vectors="X", random="X Q")
    terms = var("convexity"), read_back(norm)
    needed = Claim(read_back("0 == 0"))
    with suppress(Rejected):
        needed = premise(stated, terms) or needed
    shown = valid(needed, Budget(30, 300))
    assert is_accepted(Judgement("valid", stated, {}, None, "vectors.law", terms, (shown,))) == is_law


def test_a_case_of_a_hypothesis_lies_in_its_range():
    hypothesis = "forall(E[X^t] <= 1, t, 2, inf)"

    def case(value):
        stated = claim(f"E[X^{value}] <= 1", hypothesis, random="X")
        evidence = read_back(hypothesis), num(value)
        shown = valid(in_its_range(stated, *evidence), Budget(30, 100))
        return is_accepted(
            Judgement("valid", stated, {}, None, "meaning.instance", evidence, (shown,) if shown else ())
        )

    assert case(3) and not case(1)


@pytest.mark.parametrize(
    ("body", "value", "is_case"),
    [
        ("f(y) >= norm(y)", "x", True),
        ("f(y) >= norm(y)", "X", True),
        ("f(y) >= 0", "c", False),
        ("E[f(y)] <= f(y)", "X", False),
        ("`m(#)`(y) == f(y)", "X", False),
    ],
)
def test_a_case_of_a_hypothesis_about_all_vectors(body, value, is_case):
    hypothesis = f"forall({body}, y in (-inf, inf))"
    stated = claim(body.replace("(y)", f"({value})"), hypothesis, vectors="x y X", random="X")
    with nullcontext() if is_case else pytest.raises(Rejected):
        in_its_range(stated, read_back(hypothesis), var(value))


def test_no_cases_are_made_on_an_event():
    asked = claim("P[occurs(A)]*(1 - P[occurs(A)]) == 0")
    judgement = Judgement("proved", asked, inference="reductions.cases", evidence=(read_back("A > 0"),))
    with pytest.raises(Rejected, match="no test"):
        cases(replace(judgement, cites=(judgement,) * 3))
