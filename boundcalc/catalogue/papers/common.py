"""The works and conditions that several papers share."""

from ..paper import added, printed
from ..source import Source

GK = Source("Garivier & Kaufmann (2016)")
LS = Source("Lattimore & Szepesvári (2020)")
BRL = Source("BanditRLlib (a Lean library, with constants of its own)")

GK_REFERENCE = (
    "Garivier & Kaufmann, Optimal best arm identification with fixed confidence, COLT 2016 "
    "(pages of arXiv:1602.04589v2)"
)
LS_REFERENCE = "Lattimore & Szepesvári, Bandit Algorithms, 2020 (pages of the online edition)"

CONFIDENCE = printed("0 < delta < 1", "delta is a probability of error")
POSITIVE_DELTA = printed("delta > 0", "delta is a probability of error")
DELTA_AT_MOST_ONE = added("delta <= 1", "beyond 1 the statement is empty, and the formula may not be real")
SAMPLE = added("n >= 1", "the sample must not be empty")
GAP = printed("Delta > 0", "the arm is suboptimal")
HORIZON = printed("n >= 1", "n is the horizon")
PULLED = printed("N >= 1", "the arm has been pulled")
ROUND = printed("t >= 1", "rounds count from 1")

LIBRARY_RANGES = [
    printed("T >= 1", "T is the horizon"),
    printed("K >= 1", "K counts the arms"),
    POSITIVE_DELTA,
    printed("sigma2 > 0", "sigma2 is the variance proxy"),
]
ANYTIME_LOG = "max(log(2*K*(T + 1)^2*(T + 2)/delta), 0)"


def pull_threshold(log_term: str, gap: str = "Delta") -> str:
    """BanditRLlib's count of pulls after which the confidence radius is under half the gap."""
    return f"ceil(max(32*sigma2*{log_term}/{gap}^2, 4*{log_term}/{gap})) + 1"
