"""Track-and-Stop, the strategy of Garivier and Kaufmann that meets their lower bound."""

from ..paper import Paper, added, printed
from ..procedures.allocation import Proportions
from ..procedures.divergences import LikelihoodRatio
from ..source import Source
from .common import CONFIDENCE, GK, GK_REFERENCE, ROUND

paper = Paper(
    "tas",
    "Track-and-Stop",
    GK_REFERENCE,
    integers="K t s Na Nb",
    assumes=[
        "a one-parameter exponential family, with one best arm",
        "C-Tracking or D-Tracking, with any tie-breaking (Proposition 13 needs only converging proportions)",
        "the Chernoff stopping rule with threshold log(r(t)/delta), r positive (added) and O(t^alpha)",
    ],
)

ARMS = added("K >= 2", "there must be two arms to compare")
TIME = printed("t >= 0", "t counts rounds")
ALPHA = printed("1 <= alpha <= e/2", "the range of Lemma 18, which fails at alpha = 0.99")
EVERY_PATH = "It holds on every path."
CROSSING = [
    added("alpha > 0", "the formula divides by alpha"),
    added("c1 > 0", "the linear side must grow"),
    added("c2 > 0", "the logarithm needs it"),
    added(
        "log(c2/c1^alpha)/alpha + log(alpha) >= 1",
        "below 1 there is no crossing: the inequality holds for all x > 0",
    ),
]

paper.add(
    "epsilon",
    "C-Tracking: floor on the weights at time s",
    "1/(2*sqrt(K^2 + s))",
    [printed("s >= 0", "s counts rounds"), ARMS],
    source=GK.restated("Lemma 7, p. 7"),
    steps="gk-projection-nonempty",
)
paper.add(
    "tracking",
    "gap between counts and summed targets",
    "K - 1",
    [printed("K >= 1", "K counts the arms")],
    source=GK.restated("Lemma 15, p. 20"),
    notes=[EVERY_PATH],
)
paper.add(
    "tracking_sharp",
    "tracking gap that can be attained",
    "sum(1/j, j, 2, K)",
    [printed("K >= 2", "K counts the arms")],
    source=Source("Degenne, Shao & Koolen (2020)", standing="recalled"),
    steps="tracking-harmonic",
)
paper.add(
    "c_count",
    "C-Tracking: least count of any arm",
    "sqrt(t + K^2) - 2*K",
    [ROUND, ARMS],
    side="lower",
    trivial=0,
    source=GK.restated("Lemma 7, p. 7"),
    steps="gk-epsilon-sum gk-c-tracking-count gk-c-tracking-informative",
    notes=[EVERY_PATH, "It is not positive until t > 3*K^2."],
)
paper.add(
    "c_deviation",
    "C-Tracking: gap between a count and its summed weights",
    "K*(1 + sqrt(t))",
    [ROUND, ARMS],
    trivial="t",
    source=GK.restated("Lemma 7, p. 7"),
    steps="gk-c-tracking-deviation",
    notes=[EVERY_PATH],
)
paper.add(
    "d_forced",
    "D-Tracking: count below which an arm is forced",
    "sqrt(t) - K/2",
    [TIME, ARMS],
    source=GK.restated("p. 7"),
)
paper.add(
    "d_count",
    "D-Tracking: least count of any arm",
    "max(sqrt(t) - K/2, 0) - 1",
    [TIME, ARMS],
    side="lower",
    trivial=0,
    source=GK.restated("Lemma 8, p. 7"),
    steps="gk-d-tracking-block",
    notes=[EVERY_PATH],
)
paper.add(
    "d_deviation",
    "D-Tracking: eventual error of the proportions",
    "3*(K - 1)*eps",
    [printed("eps > 0", "eps bounds the error of the targets"), ARMS],
    trivial=1,
    source=GK.restated("Lemma 8, p. 7"),
    notes=["The time from which it holds exists, but is not given."],
)
paper.add(
    "proportions",
    "almost sure limit of count/t under either rule",
    Proportions(),
    source=GK.restated("Proposition 9, p. 8"),
    notes=["The limit is printed under P_w; read P_mu."],
)
paper.add(
    "glr",
    "Chernoff's stopping statistic for two arms",
    LikelihoodRatio(),
    [added("Na >= 1", "an empirical mean needs a draw"), added("Nb >= 1", "an empirical mean needs a draw")],
    source=GK.recalled("eq. (7), p. 8"),
    steps="bai-transport-bernoulli",
)
paper.add(
    "threshold_bernoulli",
    "delta-PAC stopping threshold for Bernoulli arms",
    "log(2*t*(K - 1)/delta)",
    [CONFIDENCE, ROUND, ARMS],
    source=GK.restated("Theorem 10, p. 10"),
    steps="gk-threshold-factor gk-kt-ratio",
    notes=["It holds under any sampling rule."],
)
paper.add(
    "threshold",
    "stopping threshold with r(t) = C*t^alpha",
    "log(C*t^alpha/delta)",
    [
        CONFIDENCE,
        ROUND,
        printed("alpha >= 1", "Theorem 14 needs it"),
        added("C > 0", "r(t) must be positive"),
    ],
    source=GK.restated("Theorem 14, p. 13; Proposition 12 (recalled)"),
    notes=["For alpha > 1 some C(alpha, K) makes it delta-PAC in every family. That C is not given."],
)
paper.add(
    "threshold_heuristic",
    "threshold of the experiments, with no guarantee",
    "log((log(t) + 1)/delta)",
    [CONFIDENCE, ROUND],
    source=GK.recalled("Section 6"),
)
paper.add(
    "lemma18",
    "explicit x with c1*x >= log(c2*x^alpha)",
    "alpha/c1*(log(c2*e/c1^alpha) + log(log(c2/c1^alpha)))",
    [
        ALPHA,
        printed("c1 > 0", "the linear side must grow"),
        printed("c2 > 0", "the logarithm needs it"),
        added("c2/c1^alpha > 1", "otherwise log(log(c2/c1^alpha)) has no value"),
        added(
            "log(c2*e/c1^alpha) + log(log(c2/c1^alpha)) > 0",
            "otherwise x <= 0, where the inequality has no meaning",
        ),
    ],
    source=GK.restated("Lemma 18, p. 27"),
    steps="gk-lemma18 gk-lemma18-normalised gk-lemma18-onwards gk-lemma18-x-positive "
    "gk-lemma18-x-positive-from gk-lemma18-alpha-two gk-lemma18-alpha-too-large "
    "gk-lemma18-alpha-too-small gk-lemma18-without-e",
    solves=("c1*x >= log(c2*x^alpha)", "x"),
    assumes=(),
    headline=True,
)
paper.add(
    "lemma18_exact",
    "last crossing of c1*x and log(c2*x^alpha)",
    "-alpha/c1*Wm1(-c1/(alpha*c2^(1/alpha)))",
    CROSSING,
    source=GK.derived("Lemma 18, solved with Lambert's W"),
    steps="gk-lemma18-exact-root gk-crossing-1 gk-crossing-2 gk-crossing-3 gk-crossing-4 gk-crossing-5 "
    "gk-crossing-always gk-crossing-integer gk-crossing-late-dip",
    assumes=(),
)
_B = "(log(c2/c1^alpha)/alpha + log(alpha))"
paper.add(
    "lemma18_sharp",
    "explicit x for every alpha, asymptotically exact",
    f"alpha/c1*({_B} + log(e/(e - 1)*{_B}))",
    CROSSING,
    source=GK.derived("variant of Lemma 18"),
    steps="gk-lemma18-sharp",
    assumes=(),
)
paper.add(
    "upper_bound",
    "limsup of the stopping time over log(1/delta)",
    "alpha*T",
    [ALPHA, printed("T >= 0", "T is the characteristic time")],
    source=GK.restated("Theorem 14, p. 13; Proposition 13, p. 11"),
    steps="gk-lemma18-limit gk-lemma18-limit-without-alpha",
    headline=True,
    notes=["It holds as delta tends to 0, in mean and almost surely. It says nothing at a fixed delta."],
)
