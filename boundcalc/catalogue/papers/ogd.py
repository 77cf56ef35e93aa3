"""Online gradient descent on strongly convex costs, after Hazan, Agarwal and Kale."""

from ..paper import Paper, added, printed
from ..source import Source
from .common import ROUND

HAK = Source("Hazan, Agarwal & Kale (2007)")

paper = Paper(
    "ogd",
    "Online gradient descent",
    "Hazan, Agarwal & Kale, Logarithmic regret algorithms for online convex optimization, "
    "Machine Learning 69 (2007)",
    integers="t T",
    assumes=[
        "a closed, bounded, convex, non-empty domain, with Euclidean projection",
        "twice differentiable costs with gradient norm at most G and, where H occurs, Hessian at least H "
        "(which forces a diameter of at most 2*G/H)",
    ],
)

CURVATURE = printed("H > 0", "the costs are H-strongly convex")
GRADIENT = printed("G >= 0", "G bounds the norm of the gradients")
ROUNDS = printed("T >= 1", "T counts rounds")
RANGES = [CURVATURE, GRADIENT, ROUNDS]

paper.add(
    "step",
    "step taken after round t",
    "1/(H*t)",
    [CURVATURE, ROUND],
    source=HAK.restated("Theorem 1, p. 175; Figure 1, p. 174"),
    steps="ogd-telescoping ogd-telescoping-literal ogd-telescoping-sum ogd-telescoping-sum-literal",
    notes=["The printed index gives 1/(H*(t + 1)). `boundcalc schedule` checks any other schedule."],
)
paper.add(
    "strong_convexity",
    "bound on 2*(f(x) - f(y))",
    "2*gap - H*r^2",
    [CURVATURE, printed("r >= 0", "r is the distance from x to y")],
    source=HAK.restated("eq. (1)"),
    steps="ogd-strong-convexity-quadratic",
    notes=["gap is the gradient at x, applied to x - y."],
)
paper.add(
    "one_step",
    "bound on twice the linearised loss of a round",
    "(a^2 - b^2)/eta + eta*G^2",
    [
        printed("eta > 0", "eta is the step size"),
        GRADIENT,
        printed("a >= 0", "a is the distance to the comparator before the step"),
        printed("b >= 0", "b is the distance to the comparator after the step"),
    ],
    source=HAK.restated("eq. (2)"),
    steps="ogd-projection ogd-one-step ogd-one-step-printed",
    notes=["The printed factor is 5, not 2. Projection (Lemma 8) never increases a distance."],
)
paper.add(
    "regret_harmonic",
    "regret before the last step of the proof",
    "G^2/(2*H)*sum(1/t, t, 1, T)",
    RANGES,
    source=HAK.restated("proof of Theorem 1"),
)
paper.add(
    "regret",
    "regret with the step 1/(H*t) after round t",
    "G^2/(2*H)*(1 + log(T))",
    RANGES,
    trivial="T*G^2/(2*H)",
    source=HAK.restated("Theorem 1, p. 175"),
    steps="ogd-regret harmonic-log ogd-average-regret",
    headline=True,
    notes=[
        "It is attained at T = 1 by H*x^2/2 on the unit ball, with G = H.",
        "Order sqrt(T) cannot be improved for linear costs. The stochastic version converges at the rate "
        "log(T)/T. Exp-concave costs allow order dimension times log(T).",
    ],
)
paper.add(
    "regret_literal",
    "what telescoping gives with the printed index",
    "H*D^2/2 + G^2/(2*H)*sum(1/(t + 1), t, 1, T)",
    [
        *RANGES,
        added("0 <= D <= 2*G/H", "D runs from the start to the comparator, in a domain of diameter <= 2*G/H"),
    ],
    source=HAK.derived("variant of Theorem 1"),
    steps="ogd-literal-diameter",
)
paper.add(
    "regret_literal_uniform",
    "regret with the printed index, as D <= G/H",
    "G^2/(2*H)*sum(1/t, t, 1, T + 1)",
    RANGES,
    source=HAK.derived("variant of Theorem 1"),
    steps="ogd-literal-leftover ogd-literal-harmonic ogd-literal-harmonic-from-two ogd-one-round "
    "ogd-literal-two-rounds ogd-literal-harmonic-start",
)
paper.add(
    "regret_convex",
    "regret on convex costs, with the step D/(G*sqrt(t))",
    "3*G*D*sqrt(T)/2",
    [printed("G > 0", "the step divides by G"), printed("D > 0", "D is the diameter"), ROUNDS],
    trivial="T*G*D",
    source=Source("Hazan (2022)").recalled("Theorem 3.1; the rate is from Zinkevich (2003)"),
    steps="ogd-inverse-sqrt-sum",
)
