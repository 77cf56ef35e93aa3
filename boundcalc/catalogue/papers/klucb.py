"""KL-UCB as in Lattimore and Szepesvári, and a conservative variant from BanditRLlib."""

from ..paper import Paper, printed
from ..procedures.gaps import GapSum
from ..procedures.kl import AsymptoticRegret, UpperConfidence
from ..procedures.tuning import TunedRegret
from .common import (
    ANYTIME_LOG,
    BRL,
    HORIZON,
    LIBRARY_RANGES,
    LS,
    LS_REFERENCE,
    PULLED,
    ROUND,
    pull_threshold,
)

paper = Paper(
    "klucb",
    "KL-UCB",
    LS_REFERENCE,
    integers="N n t T K",
    assumes=[
        "Bernoulli rewards (for BanditRLlib's bounds: rewards in [0, 1], means in [margin, 1 - margin] and "
        "a variance proxy of at most sigma2)"
    ],
)

EXPLORATION = "log(1 + t*log(t)^2)"
MEAN = printed("0 <= p <= 1", "p is a Bernoulli mean")
MARGIN = printed("0 < margin <= 1/2", "the means lie in [margin, 1 - margin]")
GAP_IN_MARGIN = printed("0 < Delta <= 1 - 2*margin", "the means lie in [margin, 1 - margin]")
MARGIN_THRESHOLD = pull_threshold(ANYTIME_LOG, "(margin*Delta/4)")
NOT_OPTIMAL = "It makes no claim to the optimal constant."

paper.add(
    "exploration",
    "exploration budget log f(t)",
    EXPLORATION,
    [ROUND],
    source=LS.restated("Algorithm 8, ch. 10"),
    steps="klucb-exploration-nonnegative",
)
paper.add(
    "upper",
    "upper confidence value at the budget b",
    UpperConfidence("b"),
    [MEAN, printed("b >= 0", "a divergence is never negative")],
    source=LS.restated("Algorithm 8"),
    steps="pinsker-bernoulli pinsker-too-strong klucb-below-hoeffding klucb-upper-root klucb-upper-root-zero",
)
paper.add(
    "index",
    "KL-UCB score of an arm",
    UpperConfidence(f"{EXPLORATION}/N"),
    [MEAN, PULLED, ROUND],
    source=LS.restated("Algorithm 8"),
    headline=True,
)
paper.add(
    "count",
    "mean pulls of an arm of mean mu",
    "log(1 + n*log(n)^2)/kl(mu + eps1, best - eps2) + 1/(2*eps1^2) + 2/eps2^2",
    [
        HORIZON,
        printed("0 <= mu < best <= 1", "best is the top Bernoulli mean, and the arm is suboptimal"),
        printed("eps1 > 0", "eps1 is the slack above mu"),
        printed("eps2 > 0", "eps2 is the slack below best"),
        printed("eps1 + eps2 < best - mu", "the two slacks must leave part of the gap"),
    ],
    trivial="n",
    source=LS.restated("Theorem 10.6, p. 137"),
    steps="kl-shift klucb-geometric-tail",
)
paper.add(
    "regret",
    "mean regret, with the best slacks for each arm",
    TunedRegret(paper.bounds["count"].term),
    [HORIZON],
    trivial="n*largest_gap",
    source=LS.restated("Theorem 10.6, p. 137"),
    headline=True,
)
paper.add(
    "asymptotic",
    "limsup of the regret over log(n)",
    AsymptoticRegret(),
    source=LS.restated("Theorem 10.6, p. 137"),
    steps="klucb-constant-vs-subgaussian klucb-leading-constant",
)
paper.add(
    "count_margin",
    "conservative pull threshold for means inside a margin",
    MARGIN_THRESHOLD,
    [*LIBRARY_RANGES, MARGIN, GAP_IN_MARGIN],
    trivial="T",
    source=BRL.restated(""),
    steps="kl-chi-square kl-margin",
    notes=["It is ucb.count_anytime at the gap margin*Delta/4.", NOT_OPTIMAL],
)
paper.add(
    "regret_margin",
    "mean regret for means inside a margin",
    GapSum(f"Delta*({MARGIN_THRESHOLD} + T*delta)", arms="K", each=GAP_IN_MARGIN),
    [*LIBRARY_RANGES, MARGIN],
    trivial="T*largest_gap",
    source=BRL.restated(""),
    notes=[NOT_OPTIMAL],
)
