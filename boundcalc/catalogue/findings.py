"""What the audit finds in the papers.

A finding's numbers and witnesses are not stored: each `{name}` in its text is filled in by the run, from the
step of that name or from the probe of that name here. Backticks mark a formula.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

FALSE = "false as printed"
STEP_FAILS = "a step fails but the theorem stands"
NEEDS_CONDITION = "needs a condition"
LOOSE = "loose"
NO_ERROR = "no error found"
KINDS = (FALSE, STEP_FAILS, NEEDS_CONDITION, LOOSE, NO_ERROR)


class Probe(NamedTuple):
    """A question for the evaluator or the solver, and how many digits of the answer to show."""

    kind: Literal["value", "threshold", "best", "formulas"]
    question: Mapping[str, Any]
    digits: int = 6


@dataclass(frozen=True)
class Finding:
    """`summary` is for the overview, and `details` follow it in a family's report.

    It rests on `steps`, on the steps that its text names, and on `argument`: the part that is our own,
    is not refereed and that no step checks.
    """

    key: str
    kind: str
    title: str
    bounds: tuple[str, ...]
    summary: str
    details: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    probes: Mapping[str, Probe] = field(default_factory=dict)
    argument: str = ""

    @property
    def families(self) -> set[str]:
        return {identifier.partition(".")[0] for identifier in self.bounds}


def _value(subject: str, digits: int = 6, **given: Any) -> Probe:
    return Probe("value", {"id_or_formula": subject, "given": given}, digits)


def _best(statement: str, where: list[str], digits: int = 6, **rest: Any) -> Probe:
    return Probe("best", {"statement": statement, "constant": "c", "where": where, **rest}, digits)


_LEMMA_18 = {
    "statement": "c1*x >= log(c2*x^alpha)",
    "unknown": "x",
    "where": ["x > 0", "c1 > 0", "c2 > 0", "alpha >= 1"],
}
_LEMMA_18_CASES = {
    1: {"alpha": "1", "c1": "0.01", "c2": "1000"},
    2: {"alpha": "1.2", "c1": "0.001", "c2": "1e6"},
    3: {"alpha": "1.359", "c1": "1e-6", "c2": "1e30"},
}

FINDINGS = (
    Finding(
        "F1",
        NEEDS_CONDITION,
        "Garivier & Kaufmann, Lemma 18",
        ("tas.lemma18",),
        "Its x is undefined for `c2/c1^alpha <= 1`, and not positive at {gk-lemma18-x-positive}. "
        "It needs `c2/c1^alpha` above {ratio}.",
        (
            "With both conditions the lemma is {gk-lemma18}. That the inequality also holds at every larger "
            "value is {gk-lemma18-onwards}.",
            "The limit `alpha <= e/2` is not sharp: up to alpha = 2 the lemma is "
            "{gk-lemma18-alpha-two}. It fails at "
            "{gk-lemma18-alpha-too-large}.",
            "The limit `alpha >= 1` matters: the lemma fails at {gk-lemma18-alpha-too-small}.",
        ),
        ("gk-lemma18-x-positive-from",),
        {
            "ratio": Probe(
                "threshold", {"statement": "log(r*e) + log(log(r)) > 0", "unknown": "r", "where": "r > 1"}
            )
        },
    ),
    Finding(
        "F2",
        LOOSE,
        "Garivier & Kaufmann, Lemma 18",
        ("tas.lemma18", "tas.lemma18_exact", "tas.lemma18_sharp", "tas.upper_bound"),
        "At alpha = 1, c1 = 0.01, c2 = 1000 it gives x = {printed1}, and the exact crossing is "
        "{gk-crossing-1}. The ratio tends to alpha as c2 grows.",
        (
            "There tas.lemma18_sharp, which is explicit too, gives {sharp1}.",
            "At alpha = 1.2, c1 = 0.001, c2 = 1e6: printed {printed2}, sharp {sharp2}, exact "
            "{gk-crossing-2}.",
            "At alpha = 1.359, c1 = 1e-6, c2 = 1e30: printed {printed3}, sharp {sharp3}, exact "
            "{gk-crossing-3}.",
            "With no number given, the solver finds {formulas}.",
        ),
        ("gk-lemma18-sharp", "gk-lemma18-exact-root"),
        {
            "formulas": Probe("formulas", _LEMMA_18),
            **{f"printed{n}": _value("tas.lemma18", 6, **at) for n, at in _LEMMA_18_CASES.items()},
            **{f"sharp{n}": _value("tas.lemma18_sharp", 6, **at) for n, at in _LEMMA_18_CASES.items()},
        },
        "the limit of the ratio, and that the factor alpha in Theorem 14 and Proposition 13 enters through "
        "this lemma alone",
    ),
    Finding(
        "F3",
        STEP_FAILS,
        "Abbasi-Yadkori et al., Theorem 7",
        ("ucb_delta.count", "ucb_delta.regret", "ucb_delta.count_lemma"),
        "The count step misses the last pull at {ayps-pulls}. With a narrower width, the step is "
        "{ayps-pulls-repaired}.",
        (
            "An arm with N pulls is pulled again only if its width is at least Delta/2, so the proof needs "
            "`N + 1 <= B`, the printed count. At d = 2, Delta = 15/8, delta = 0.9 the width allows "
            "{ucb-delta-count-3} pulls, and B = {corner}.",
            "For `d/delta >= 2.355`, which leaves out only two arms with `delta > 0.849`, the printed step "
            "is {ayps-pulls-region}.",
            "The log-linear lemma that the proof cites, as recalled, gives the larger ucb_delta.count_lemma.",
        ),
        ("ayps-count",),
        {"corner": _value("3 + 16/Delta^2*log(2*d/(Delta*delta))", 5, d=2, Delta="15/8", delta="0.9")},
        "that the errors lie within ucb_delta.width_sharp with probability 1 - delta, so that a further pull "
        "needs the two widths to add up to Delta",
    ),
    Finding(
        "F4",
        FALSE,
        "Garivier & Kaufmann, Theorem 1 and eq. (2)",
        ("bai.lower_bound", "bai.transportation", "bai.coin_error"),
        "They fail for `delta > 1/2`. On two unit-variance Gaussian arms a gap 1 apart, guessing after one "
        "draw is 0.9-PAC, but the bound demands {demand} draws.",
        (
            "The strategy answers by whether the fractional part of the reward is below 1/2. Its error is at "
            "most bai.coin_error, about {error}, whatever the means.",
            "At delta = 0.9 the bound demands more than one draw for every gap below {bai-one-draw-gap}.",
            "The step that breaks is `kl(p, q) >= kl(delta, 1 - delta)`, at {bai-data-processing-printed}. "
            "It holds for `delta <= 1/2`.",
        ),
        ("bai-theorem1-one-draw", "bai-one-draw-violates", "bai-one-draw-error", "bai-data-processing"),
        {
            "demand": _value("bai.gaussian_two_arms*bai.kl_delta", sigma2=1, Delta=1, delta="0.9"),
            "error": _value("bai.coin_error", 11, sigma2=1),
        },
        "the one-draw strategy, and the Fourier bound on its error",
    ),
    Finding(
        "F5",
        STEP_FAILS,
        "Hazan, Agarwal & Kale, Theorem 1",
        ("ogd.step", "ogd.regret", "ogd.one_step", "ogd.regret_literal", "ogd.regret_literal_uniform"),
        "With the literal step index, `1/(H*(t + 1))` after round t, the sum fails to telescope (at "
        "{ogd-telescoping-literal}): `H*D^2/2` is left over.",
        (
            "With the step `1/(H*t)` the whole regret bound is {ogd-regret}, at any horizon and dimension. "
            "With the literal one, the sum that should be at most 0 is positive at "
            "{ogd-telescoping-sum-literal}.",
            "D is the distance from the start to the best fixed point, and is at most G/H. So the regret is "
            "at most ogd.regret_literal_uniform, which is below the printed bound from T = "
            "{ogd-literal-harmonic-start} on. The cases T = 1 and T = 2 have steps of their own.",
            "Separately, eq. (2) with its printed factor 5 fails at {ogd-one-step-printed}. The factor is 2.",
        ),
        (
            "ogd-telescoping",
            "ogd-literal-leftover",
            "ogd-literal-harmonic",
            "ogd-one-round",
            "ogd-literal-two-rounds",
            "ogd-one-step",
        ),
        argument="that D <= G/H, and the reduction of T = 1 and T = 2 to those steps",
    ),
    Finding(
        "F6",
        NEEDS_CONDITION,
        "Abbasi-Yadkori et al., Lemma 6 and Theorem 7; El Balghiti et al., Theorems 1 and 2",
        ("ucb_delta.width", "ucb_delta.regret", "spo.generalization", "spo.generalization_rademacher"),
        '"Every delta > 0" needs `delta <= 1`: the width is not real at {ayps-width-radicand-any-delta}.',
        (
            "Beyond 1 the statements are empty, not false, but their formulas misbehave.",
            "A term of the regret bound is negative at {ayps-term-any-delta}.",
            "The deviation term of the risk bound is not real at {spo-radicand-any-delta}.",
        ),
        ("ayps-width-radicand",),
    ),
    Finding(
        "F7",
        FALSE,
        "El Balghiti et al., Theorem 2",
        ("spo.rademacher", "spo.generalization", "spo.linear"),
        "It fails unless the oracle returns vertices. On the unit square, one that does not has a complexity "
        "near 1/2, above the bound from n = {spo-square-oracle-start} on.",
        (
            "Take the true cost (1, 0), so that omega = 1 and V = 4, and predictions that all tie along the "
            "bottom edge. For each pattern of 0s and 1s, give one predictor two points of its own on that "
            "edge, within eps of the ends. No two predictors agree anywhere, so dN = 1, yet the empirical "
            "complexity is at least 1/2 - eps. That passes the bound at {spo-square-oracle}.",
            "With features uniform on a large finite set, the true and the empirical risk differ by nearly "
            "1, and the risk bound at delta = 0.05 is below 1 from n = {spo-square-oracle-goal} on.",
        ),
        ("spo-square-oracle-from",),
        argument="the construction of that oracle and class, and their complexity",
    ),
    Finding(
        "F8",
        LOOSE,
        "Bartlett & Mendelson, Theorem 8",
        ("rademacher.risk", "rademacher.risk_two_term", "rademacher.risk_one_term"),
        "In `sqrt(8*log(2/delta)/n)`, the 8 can be {constant}. One use of McDiarmid cuts the term to under a "
        "quarter.",
        (
            "The printed term is twice the first deviation. The second has range 1, not 2, so the two add up "
            "to three quarters of it.",
            "At n = 1000 and delta = 0.05: printed {printed}, two terms {two}, one term {one}.",
        ),
        ("bm-deviation-doubled", "bm-deviation-sum-exact", "bm-one-term-quarter"),
        {
            "constant": _best(
                "sqrt(2*log(2/delta)/n) + sqrt(log(2/delta)/(2*n)) <= sqrt(c*log(2/delta)/n)",
                ["n >= 1", "0 < delta < 1", "c > 0"],
            ),
            **{
                name: _value(f"rademacher.{entry}", 4, emp=0, R=0, n=1000, delta="0.05")
                for name, entry in {"printed": "risk", "two": "risk_two_term", "one": "risk_one_term"}.items()
            },
        },
        "that Hoeffding applies to the second term, and McDiarmid to the uncentred supremum",
    ),
    Finding(
        "F9",
        NO_ERROR,
        "Kaufmann, Cappé & Garivier, eq. (3)",
        ("bai.lower_bound_log", "bai.best_constant"),
        "`kl(delta, 1 - delta) >= log(1/(2.4*delta))` is {kl-delta-lower-whole-interval} on `0 < delta < 1`. "
        "The best constant is {constant}.",
        ("With 2.3824 it fails at {kl-delta-lower-below-best}.",),
        ("kl-delta-lower", "kl-delta-lower-best"),
        {"constant": _best("kl(delta, 1 - delta) >= log(1/(c*delta))", ["0 < delta < 1", "c > 0"], 8)},
    ),
    Finding(
        "F10",
        NO_ERROR,
        "Garivier & Kaufmann, tracking Lemmas 7, 8 and 15",
        ("tas.tracking", "tas.tracking_sharp", "tas.c_count", "tas.c_deviation", "tas.d_count"),
        "At K = 10, Lemma 15 allows a gap of {printed}, where {sharp} is recalled to be the most.",
        ("The eventual bound `3*(K - 1)*eps` of Lemma 8 has no explicit time, and is not checked.",),
        (
            "gk-projection-nonempty",
            "gk-epsilon-sum",
            "gk-c-tracking-count",
            "gk-c-tracking-deviation",
            "gk-d-tracking-block",
            "tracking-harmonic",
        ),
        {"printed": _value("tas.tracking", K=10), "sharp": _value("tas.tracking_sharp", 3, K=10)},
    ),
    Finding(
        "F11",
        LOOSE,
        "El Balghiti et al., the Massart step",
        ("spo.massart", "spo.massart_centred"),
        "Centring the losses gains a factor of {factor}.",
        ("Subtracting omega/2 from every loss halves the norm that Massart's lemma uses.",),
        ("massart-jensen", "massart-maximum", "massart-centring", "massart-tradeoff"),
        {"factor": _value("spo.massart/spo.massart_centred", omega=1, M=1000, n=100)},
        "that centring leaves the signed complexity unchanged",
    ),
    Finding(
        "F12",
        NO_ERROR,
        "Lattimore & Szepesvári, the UCB example and Theorems 7.1 and 7.2",
        ("ucb.index", "ucb.regret_gap", "ucb.regret_minimax"),
        "The scores are {first} and {second}, so arm 2 is chosen.",
        (
            "The example has n = 20 and delta = 1/400, with 15 pulls of mean 0.6 and 4 pulls of mean 0.3.",
            "The 8 in Theorem 7.2 is the exact optimum of its split. For 10 arms the leading term stays "
            "below n only from n = {ls-theorem72-informative} on.",
        ),
        (
            "ucb-example-arm1",
            "ucb-example-arm2",
            "ucb-example-choice",
            "ls-theorem71-margin",
            "ls-theorem71-pulls",
            "ls-theorem72-split",
            "ls-theorem72-tradeoff",
            "ls-theorem72-optimum",
        ),
        {
            "first": _value("ucb.index", 3, mean="0.6", N=15, delta="1/400"),
            "second": _value("ucb.index", 3, mean="0.3", N=4, delta="1/400"),
        },
    ),
    Finding(
        "F13",
        LOOSE,
        "Abbasi-Yadkori et al., Theorem 7",
        ("ucb_delta.count", "ucb_delta.count_exact", "ucb_delta.regret_exact"),
        "At d = 10, Delta = 0.1, delta = 0.05 the exact count of pulls is {ucb-delta-count}, beside the "
        "printed {printed}.",
        (
            "At d = 1e6, Delta = 1e-6, delta = 1e-12 it is {ucb-delta-count-9}, beside {far}.",
            "With no number given, the solver finds {formulas}.",
        ),
        ("ayps-width-decreasing",),
        {
            "printed": _value("ucb_delta.count", d=10, Delta="0.1", delta="0.05"),
            "formulas": Probe(
                "formulas", {"statement": "ucb_delta.width <= Delta/2", "unknown": "N", "where": "Delta > 0"}
            ),
            "far": _value("ucb_delta.count", 3, d="1e6", Delta="1e-6", delta="1e-12"),
        },
    ),
)
