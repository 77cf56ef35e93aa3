"""Derivations: chains, pasted LaTeX, induction, and the command."""

import json

import pytest
import sympy

import boundcalc as bc
from boundcalc.cli import main
from boundcalc.paper.derivations import prover
from boundcalc.search import Budget, decide

STEPS = r"""\documentclass{article}
\newcommand{\E}{\mathbb{E}}
\begin{document}
\begin{align*}
  \E[R_T] &\le c \cdot (1 + \log T) && \text{by Theorem 1} \\
          &\le 2c \log T \tag{drop} \\   % needs T >= e
          &\le 2cT \\
          &\le 100 c T^2.
\end{align*}
\end{document}
"""
SETTING = {"where": ["c > 0", "T >= 1", r"\E[R_T] \le c(1 + \log T)"], "let": {"R": r"\E[R_T]"}}
SGD = "a_(t+1) <= (1 - 2/t)*a_t + G^2/t^2"


def verdicts(derivation):
    return [step.verdict for step in derivation.steps]


def test_each_step_is_checked_as_it_is_added():
    d = bc.Derivation(where="x > 0")
    assert d.step("log(1 + x) < x").verdict == "proved"
    assert d.step("== (x + x)/2 <= x + x^2").verdict == "proved"
    assert (str(d.conclusion.relation), d.conclusion.verdict, bool(d)) == (
        "log(1 + x) < x + x^2",
        "proved",
        True,
    )
    failed = d.step("<= x/2")
    assert (failed.verdict, failed.number, d.first_failure.number, bool(d)) == ("refuted", 4, 4, False)
    assert d.conclusion.verdict == "refuted" and d.conclusion.witness
    assert d.undo().verdict == "proved" and bc.verify(d.certificate).valid


def test_a_pasted_block_names_the_line_that_fails():
    d = bc.Derivation(STEPS, **SETTING)
    assert verdicts(d) == ["proved", "refuted", "proved", "proved"]
    assert (d.first_failure.line, d.first_failure.label) == (6, "drop") and float(d.witness["T"]) < 2.72
    assert d.conclusion.verdict == "proved" and "holds all the same" in " ".join(repr(d).split())
    assert max(d.losses, key=d.losses.get) == 4 and d.losses.keys() == {3, 4}
    assert bc.verify(d.certificate).valid
    assert d.assume("T >= 3").verdict == "proved"


def test_a_false_conclusion_is_not_bridged():
    d = bc.Derivation(["x <= x + 1", "<= x - 2", "<= x - 1", "== -1 + x"])
    assert verdicts(d) == ["proved", "refuted", "proved", "proved"] and d.conclusion.verdict == "refuted"


def test_a_strict_conclusion_needs_a_proved_strict_step():
    assert bc.Derivation(["x <= x", "< x + 0", "<= x*1"]).conclusion.verdict == "refuted"


def test_a_new_left_side_starts_a_new_chain():
    d = bc.Derivation(["x < x + 1", "y + 1 > y", ">= y - 1"])
    assert [str(c.relation) for c in d.conclusions] == ["x < x + 1", "y + 1 > y - 1"]


def test_definitions_in_the_text_and_added_later():
    d = bc.Derivation(r"\eta &:= 1/\sqrt{T} \\ \eta T &\le \sqrt T", where="T >= 1")
    assert verdicts(d) == ["proved"]
    assert d.let({"h(u)": "u^2"}).step("h(eta) <= 1").verdict == "proved"


def test_sympy_steps():
    x = sympy.Symbol("x", positive=True)
    assert bc.Derivation([sympy.log(x) <= x, "< x + 1"]).conclusion.verdict == "proved"


def test_an_unknown_step_is_tried_again_with_the_earlier_ones(monkeypatch):
    def weak(claim, budget):
        is_hard = "y" in claim.statement.free and len(claim.hypotheses) == 2
        return decide(claim, Budget(0, 0) if is_hard else budget)

    monkeypatch.setattr(prover, "decide", weak)
    d = bc.Derivation(["log(x) <= x - 1", "log(x) <= y"], where=["x > 0", "y >= x"])
    assert (d.steps[1].verdict, d.steps[1].uses) == ("proved", (1,))
    d = bc.Derivation(["log(x) <= -1", "log(x) <= y"], where=["x > 0", "y >= x"])
    assert verdicts(d) == ["refuted", "unknown"] and d.exit_status == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [(">= 0", "mixed chain"), ("<= lgo(x)", "unknown function"), ("<= c_1", "near twins"), ("", "empty")],
)
def test_bad_input_changes_nothing(text, message):
    d = bc.Derivation("x <= x + c1", where="c1 > 0")
    before = repr(d)
    with pytest.raises(bc.InputError, match=message):
        d.step(text)
    assert repr(d) == before and d.step("< x + 2*c1").verdict == "proved"


def test_induction_and_its_use():
    d = bc.Derivation(where="G > 0")
    assert verdicts(d.induction(SGD, start="a_2 <= G^2/2", rate="a_t <= G^2/t")) == ["proved", "proved"]
    later = d.step("t*a_t <= G^2")
    assert (later.verdict, later.uses) == ("proved", (1, 2)) and "t >= 2" in repr(later)


@pytest.mark.parametrize(
    ("recurrence", "start", "rate", "where", "expected"),
    [
        (SGD, "a_2 <= G^2", "a_t <= G^2/t", "G > 0", ["refuted", "proved"]),
        (SGD, "a_1 <= G^2", "a_t <= G^2/t", "G > 0", ["proved", "refuted"]),
        (SGD, 2, "a_t <= G^2/t", "G > 0, a_2 <= 0", ["proved", "proved"]),
        ("a_(t+1) <= a_t - a_t^2/t", "a_0 <= 1", "a_t <= 1", None, ["proved", "undefined"]),
        (r"x_n = \frac{x_{n-1}}{2} + 1", "x_0 = 0", r"0 \le x_n < 2", None, ["proved", "proved"]),
        ("2*b_k <= b_(k+1)", "b_0 >= 1", "2^k <= b_k", None, ["proved", "proved"]),
        ("a_(t+1) <= a_t + g_t", "a_0 <= 0", "a_t <= t", "g_t <= 1", ["proved", "proved"]),
        ("a_(t+1) <= a_t + 1/T", "a_0 <= 0", "a_t <= t/T", "t <= T, T > 0", ["proved"] * 3),
        # The step holds where t >= c, but the rounds before c break the induction.
        ("a_(t+1) <= a_t + c - t", "a_0 <= 0", "a_t <= 0", "t >= c", ["proved", "proved", "refuted"]),
    ],
)
def test_induction(recurrence, start, rate, where, expected):
    d = bc.Derivation(where=where)
    assert verdicts(d.induction(recurrence, start=start, rate=rate)) == expected
    assert d.conclusion.verdict == ("proved" if set(expected) == {"proved"} else "unknown")


def test_a_failed_induction_lends_nothing():
    d = bc.Derivation()
    d.induction("a_(t+1) <= a_t + 1", start="a_0 <= 0", rate="a_t <= 0")
    assert d.step("a_t <= 0").verdict == "refuted"


@pytest.mark.parametrize(
    ("recurrence", "start", "rate", "message"),
    [
        ("a_(t+1) <= a_t + a_(t-1)", "a_1 <= 1", "a_t <= 2^t", "only the member before"),
        ("a_(t+1) <= a_t", "a_1 >= 1", "a_t >= 1", "gives only a rate"),
        ("a_(t+1) <= a_t", "b_1 <= 1", "a_t <= 1", "the start must be"),
        ("a_(t+1) <= c*a_t for 0 < c < 1", "a_1 <= 1", "a_t <= 1", "put 0 < c < 1 in `where`"),
        ("a_(2*t) <= a_t", "a_1 <= 1", "a_t <= 1", "only the member before"),
    ],
)
def test_induction_refusals(recurrence, start, rate, message):
    with pytest.raises(bc.InputError, match=message):
        bc.Derivation().induction(recurrence, start=start, rate=rate)


def test_the_command(tmp_path, capsys):
    path = tmp_path / "steps.tex"
    path.write_bytes(b"\xef\xbb\xbf" + STEPS.replace("\n", "\r\n").encode())
    options = [f"--where={hypothesis}" for hypothesis in SETTING["where"]] + [r"--let=R=\E[R_T]"]
    assert main(["check", str(path), *options]) == 1
    assert capsys.readouterr().out.startswith("REFUTED  step 2 (line 6) fails; 3 of 4 proved")
    assert main(["check", str(path), *options, "--where", "T >= 3", "--json"]) == 0
    records = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [record["name"] for record in records[3:]] == ["step 4", "conclusion", "derivation"]
    path.write_text(STEPS.replace(r"&\le 2cT", r"&\approx 2cT"))
    assert main(["check", str(path), *options]) == 2
    assert "steps.tex, line 7: not an exact relation" in capsys.readouterr().err


def test_remarks_stay_text():
    d = bc.Derivation(r"x &\le x + 1 && \text{<b>see \input{secret}</b>} \\ &\le x + 2")
    assert r"\input{" not in d.latex() and "<b>" not in d.markdown()


@pytest.mark.parametrize(
    ("step", "verdict"), [("T*a_T <= G^2", "proved"), ("a_5 <= G^2/5", "proved"), ("a_1 <= G^2", "refuted")]
)
def test_a_rate_serves_in_every_round_from_its_start(step, verdict):
    d = bc.Derivation(where="G > 0, T >= 2", integers="T", timeout=120)
    d.induction(SGD, start="a_2 <= G^2/2", rate="a_t <= G^2/t")
    assert d.step(step).verdict == verdict


def test_a_rate_does_not_serve_beyond_the_last_round():
    d = bc.Derivation(where="t <= 3", timeout=120)
    d.induction("a_(t+1) <= a_t + t - 3", start="a_0 <= 0", rate="a_t <= 0")
    assert [d.step(f"a_{k} <= 0").verdict for k in (3, 9)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("recurrence", "start", "rate"),
    [
        (r"\mathbb E[a_{t+1}] \le \mathbb E[a_t]/2", r"\mathbb E[a_0] \le 1", r"\mathbb E[a_t] \le 2^{-t}"),
        (r"\|x_{t+1}\|^2 \le \|x_t\|^2/2", r"\|x_0\| \le 1", r"\|x_t\|^2 \le 2^{-t}"),
        ("a_(t+1) <= a_t + g_t", "a_1 <= 0", r"a_t \le \sum_{s=1}^{t-1} g_s"),
        (r"N_{i,t+1} \le N_{i,t} + 1", r"N_{i,0} \le 0", r"N_{i,t} \le t"),
    ],
)
def test_induction_beyond_scalars(recurrence, start, rate):
    d = bc.Derivation(timeout=120)
    d.induction(recurrence, start=start, rate=rate)
    assert d.conclusion.verdict == "proved" and bc.verify(d.conclusion).valid


@pytest.mark.parametrize(
    ("steps", "arguments"),
    [
        (["sum(a_t^2, t, 1, T) <= sum(a_t, t, 1, T)", "<= T"], {"where": "0 <= a_t <= 1, T in N, T >= 1"}),
        (["P[X >= a] <= E[X]/a", "<= sqrt(E[X^2])/a"], {"where": "X >= 0, a > 0", "random": "X"}),
        (["inner(g, x) <= norm(g)*norm(x)", "<= (norm(g)^2 + norm(x)^2)/2"], {"vectors": "g, x"}),
        (["K*log(T) <~ sqrt(T)", "<= T"], {"where": "K >= 1, T >= 2", "constants": "K"}),
        (["sum(1/t, t, 2, T) <= integral(1/x, x, 1, T)", "== log(T)"], {"where": "T >= 2", "integers": "T"}),
    ],
)
def test_a_chain_beyond_scalars(steps, arguments):
    d = bc.Derivation(steps, **arguments, timeout=120)
    assert d.verdict == d.conclusion.verdict == "proved" and d.conclusion.follows
    assert bc.verify(bc.Certificate.loads(d.certificate.dumps())).valid
    assert all(f"{kind} " in repr(d) for kind in arguments.keys() & {"random", "vectors", "constants"})
