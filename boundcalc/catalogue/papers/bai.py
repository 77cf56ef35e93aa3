"""Best arm identification: the lower bound of Garivier and Kaufmann."""

from ..paper import Paper, added, printed
from ..procedures.allocation import CharacteristicTime
from ..procedures.divergences import Divergence, TransportCost
from ..procedures.kl import BestLogConstant
from ..source import Source
from .common import CONFIDENCE, GK, GK_REFERENCE, LS

paper = Paper(
    "bai",
    "Best-arm lower bound",
    GK_REFERENCE,
    assumes=[
        "a one-parameter exponential family on an open interval, with a strictly convex log-partition "
        "function (added)",
        "a strategy that stops almost surely, and errs with probability at most delta on the whole class",
        "the class of all models with one best arm",
    ],
)

TIME = printed("T >= 0", "T is the characteristic time")
BELOW_HALF = added(
    "delta <= 1/2",
    "Theorem 1 is false for delta > 1/2: a strategy that draws once and then guesses is delta-PAC there",
)

paper.add(
    "divergence",
    "divergence d(a, b) between two means",
    Divergence(),
    source=GK.recalled("p. 3"),
    steps="divergence-poisson divergence-exponential",
)
paper.add(
    "transport_cost",
    "cost of the cheapest alternative at the weights w",
    TransportCost(),
    source=GK.restated("Lemmas 3 and 4, p. 5"),
    steps="bai-transport-gaussian bai-transport-bernoulli",
)
paper.add(
    "characteristic_time",
    "characteristic time T* and optimal weights w*",
    CharacteristicTime(),
    source=GK.restated("eq. (1); Theorem 5, p. 5"),
    headline=True,
    notes=["With a tie for the best arm, T* is infinite and there are no weights."],
)
paper.add(
    "gaussian_two_arms",
    "T* for two Gaussian arms, where w* = (1/2, 1/2)",
    "8*sigma2/Delta^2",
    [added("Delta > 0", "one arm must be best"), added("sigma2 > 0", "sigma2 is a variance")],
    source=GK.derived("from eq. (1)"),
    steps="bai-gaussian-two-arms",
)
paper.add(
    "kl_delta",
    "price of confidence, about log(1/delta)",
    "kl(delta, 1 - delta)",
    [CONFIDENCE],
    source=GK.restated("Theorem 1, p. 3"),
    steps="kl-delta-closed-form kl-delta-upper bai-kl-limit",
)
paper.add(
    "transportation",
    "information needed against each alternative",
    "kl(delta, 1 - delta)",
    [CONFIDENCE, added("delta <= 1/2", "eq. (2) is false for delta > 1/2, and Theorem 1 with it")],
    side="lower",
    source=GK.restated("eq. (2), p. 4"),
    steps="bai-data-processing bai-data-processing-printed",
    notes=[
        "It bounds the sum over arms of d(mu_a, lambda_a) times the mean count, for each alternative "
        "lambda. It is Lemma 1 of Kaufmann, Cappé & Garivier (2016)."
    ],
)
paper.add(
    "lower_bound",
    "least mean sample size of a delta-PAC strategy",
    "T*kl(delta, 1 - delta)",
    [CONFIDENCE, TIME, BELOW_HALF],
    side="lower",
    trivial=0,
    source=GK.restated("Theorem 1, p. 3"),
    steps="bai-theorem1-one-draw",
    headline=True,
    notes=[
        "As delta tends to 0, the liminf of the mean sample size over log(1/delta) is at least T*. "
        "Track-and-Stop with alpha = 1 matches it."
    ],
)
paper.add(
    "lower_bound_log",
    "weaker, logarithmic lower bound",
    "T*log(1/(2.4*delta))",
    [CONFIDENCE, TIME, added("delta <= 1/2", "it comes from Theorem 1, which is false for delta > 1/2")],
    side="lower",
    trivial=0,
    source=Source("Kaufmann, Cappé & Garivier (2016)").restated("eq. (3) (number recalled)"),
    steps="kl-delta-lower kl-delta-lower-whole-interval",
    notes=["It is negative for delta > 5/12."],
)
paper.add(
    "lower_bound_textbook",
    "textbook lower bound, weaker again",
    "T*log(1/(4*delta))",
    [CONFIDENCE, TIME],
    side="lower",
    trivial=0,
    source=LS.restated("Theorem 33.5"),
    steps="kl-delta-beats-textbook",
    notes=["It is negative for delta > 1/4."],
)
paper.add(
    "best_constant",
    "least constant that can replace 2.4",
    BestLogConstant(),
    source=Source("Kaufmann, Cappé & Garivier (2016)").derived("sharpens eq. (3)"),
    steps="kl-delta-lower-best kl-delta-lower-below-best",
)
paper.add(
    "coin_error",
    "error of the one-draw strategy against Theorem 1",
    "1/2 + 2/pi*exp(-2*pi^2*sigma2)/(1 - exp(-2*pi^2*sigma2))",
    [added("sigma2 > 0", "sigma2 is a variance")],
    source=GK.derived("counterexample to Theorem 1"),
    steps="bai-one-draw-violates bai-one-draw-violates-too-far bai-one-draw-error bai-one-draw-gap",
    notes=["The strategy answers by whether the fractional part of one Gaussian reward is below 1/2."],
)
