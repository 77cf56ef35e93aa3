"""The textbook UCB of Lattimore and Szepesvári, and two variants from BanditRLlib."""

from ..paper import Paper, printed
from ..procedures.gaps import GapSum
from .common import ANYTIME_LOG, BRL, GAP, HORIZON, LIBRARY_RANGES, LS, LS_REFERENCE, PULLED, pull_threshold

paper = Paper(
    "ucb",
    "Textbook UCB",
    LS_REFERENCE,
    integers="N n t T k K",
    assumes=[
        "independent 1-sub-Gaussian rewards and a known horizon (for BanditRLlib's bounds, a variance proxy "
        "of at most sigma2)",
        "each arm is pulled once first",
    ],
)

LEVEL = printed("0 < delta <= 1", "delta is a probability of error")
HORIZON_LOG = "max(log(2*K*T^2/delta), 0)"
TUNED = "The policy takes delta = 1/n^2."

paper.add(
    "index",
    "UCB score of an arm",
    "mean + sqrt(2*log(1/delta)/N)",
    [PULLED, LEVEL],
    source=LS.restated("Algorithm 3, ch. 7"),
    steps="ucb-example-log ucb-example-arm1 ucb-example-arm2 ucb-example-choice ucb-bonus-decreasing",
    infinite_at={"N": 0},
    notes=[
        "The book takes delta = 1/n^2. Ties go to the first arm.",
        "It too is called UCB(delta), but is not the algorithm of ucb_delta.",
    ],
)
paper.add(
    "index_anytime",
    "score with a bonus that grows with time",
    "mean + sqrt(2*c*log(t + 1)/N)",
    [PULLED, printed("t >= 0", "t counts rounds"), printed("c >= 0", "c scales the bonus")],
    source=BRL.restated(""),
)
paper.add(
    "count",
    "largest N at which a suboptimal arm can be chosen",
    "8*log(1/delta)/Delta^2",
    [LEVEL, GAP],
    source=LS.derived("folklore, for Algorithm 3"),
    steps="ucb-optimism ucb-count ucb-count-threshold",
    solves=("2*sqrt(2*log(1/delta)/N) < Delta", "N"),
    notes=["It holds on the confidence event, where a chosen arm's gap is at most twice its radius."],
)
paper.add(
    "pulls",
    "mean pulls of a suboptimal arm",
    "3 + 16*log(n)/Delta^2",
    [HORIZON, GAP],
    trivial="n",
    source=LS.restated("proof of Theorem 7.1"),
    steps="ls-theorem71-margin ls-theorem71-pulls ucb-leading-constant",
    notes=[TUNED],
)
paper.add(
    "regret_gap",
    "mean regret, in terms of the gaps",
    GapSum("3*Delta + 16*log(n)/Delta"),
    [HORIZON],
    trivial="n*largest_gap",
    source=LS.restated("Theorem 7.1, p. 105"),
    headline=True,
    notes=[TUNED],
)
paper.add(
    "regret_minimax",
    "mean regret, for small gaps too",
    GapSum("3*Delta", arms="k", plus="8*sqrt(n*k*log(n))"),
    [HORIZON, printed("k >= 1", "k counts the arms")],
    trivial="n*largest_gap",
    source=LS.restated("Theorem 7.2, p. 108"),
    steps="ls-theorem72-split ls-theorem72-tradeoff ls-theorem72-optimum ls-theorem72-informative",
    headline=True,
    notes=[TUNED],
)
paper.add(
    "count_horizon",
    "pull threshold of the policy tuned to the horizon T",
    pull_threshold(HORIZON_LOG),
    [*LIBRARY_RANGES, GAP],
    trivial="T",
    source=BRL.restated(""),
    steps="ucb-radius-inversion",
)
paper.add(
    "regret_horizon",
    "mean regret of the policy tuned to the horizon T",
    GapSum(f"32*sigma2*{HORIZON_LOG}/Delta + 4*{HORIZON_LOG} + 2*Delta + Delta*T*delta", arms="K"),
    LIBRARY_RANGES,
    trivial="T*largest_gap",
    source=BRL.restated(""),
    steps="ucb-gap-budget ucb-log-envelope",
    notes=["With delta = 1/(T + 1), the regret over T + 1 tends to 0."],
)
paper.add(
    "count_anytime",
    "pull threshold of the horizon-free policy",
    pull_threshold(ANYTIME_LOG),
    [*LIBRARY_RANGES, GAP],
    trivial="T",
    source=BRL.restated(""),
    steps="ucb-radius-inversion ucb-telescoping-shares",
    notes=[
        "Round t gets the share delta/((t + 1)*(t + 2)). Geometrically shrinking shares are valid too, "
        "but make the logarithm linear in T."
    ],
)
paper.add(
    "regret_anytime",
    "mean regret of the horizon-free policy",
    GapSum(f"Delta*({pull_threshold(ANYTIME_LOG)} + T*delta)", arms="K"),
    LIBRARY_RANGES,
    trivial="T*largest_gap",
    source=BRL.restated(""),
    notes=["At a fixed delta it is linear in T."],
)
