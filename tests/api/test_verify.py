"""Every kind of result is saved, loaded and verified; and `verify` shows the claim that it has checked."""

import json
import random
from contextlib import suppress
from functools import cache

import pytest

import boundcalc as bc
from boundcalc.kernel.certificate import Certificate
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.operators import OPERATORS
from boundcalc.kernel.terms import make, rel, var
from boundcalc.search import Budget, decide
from tests.kernel.test_certificates import slots

LONG = {"timeout": 120}


def induction():
    derivation = bc.Derivation(where="0 < eta_t < 1", **LONG)
    derivation.induction(r"a_{t+1} \le (1 - \eta_t) a_t", start="a_0 <= 0", rate="a_t <= 0")
    return derivation


RESULTS = {
    "proved": lambda: bc.check(r"\hat\mu_{i,t-1}^* + a' \le |\hat\mu_{i,t-1}^* + a'|", **LONG),
    "refuted": lambda: bc.check("x^2 >= x", **LONG),
    "undefined": lambda: bc.check("1/x^2 > 0", **LONG),
    "vacuous": lambda: bc.check("x > 0", where="exp(x) < x", **LONG),
    "hypotheses": lambda: bc.check("n^2 >= n", where="0 <= n <= 9", integers="n", **LONG).hypotheses(**LONG),
    "repair": lambda: bc.check("x^2 >= x", where="x > 0", **LONG).repair(**LONG)[0],
    "count": lambda: bc.solve("2^n >= n^2", "n", where="n >= 0", integers="n", **LONG),
    "threshold": lambda: bc.solve("eta + eta^2 <= 1", "eta", where="eta > 0", find="largest", **LONG),
    "formula": lambda: bc.solve("c1*x >= log(c2*x^alpha)", "x", where="x, c1, c2 > 0, alpha >= 1", **LONG),
    "constant": lambda: bc.best_constant("x*(1 - x) <= c", "c", where="0 <= x <= 1", **LONG),
    "comparison": lambda: bc.compare("x", "8*log(x)", where="x > 0", **LONG),
    "schedule": lambda: bc.check_schedule("1/(H*t)", **LONG),
    "chain": lambda: bc.Derivation(["log(1 + x) <= x", "<= x/2", "< exp(x)"], where="x > 0", **LONG),
    "induction": induction,
    "sums": lambda: bc.check("sum(a_t, t, 1, T) <= T", where="a_t <= 1, T >= 1", integers="T", **LONG),
    "sequence": lambda: bc.check("sum(a_t^2, t, 1, T) <= sum(a_t, t, 1, T)", integers="T", **LONG),
    "expectation": lambda: bc.check("E[X]^2 <= E[X^2]", random="X", **LONG),
    "distribution": lambda: bc.check("E[X^2] <= E[X]^2", random="X", **LONG),
    "vectors": lambda: bc.check("2*inner(x, y) <= norm(x)^2 + norm(y)^2", **LONG),
    "order": lambda: bc.check("K*log(T) <~ T", where="K, T >= 1", constants="K", **LONG),
    "path": lambda: bc.check("T <~ log(T)", where="T >= 2", **LONG),
    "integral": lambda: bc.check("integral(1/x^2, x, 1, T) <= 1", where="T >= 1", **LONG),
    "limit": lambda: bc.check("lim(log(n)/n, n, inf) == 0", **LONG),
    "minimum": lambda: bc.minimize("D/eta + eta*T", "eta", where="eta, D, T > 0", **LONG),
}


@cache
def certificate_of(kind):
    return RESULTS[kind]().certificate


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_is_saved_and_verified_whole(kind, tmp_path):
    certificate = certificate_of(kind)
    certificate.save(tmp_path / "proof.json")
    result = bc.verify(tmp_path / "proof.json")
    assert result.valid and result.certificate == certificate
    assert str(result.explain()) and result.latex() and json.loads(result.json())["valid"]


def test_an_induction_is_proved_again_from_its_steps():
    text = certificate_of("induction").dumps().replace('"evident"', '"withdrawn"')
    result = bc.verify(Certificate.loads(text))
    assert not result.valid and result.reprove(**LONG).valid


def damaged(text, seed):
    """With one reference, name or list changed."""
    rng, content = random.Random(seed), json.loads(text)
    holder, key = rng.choice(list(slots(content)))
    if isinstance(old := holder[key], list):
        holder[key] = rng.choice([old[1:], old[:-1], old[::-1], old * 2])
    elif isinstance(old, str):
        holder[key] = rng.choice(
            [*OPERATORS, *(row.get("inference", "valid") for row in content["judgements"])]
        )
    else:
        holder[key] = rng.randrange(len(content["terms"]))
    return json.dumps(content)


@pytest.mark.parametrize(
    "kind", ["induction", "sums", "distribution", "vectors", "path", "integral", "minimum"]
)
def test_a_damaged_certificate_is_reported_and_never_crashes(kind):
    text, reports = certificate_of(kind).dumps(), []
    for seed in range(40):
        with suppress(bc.InputError):
            reports.append(repr(bc.verify(Certificate.loads(damaged(text, seed)))))
    assert any(report.startswith("INVALID") for report in reports)


@pytest.mark.parametrize("template", ["log(#)", "O(#)", "a+b[#]", "oo[#]"])
def test_a_function_that_reads_back_as_something_else_is_refused(template):
    text = certificate_of("sums").dumps()
    assert bc.verify(Certificate.loads(text.replace("a[#]", "b[#]"))).claim.startswith("sum(b[t]")
    with pytest.raises(bc.InputError, match="reads as something else"):
        bc.verify(Certificate.loads(text.replace("a[#]", template)))


def renamed(old, new):
    text = bc.check("x + n <= abs(x + n) + abs(y)", integers="n").certificate.dumps()
    return text.replace(json.dumps(old), json.dumps(new))


@pytest.mark.parametrize("name", ["oo", "infinity", "x_(1)a", "x_(1)", "lambda_", "for", "n'"])
@pytest.mark.parametrize("old", ["x", "n"])
def test_a_name_that_reads_back_as_something_else_is_refused(old, name):
    assert bc.verify(Certificate.loads(renamed(old, "z_1"))).valid
    with pytest.raises(bc.InputError, match="reads as something else"):
        bc.verify(Certificate.loads(renamed(old, name)))


def test_a_misleading_name_among_the_integers_is_refused():
    text = (
        bc.check("lambda <= abs(lambda)")
        .certificate.dumps()
        .replace('"integers":[]', '"integers":["lambda_"]')
    )
    with pytest.raises(bc.InputError, match="reads as something else"):
        bc.verify(Certificate.loads(text))


def test_the_claim_says_what_is_random():
    x, v = var("X"), var("v")
    claim = Claim(
        rel(make("expect", x), "<", make("norm", v)), random=x.free, vectors=v.free, constants=v.free
    )
    result = bc.verify(Certificate((decide(claim, Budget(120)).judgement,)))
    assert result.valid and result.claim.endswith("; random: X; vectors: v; constants: v")
    assert all(row in " ".join(repr(result).split()) for row in ("random X", "vectors v", "constants v"))
