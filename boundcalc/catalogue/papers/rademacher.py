"""The Rademacher risk bound of Bartlett and Mendelson."""

from ..paper import Paper, added, printed
from ..procedures.complexity import Complexity
from ..source import Source
from .common import CONFIDENCE, SAMPLE

BM = Source("Bartlett & Mendelson (2002)")

paper = Paper(
    "rademacher",
    "Rademacher risk bound",
    "Bartlett & Mendelson, Rademacher and Gaussian complexities, JMLR 3 (2002)",
    integers="n",
    assumes=[
        "an independent, identically distributed sample (independence is enough for McDiarmid)",
        "loss and cost in [0, 1], the cost dominating the loss",
        "a distinguished action 0, for centring",
        "measurable suprema",
    ],
)

EMPIRICAL = printed("0 <= emp <= 1", "emp is the empirical mean of a cost in [0, 1]")
COMPLEXITY = printed("R >= 0", "R is the mean of an absolute value")
MEAN_DEVIATION = added("Esup >= 0", "Esup is the mean of a uniform deviation")
RISK = [CONFIDENCE, EMPIRICAL, COMPLEXITY, SAMPLE]
ALL_AT_ONCE = "It holds with probability 1 - delta, for all predictors at once."

paper.add(
    "empirical_abs",
    "empirical complexity: 2/n, absolute value",
    Complexity(absolute=True),
    source=BM.restated("Definition 2, p. 464"),
)
paper.add(
    "empirical_signed",
    "empirical complexity: 1/n, signed",
    Complexity(absolute=False),
    source=Source("Shalev-Shwartz & Ben-David (2014)").restated("Lemma 26.2"),
    notes=["It is also the complexity in Theorem 1 of El Balghiti et al. (2023), p. 9."],
)
paper.add(
    "constant_class",
    "complexity of the constant 1, uncentred",
    "2*binomial(n - 1, floor((n - 1)/2))/2^(n - 1)",
    [SAMPLE],
    source=BM.derived("remark on Theorem 8"),
    steps="rademacher-constant-class",
    notes=["It is of order 1/sqrt(n). After centring, the complexity is 0."],
)
paper.add(
    "mcdiarmid",
    "McDiarmid's upper tail probability",
    "exp(-2*t^2/S)",
    [
        printed("t > 0", "t is a deviation above the mean"),
        added("S > 0", "the exponent divides by S, the sum of the squared bounded differences"),
    ],
    trivial=1,
    source=BM.restated("Theorem 9, p. 467"),
    steps="hoeffding-lemma-bernoulli mcdiarmid-exponent",
)
paper.add(
    "bounded_difference",
    "effect of one example on the deviation",
    "2/n",
    [SAMPLE],
    source=BM.restated("p. 467"),
    steps="bm-bounded-difference bm-bounded-difference-one",
)
paper.add(
    "concentration",
    "uniform deviation, with probability 1 - delta/2",
    "Esup + sqrt(2*log(2/delta)/n)",
    [CONFIDENCE, SAMPLE, MEAN_DEVIATION],
    source=BM.restated("p. 467"),
    steps="bm-mcdiarmid-level",
)
paper.add(
    "combined",
    "risk before symmetrisation",
    "emp + Esup + sqrt(8*log(2/delta)/n)",
    [CONFIDENCE, EMPIRICAL, SAMPLE, MEAN_DEVIATION],
    trivial=1,
    source=BM.restated("p. 468"),
    steps="bm-deviation-sum bm-deviation-doubled",
)
paper.add(
    "symmetrization",
    "upper bound on Esup, by symmetrisation",
    "R",
    [COMPLEXITY, SAMPLE],
    source=BM.restated("p. 468"),
    notes=["The step is probabilistic. Twice the mean of rademacher.empirical_signed is a bound too."],
)
paper.add(
    "risk",
    "risk bound",
    "emp + R + sqrt(8*log(2/delta)/n)",
    RISK,
    trivial=1,
    source=BM.restated("Theorem 8, p. 467"),
    headline=True,
    notes=[ALL_AT_ONCE, "R is the mean of rademacher.empirical_abs for the centred cost class."],
)
paper.add(
    "risk_two_term",
    "risk bound, Hoeffding on the second term",
    "emp + R + sqrt(9*log(2/delta)/(2*n))",
    RISK,
    trivial=1,
    source=BM.derived("variant of Theorem 8"),
    steps="bm-hoeffding-level bm-deviation-sum-exact bm-deviation-sum-too-small",
    notes=[ALL_AT_ONCE],
)
paper.add(
    "risk_one_term",
    "risk bound with McDiarmid used once",
    "emp + R + sqrt(log(1/delta)/(2*n))",
    RISK,
    trivial=1,
    source=BM.derived("variant of Theorem 8"),
    steps="bm-one-term-quarter",
    notes=[ALL_AT_ONCE],
)
paper.add(
    "sample_size",
    "least n for a deviation of at most eps",
    "ceil(8*log(2/delta)/eps^2)",
    [CONFIDENCE, added("eps > 0", "no sample brings the deviation term to 0")],
    source=BM.derived("inverts Theorem 8"),
    steps="bm-sample-size bm-sample-size-large",
)
