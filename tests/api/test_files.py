import json
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import boundcalc as bc
from boundcalc.api.batch import files
from boundcalc.api.batch.entries import Entry, read_entries
from boundcalc.api.batch.file_results import standing
from boundcalc.api.batch.workers import WorkerLost, Workers

PAPER = """
[[claim]]
name = "true"
statement = "log(1 + x) <= x"
where = ["x > -1"]

[[claim]]
name = "false"
statement = "c*x <= x"
where = ["x > 0"]
given = { c = "1.1" }
expect = "refuted"

[[inversion]]
name = "count"
statement = "n >= 8*log(n)"
unknown = "n"
where = ["n >= 1"]
integers = ["n"]
expect = "27"
"""
TRUE = '[[claim]]\nstatement = "x^2 >= 0"\n'


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "paper.toml").write_bytes(text.encode(encoding))
        return tmp_path / "paper.toml"

    return save


def summary(results):
    return [(result.name, result.answer, result.standing) for result in results]


EXPECTED = [("true", "proved", "met"), ("false", "refuted", "met"), ("count", "solved", "met")]


def test_a_file_gives_a_result_for_each_entry(saved):
    results = bc.check_file(saved(PAPER), jobs=2)
    assert summary(results) == EXPECTED
    assert results and results.exit_status == 0
    assert results["count"].value == 27
    assert bc.verify(results[0].certificate).valid
    records = [json.loads(line) for line in results.json().splitlines()]
    assert {"name", "verdict", "witness", "seconds"} <= records[1].keys()
    assert (records[2]["name"], records[2]["status"], records[2]["value"]) == ("count", "solved", 27)


def test_a_file_as_people_save_it(saved):
    text = PAPER.replace('["x > -1"]', '"x > −1"').replace("<=", "≤").replace('["n"]', '"n"')
    text = text.replace('"1.1"', "1.1").replace('"27"', "27").replace('"refuted"', '"Refuted"')
    assert summary(bc.check_file(saved(text.replace("\n", "\r\n"), "utf-8-sig"))) == EXPECTED


def test_an_unquoted_number_is_read_as_typed(saved):
    text = '[[claim]]\nstatement = "c > 1"\ngiven = { c = 1.000_000_000_000_000_000_001 }'
    assert bc.check_file(saved(text))[0].verdict == "proved"


@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("spawn"))]
)
def test_any_executor_serves(saved, make):
    with make(1) as executor:
        assert summary(bc.check_file(saved(PAPER), executor=executor)) == EXPECTED


def test_a_bad_entry_costs_only_itself(saved):
    bad = {
        'statment = "x > 0"': "Did you mean 'statement'",
        'statement = "x >"': "x >",
        r'statement = "\frac{1}{2} < 1"': "backslash",
        'statement = "x > 0"\nexpect = "prooved"': "Did you mean 'proved'",
        'statement = "x > 0"\nunknown = "x"': "[[inversion]]",
        'statement = "x > 0"\ntimeout = "long"': "timeout",
        'where = "x > 0"': "'statement' is missing",
    }
    results = bc.check_file(saved("".join(f"[[claim]]\n{entry}\n" for entry in bad) + TRUE))
    assert [result.verdict for result in results] == ["error"] * len(bad) + ["proved"]
    for result, message in zip(results, bad.values(), strict=False):
        assert message in result.failure
    assert results.exit_status == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no"),
        ('[[claims]]\nstatement = "x > 0"', "Did you mean 'claim'"),
        ('statement = "x > 0"', "put a line"),
        ('[[claim]]\nstatement = "\\log x < x"', "single quotes"),
        ("[[claim]]\nstatement = x > 0", "its own quotes"),
        ("[[claim]]\nstatement = “x > 0”", "curly"),
        ('[[claim]]\nstatement\u00a0= "x > 0"', "no-break space"),
        ("claim = 3", "must be a table"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(saved, text, message):
    with pytest.raises(bc.InputError, match=message):
        read_entries(saved(text))


def test_other_encodings_and_missing_files_are_named(saved, tmp_path):
    with pytest.raises(bc.InputError, match="UTF-8"):
        bc.check_file(saved(TRUE, "utf-16"))
    with pytest.raises(bc.InputError, match="cannot read"):
        bc.check_file(tmp_path / "absent.toml")


def test_notes_never_reach_the_engine(saved):
    (entry,) = read_entries(saved(TRUE + 'name = "a"\nexpect = "refuted"\ncounterexample = { x = "1" }'))
    assert entry.question == {"statement": "x^2 >= 0"}


@pytest.mark.parametrize(
    ("value", "expect", "result"),
    [
        (27, "27", "met"),
        (27, "28", "contradicted"),
        (27, "27.4", "contradicted"),
        (27, "none", "contradicted"),
        ("26.0934854766119", "26.09", "met"),
        ("26.0934854766120", "26.09348547661191019", "met"),
        ("26.0934854766119", "27", "contradicted"),
        ("26.0934854766119", "26.11", "contradicted"),
        ("2.71828182845905", "e", "met"),
        ("0.5", "0.59", "contradicted"),
    ],
)
def test_a_value_is_set_against_its_expectation(value, expect, result):
    assert standing(Entry("inversion", "", expect), SimpleNamespace(status="solved", value=value)) == result


class Arrives:
    """Makes the worker that unpickles it call a function."""

    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call[0], self.call[1:]


def claims(*statements):
    return [Entry("claim", str(i), "proved", {"statement": s}) for i, s in enumerate(statements)]


def test_an_entry_that_kills_its_worker_costs_only_itself():
    results = files.run_entries("paper", claims("1 < 2", Arrives(os._exit, 9), "2 < 3"), 10, 1)
    assert [result.verdict for result in results] == ["proved", "unknown", "proved"]
    assert "died (status 9)" in results[1].failure
    assert results.exit_status == 3
    with pytest.raises(TypeError):
        bool(results)


def test_a_call_that_hangs_is_stopped():
    workers = Workers()
    with pytest.raises(WorkerLost, match="stopped after"):
        workers.call(0.3, time.sleep, 600)
    assert workers.call(60, abs, -1) == 1
    workers.close()


def test_an_interrupt_keeps_the_results_so_far():
    def interrupt(result):
        if result.name == "0":
            raise KeyboardInterrupt

    results = files.run_entries("paper", claims("1 < 2", Arrives(time.sleep, 600)), 600, 1, None, interrupt)
    assert summary(results) == [("0", "proved", "met"), ("1", "unknown", "open")]
    assert results.interrupted


def test_values_of_the_wrong_type_are_bad_input(saved):
    claim = '[[claim]]\nstatement = "x > 0"\n'
    inversion = '[[inversion]]\nstatement = "x > 2"\n'
    values = ["3", "true", "2020-01-01", "[[1]]", "{ x = [1] }", "{ x = { y = 1 } }", "nan"]
    text = "".join(f"{claim}{key} = {value}\n" for key in ("where", "let", "given") for value in values)
    text += "".join(f"[[claim]]\nstatement = {value}\n{claim}integers = {value}\n" for value in values)
    text += "".join(
        f'{inversion}unknown = "x"\n{key} = {v}\n' for key in ("find", "digits") for v in values[1:]
    )
    text += "".join(f"{inversion}unknown = {value}\n" for value in values)
    assert [(r.entry.question, r.failure) for r in bc.check_file(saved(text)) if r.standing != "bad"] == []


@pytest.mark.parametrize(
    ("statement", "more", "standing"),
    [
        ("x >= e", 'digits = 5\nexpect = "e"', "met"),
        ("x >= 0.2", "expect = 0.1", "contradicted"),
        ("x >= 0", 'expect = "exp(-40)"', "contradicted"),
        ("x >= 0", "expect = 0", "met"),
        ("x >= a", 'expect = "inf"', "bad"),
    ],
)
def test_an_expected_value_is_compared_to_the_digits_that_both_have(tmp_path, statement, more, standing):
    path = tmp_path / "claims.toml"
    path.write_text(f'[[inversion]]\nstatement = "{statement}"\nunknown = "x"\n{more}')
    assert bc.check_file(path)[0].standing == standing
