"""The benchmarks run and keep score correctly. Nothing here depends on a time."""

import json
import subprocess
import sys

from .corpus import OTHER, ROOT
from .scores import against_checkout, against_peers, scores

CLAIMS = """
[[claim]]
name = "true"
statement = "x^2 + 1 > 0"
expect = "proved"

[[claim]]
name = "false"
statement = "x + 1 < 0"
where = ["x > 0"]
expect = "refuted"
"""


def test_a_peer_and_boundcalc_get_the_same_claims(tmp_path):
    (tmp_path / "claims.toml").write_text(CLAIMS)
    arguments = ["claims", "--tools", "sympy", "boundcalc", "--files", tmp_path / "claims.toml"]
    command = [sys.executable, "-m", "tests.benchmarks", *arguments, "--out", tmp_path / "rows"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    rows = [json.loads(line) for line in (tmp_path / "rows").read_text().splitlines()]
    assert [(row["tool"], row["verdict"], row.get("valid")) for row in rows] == [
        ("sympy", "proved", None),
        ("boundcalc", "proved", True),
        ("sympy", "refuted", None),
        ("boundcalc", "refuted", True),
    ]


def row(tool, case, verdict, seconds):
    claim = {"file": "f", "case": case, "expect": "proved", "limit": 5}
    return claim | {"tool": tool, "verdict": verdict, "seconds": seconds}


def test_a_wrong_late_or_missing_verdict_costs_twice_the_limit():
    answers = [("proved", 2), ("refuted", 1), ("proved", 6), ("unsupported", 0)]
    (score,) = scores([row("z3", case, *answer) for case, answer in enumerate(answers)])
    assert (score["proved"], score["wrong"], score["mean s, a miss twice the limit"]) == (1, 1, 8)


def test_a_sampled_peer_is_compared_on_its_sample_alone():
    rows = [
        row("boundcalc", "a", "proved", 1),
        row("boundcalc", "b", "unknown", 5),
        row("z3", "a", "proved", 3),
    ]
    (line,) = against_peers(rows)
    assert (line["claims"], line["its mean / ours"]) == (1, 3)


def test_another_checkout_is_compared_on_what_it_decides():
    answers = {"a": ("proved", "proved"), "b": ("proved", "unknown"), "c": ("unknown", "proved")}
    rows = [
        row(tool, case, verdict, seconds)
        for case, verdicts in answers.items()
        for tool, verdict, seconds in zip((OTHER, "boundcalc"), verdicts, (2, 1), strict=True)
    ]
    assert [(line["lost"], line["total s"]) for line in against_checkout(rows)] == [("", 4), ("b", 2)]
