"""Generalization in predict-then-optimize, after El Balghiti, Elmachtoub, Grigas and Tewari."""

from ..paper import Paper, added, printed
from ..source import Source
from .common import DELTA_AT_MOST_ONE, POSITIVE_DELTA, SAMPLE

EEGT = Source("El Balghiti, Elmachtoub, Grigas & Tewari (2023)")

paper = Paper(
    "spo",
    "Predict-then-optimize",
    "El Balghiti, Elmachtoub, Grigas & Tewari, Generalization bounds in the predict-then-optimize "
    "framework, Mathematics of Operations Research 2023 (pages of arXiv:1905.11488v3)",
    integers="n M m k V dN d p",
    assumes=[
        "an independent, identically distributed sample, with bounded costs",
        "a compact convex feasible set",
        "measurable suprema",
        "where V occurs: a polytope, and an oracle that returns vertices (added)",
    ],
)

SPREAD = printed("omega >= 0", "omega is the largest spread of a cost over the feasible set")
VERTICES = printed("V >= 1", "V counts the vertices")
DIMENSION = printed("dN >= 0", "dN bounds the Natarajan dimension")
DECISIONS = added("M >= 1", "M counts the distinct decision vectors")
RISK = [
    POSITIVE_DELTA,
    SPREAD,
    printed("0 <= emp <= omega", "emp is the empirical mean of a loss in [0, omega]"),
    SAMPLE,
    DELTA_AT_MOST_ONE,
]
DEVIATION = "omega*sqrt(log(1/delta)/(2*n))"
ALL_AT_ONCE = "It holds with probability 1 - delta, for all predictors at once."

paper.add(
    "generalization_rademacher",
    "risk from the complexity of the loss class",
    f"emp + 2*R + {DEVIATION}",
    [*RISK, printed("R >= 0", "R is the mean of rademacher.empirical_signed for the loss class")],
    trivial="omega",
    source=EEGT.restated("Theorem 1, p. 9"),
    steps="spo-mcdiarmid-level",
    notes=[ALL_AT_ONCE],
)
paper.add(
    "massart",
    "empirical complexity from M decision vectors",
    "omega*sqrt(2*log(M)/n)",
    [SPREAD, SAMPLE, DECISIONS],
    source=EEGT.restated("Appendix B.1, p. 31"),
    steps="massart-jensen massart-maximum massart-cosh massart-tradeoff",
)
paper.add(
    "massart_centred",
    "Massart's bound for centred losses",
    "omega*sqrt(log(M)/(2*n))",
    [SPREAD, SAMPLE, DECISIONS],
    source=EEGT.derived("variant of Appendix B.1"),
    steps="massart-centring",
)
paper.add(
    "natarajan",
    "size of a class on m points with k labels",
    "m^dN*k^(2*dN)",
    [printed("m >= 1", "m counts the points"), printed("k >= 1", "k counts the labels"), DIMENSION],
    source=Source("Shalev-Shwartz & Ben-David (2014)").restated("Lemma 29.4"),
    steps="natarajan-count",
)
paper.add(
    "rademacher",
    "empirical and expected complexity on a polytope",
    "omega*sqrt(2*dN*log(n*V^2)/n)",
    [SPREAD, VERTICES, DIMENSION, SAMPLE],
    source=EEGT.restated("Theorem 2, p. 11; Appendix B.1"),
    steps="spo-massart-natarajan spo-square-oracle spo-square-oracle-from spo-square-oracle-start",
)
paper.add(
    "generalization",
    "risk bound on a polytope",
    f"emp + 2*omega*sqrt(2*dN*log(n*V^2)/n) + {DEVIATION}",
    [*RISK, VERTICES, DIMENSION],
    trivial="omega",
    source=EEGT.restated("Theorem 2, p. 11"),
    steps="spo-radicand-any-delta spo-square-oracle-goal spo-sample-size",
    headline=True,
    notes=[ALL_AT_ONCE],
)
paper.add(
    "linear",
    "risk of linear predictors from p features to d costs",
    f"emp + 2*omega*sqrt(2*d*p*log(n*V^2)/n) + {DEVIATION}",
    [*RISK, VERTICES, printed("d >= 1", "d counts the costs"), printed("p >= 1", "p counts the features")],
    trivial="omega",
    source=EEGT.restated("Corollary 2"),
    steps="spo-linear-rate",
    notes=[
        ALL_AT_ONCE,
        "The Natarajan dimension is at most d*p. The rate is sqrt(d*p*log(n*V)/n); Hu, Kallus & Mao (2022) "
        "remove a factor sqrt(log(n)).",
    ],
)
