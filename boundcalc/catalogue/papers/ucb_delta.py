"""UCB(delta) of Abbasi-Yadkori, Pál and Szepesvári, whose regret is constant with high probability."""

from ..paper import Paper, added, printed
from ..procedures.gaps import ExactCount, ExactRegret, GapSum
from ..source import Source
from .common import DELTA_AT_MOST_ONE, GAP, POSITIVE_DELTA

APS = Source("Abbasi-Yadkori, Pál & Szepesvári (2011)")

paper = Paper(
    "ucb_delta",
    "UCB(delta) with constant regret",
    "Abbasi-Yadkori, Pál & Szepesvári, Improved algorithms for linear stochastic bandits, NIPS 2011",
    integers="N d",
    assumes=[
        "conditionally 1-sub-Gaussian noise",
        "arms chosen from past rounds only (the printed rule counts the current round)",
        "unplayed arms go first",
    ],
)

WIDTH = "sqrt((1 + N)/N^2*(1 + 2*log(d*sqrt(1 + N)/delta)))"
RANGES = [POSITIVE_DELTA, printed("d >= 1", "d counts the arms"), DELTA_AT_MOST_ONE]
PULLED = added("N >= 1", "the width is infinite before the first pull")

paper.add(
    "width",
    "confidence width after N pulls",
    WIDTH,
    [*RANGES, PULLED],
    source=APS.restated("Lemma 6, eq. (3), p. 7"),
    steps="ayps-width-decreasing ayps-width-radicand ayps-width-radicand-any-delta",
    infinite_at={"N": 0},
    notes=["It holds for all arms and times at once, with probability 1 - delta."],
)
paper.add(
    "width_sharp",
    "narrower width with the same guarantee",
    "sqrt((1 + N)/N^2*2*log(d*sqrt(1 + N)/delta))",
    [*RANGES, PULLED],
    source=APS.derived("Theorem 1 in dimension 1, with lambda = 1"),
    steps="ayps-width-slack",
    infinite_at={"N": 0},
)
paper.add(
    "count_exact",
    "most pulls of an arm on the confidence event",
    ExactCount(WIDTH),
    [*RANGES, GAP],
    source=APS.derived("Appendix G"),
    steps=" ".join(
        ["ucb-delta-count", *(f"ucb-delta-count-{n}" for n in [*range(2, 11), "real", "zero-gap"])]
    ),
)
paper.add(
    "count",
    "printed bound on the pulls of an arm",
    "3 + 16/Delta^2*log(2*d/(Delta*delta))",
    [*RANGES, GAP, added("d/delta >= 2.355", "below it the exact count can exceed this bound")],
    source=APS.restated("Theorem 7, p. 7 (a term over Delta); Appendix G (recalled)"),
    steps="ayps-count ayps-pulls ayps-pulls-region ayps-pulls-region-too-wide ayps-count-constant-eight",
    solves=("ucb_delta.width <= Delta/2", "N"),
)
paper.add(
    "log_linear",
    "every t > 0 from here on has a*t + b > log(t)",
    "2/a*(log(1/a) - b)",
    [printed("a > 0", "the linear side must grow")],
    source=Source("Antos, Grover & Szepesvári (2010)").recalled("cited as Lemma 8 by Abbasi-Yadkori et al."),
    steps="ags-log-linear ags-log-linear-factor-one ags-crossing",
    solves=("a*t + b > log(t)", "t"),
    assumes=(),
)
paper.add(
    "count_lemma",
    "bound on the pulls that log_linear gives",
    "4 + 16/Delta^2*log(2*sqrt(e)*d/(Delta*delta))",
    [*RANGES, GAP],
    source=APS.derived("variant of Appendix G"),
    steps="ayps-count-via-lemma ayps-count-linearise",
)
paper.add(
    "regret",
    "pseudo-regret at every horizon, probability 1 - delta",
    GapSum("3*Delta + 16/Delta*log(2*d/(Delta*delta))", arms="d"),
    RANGES,
    source=APS.restated("Theorem 7, p. 7"),
    steps="ayps-pulls-repaired ayps-term-covers-first-pull ayps-term-three-gaps ayps-term-any-delta",
    headline=True,
    notes=[
        "Pseudo-regret is the sum of the gaps of the arms played. Off the confidence event it may grow "
        "linearly.",
        "The mean regret of a consistent policy grows at least like log(n) (Lai & Robbins 1985), which a "
        "high-probability constant does not contradict.",
    ],
)
paper.add(
    "regret_exact",
    "pseudo-regret from the exact counts",
    ExactRegret(ExactCount(WIDTH)),
    RANGES,
    source=APS.derived("variant of Theorem 7"),
)
