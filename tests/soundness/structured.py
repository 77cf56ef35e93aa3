"""Claims about sequences, expectations and vectors: true ones, and near misses that differ in one detail."""

import random
import re
from contextlib import suppress
from unittest import mock

import numpy as np

from boundcalc.kernel.certificate import Certificate
from boundcalc.kernel.checker import replay
from boundcalc.kernel.claim import Claim
from boundcalc.search import Budget, decide
from boundcalc.search.structured import valid
from boundcalc.search.structured.searching import Search
from boundcalc.syntax import read_back

from .finite import RandomWorld, WitnessWorld
from .oracle import Unsure
from .trial import SECONDS, Finding

# A statement and its hypotheses. {a|b|c} is a choice, whose first option keeps the claim true.
# S(f), A(f), M(f) and R(f) are the sum, the forall, the maximum and the product over t in 1..T.
FAMILIES = {
    "sums": [
        "S({c|a[t]|t}*a[t]) == {c|a[1]|a[T]}*S(a[t])",
        "S(a[t] - a[t + 1]) <= a[1]; forall(a[t] >= 0, t, 1, {T + 1|T})",
        "S(a[t + {1|0|2}]) == sum(a[t], t, 2, T + 1)",
        "S(a[t]) == sum(a[t], t, 1, T - 1) + a[T]",
        "S(sum(a[s], s, 1, t)) == S((T - t{ + 1|}) * a[t])",
        "S(sum(l[t, s], s, 1, {K|t})) == sum(S(l[t, s]), s, 1, {K|T}); K >= 0",
        "S(a[t]) <= S(b[t]); forall(a[t] <= b[t], t, {1|2}, {T|T - 1})",
        "S(a[t]) > 0; A(a[t] {>|>=} 0)",
        "S(a[t])^2 <= {T|1|T - 1}*S(a[t]^2)",
        "S(a[t]*b[t])^2 <= S(a[t]^2)*S(b[t]^{2|1})",
        "S(a[t]^2) <= S(a[t])^2; A(a[t] >= {0|-1})",
        "sqrt(S(a[t])) <= S(sqrt(a[t])); forall(a[t] >= 0, t, {1|2}, T)",
        "S(a[t]/a[t]) == T; A(a[t] {>|>=} 0)",
        "S(0*log(a[t])) == 0; A(a[t] {>|>=} 0)",
        "S(a[t]) <= T*{M(a[t])|minimum(a[t], t, 1, T)}",
        "a[{1|T|T + 1|0}] <= M(a[t])",
        "M(a[t] + b[t]) <= M(a[t]) + M(b[t])",
        "M(c*a[t]) <= c*M(a[t]); c >= {0|-1}",
        "R(a[t]) <= 1; A({0|-2} <= a[t] <= 1)",
        "R(1 + a[t]) >= 1 + S(a[t]); A(a[t] >= {0|-1})",
        "S(indicator(a[t] {>=|>} c)) <= S(a[t])/c; c {>|>=} 0; A(a[t] >= {0|-1})",
        "a[T + 1] <= c^T*a[1]; c >= {0|-1}; forall(a[t + 1] <= c*a[t], t, 1, {T|T - 1})",
        "a[T] <= a[1]; forall(a[t + 1] <= a[t], t, {1|2}, T - 1)",
        "a[K] {>|>=} 0; indicator(a[K] {>= 1|<= 0} or log(a[K]) > 0) == 1",
        "a[T] >= a[1]; forall(a[t + 1] >= a[t], t, {1/2|3/2}, {T - 1/2|T/2})",
        "forall(a[t] >= a[1], t, {1/2|-1/2}, T/2); forall(a[t + 1] >= a[t], t, {0|2}, T)",
        "M(a[t]) == exp(M(log(a[t]))); A(a[t] {>|>=} 0)",
        "R(1 - a[t]) >= 1 - S(a[t]); A(0 <= a[t] <= {1|3})",
        "a[1] == 0; S(a[t]^{2|1}) == 0",
        "a[K] == a[T]; K {==|<=} T",
        "f(c) <= f(d); c {==|<=} d; f(c) >= 0",
        "sum(a[i], i in U) {<=|<} c*size(U); forall(a[i] <= c, i in {U|V})",
        "a[K] <= sum(a[i], i in U); K in {U|V}; forall(a[i] >= {0|-1}, i in U)",
    ],
    "expectations": [
        "E[{c|Y}*X] == {c*E[X]|E[X]*E[Y]|Y*E[X]}",
        "E[X] {<=|<} E[Y]; {X <= Y|X <= Y + c|P[X <= Y] > 0}",
        "E[X]^2 {<=|<|==} E[X^2]",
        "P[X >= c] <= E[X]/c; c {>|>=} 0; {X|E[X]} >= 0",
        "P[X >= c] + P[X {<|<=} c] == 1",
        "P[X + Y >= 2*c] <= P[X >= c] + P[Y {>=|>} c]",
        "Var[X + {c|Y}] == Var[X]",
        "Var[X] <= {1/4|1/5}; {0|-1} <= X <= 1",
        "E[sqrt(X)] <= sqrt(E[X]); {X|E[X]} >= 0",
        "exp(E[X]) {<=|<|>=} E[exp(X)]",
        "E[X*Y]^2 <= E[X^2]*{E[Y^2]|E[Y]^2}",
        "X == 0; E[X] == 0; X >= {0|-1}",
        "E[X; `q`] <= c; {X|E[X]} <= c",
        "E[X; `q`] == 0; {X|E[X^2]} == 0",
        "E[X + Y; `q`] == E[X; `q`] + E[Y; {`q`|`r`}]",
        "E[E[X; `q`]] {<=|<} E[{Y|X}]; E[X; `q`] <= Y",
        "E[{c|E[X; `q`]|Y}; `q`] == {c|E[X; `q`]|Y}",
        "E[S(Z[t])] == S(E[Z[t]])",
        "M(E[Z[t]]) {<=|>=} E[M(Z[t])]",
        "P[M(Z[t]) >= c] <= {S|M}(P[Z[t] >= c])",
        "E[f(X)] == {E[f(Y)]|f(E[Y])}; {X == Y|E[X] == E[Y]}; f(X) >= 0",
    ],
    "vectors": [
        "norm(x + y)^2 == norm(x)^2 + {2|1}*inner(x, y) + norm(y)^2",
        "inner(x, y)^2 {<=|<|==} norm(x)^2*norm(y)^2",
        "2*inner(x, y) <= c*norm(x)^2 + norm(y)^2/c; c {>|>=|!=} 0",
        "norm(x + c*y) <= norm(x) + {abs(c)|c}*norm(y)",
        "norm(x + c*y; `1`) <= norm(x; `1`) + {abs(c)|c}*norm(y; {`1`|`q`})",
        "norm(x + y{|; `1`})^2 + norm(x - y{|; `1`})^2 == 2*norm(x{|; `1`})^2 + 2*norm(y{|; `1`})^2",
        "norm(x/c - x/c) == 0; c {>|>=} 0",
        "norm(x/c)^2 >= 0; c {>|>=} 0",
        "inner(x, u) >= 0; inner(x, y) {==|>=} {norm(x)*norm(y)|0}; inner(y, u) >= 0; norm(y) {>|>=} 0",
        "norm(y - u) <= norm(x - u); inner(x - y, u - y) {<=|>=} 0",
        "norm(y - u)^2 <= norm(x - u)^2; y == x - c*g; 0 <= c <= {2|3}; inner(g, x - u) >= norm(g)^2",
        "inner(x, y) <= c*d; norm(x) <= c; norm(y){|^2} <= d",
        "norm(x) <= c; norm(x)^2 <= c^2; c >= {0|-1}",
        "f(x) == f(y); {x == y|norm(x) == norm(y)}; f(x) >= 0",
        "norm(S(v[t])) <= {S|M}(norm(v[t]))",
        "norm(S(v[t]))^2 <= {T|1}*S(norm(v[t])^2)",
        "norm(v[T + 1] - v[1]) <= {T|1}*c; forall(v[t + 1] == v[t] + w[t], t, {1|2}, T); A(norm(w[t]) <= c)",
        "inner(v[1], v[T]) == inner(v[{T|1}], v[1])",
        "E[norm(h - E[h])^2] == E[norm(h)^2] - {norm(E[h])^2|E[norm(h)]^2}",
        "norm(E[h]) {<=|>=} E[norm(h)]",
        "E[inner(h, {x|h})] == inner(E[h], {x|E[h]})",
    ],
}
BINDERS = {"S": "sum", "A": "forall", "M": "maximum", "R": "prod"}
SHAPES = ["#", "#", "#", "(2*#)", "(# - 1)", "(#^2)", "abs(#)", "(-#)", "max(#, 1)"]
OTHERS = ["c >= 0", "c <= 1", "d > 0", "T <= 2", "T >= 2", "K >= 1", "c == d"]
WORLDS = 60


def case(seed):
    """The family, and a claim."""
    dice = random.Random(seed)
    family = dice.choice(sorted(FAMILIES))
    slip = dice.choice([0.2, 0.6, 1])
    text = re.sub(
        r"\{([^{}]*)\}",
        lambda found: dice.choice(found[1].split("|")) if dice.random() < slip else found[1].split("|")[0],
        dice.choice(FAMILIES[family]),
    )
    shape = dice.choice(SHAPES)
    text = re.sub(r"\b(?:a\[[^\]]*\]|X\b|Z\[t\])", lambda found: shape.replace("#", found[0]), text)
    statement, *hypotheses = re.split(r"; (?!`)", _expanded(text))
    hypotheses += [f"T >= {dice.choice([1, 1, 1, 0, -1])}"] * ("T" in text)
    hypotheses += dice.sample(OTHERS, dice.choice([0, 0, 1, 2]))
    names = set(re.findall(r"[A-Za-z]\w*", " ".join([statement, *hypotheses])))
    kinds = {"integers": "TK", "random": "XYZh", "vectors": "xyugvwh"}
    declared = {kind: frozenset(names & set(letters)) for kind, letters in kinds.items()}
    return family, Claim(read_back(statement), tuple(map(read_back, hypotheses)), **declared)


def _expanded(text):
    while found := re.search(r"\b([SAMR])\(", text):
        depth, end = 1, found.end()
        while depth:
            depth, end = depth + {"(": 1, ")": -1}.get(text[end], 0), end + 1
        body = text[found.end() : end - 1]
        text = f"{text[: found.start()]}{BINDERS[found[1]]}({body}, t, 1, T){text[end:]}"
    return text


def standings(claim, seed):
    """What the oracle finds of the statement, in those of some random instances that are admissible."""
    dice, found = random.Random(seed), set()
    for _ in range(WORLDS):
        world = RandomWorld(claim, dice)
        with suppress(Unsure):
            if world.is_admissible():
                found.add(world.standing(claim.statement))
    return found


def by_search(claim, seen, work):
    outcome = decide(claim, Budget(SECONDS, work))
    if outcome.judgement:
        replay(*Certificate.loads(Certificate((outcome.judgement,)).dumps()).judgements)
    if outcome.witness is None:
        return Finding(
            outcome.verdict,
            {"proved": bool(seen - {"true"}), "vacuous": bool(seen)}.get(outcome.verdict, False),
        )
    if not outcome.judgement.inference:
        return Finding(outcome.verdict, unconfirmed=True)
    try:
        world = WitnessWorld(outcome.judgement)
        expected = "false" if outcome.verdict == "refuted" else "undefined"
        return Finding(
            outcome.verdict, not world.is_admissible() or world.standing(claim.statement) != expected
        )
    except Unsure:
        return Finding(outcome.verdict, unconfirmed=True)


def by_rules_alone(claim, work):
    """For a claim that the oracle has seen fail. No sample may warn the prover off it."""
    with (
        mock.patch.object(Search, "doubts", lambda *_: False),
        mock.patch("boundcalc.search.engine.graph.looks_false", lambda goal: False),
        np.errstate(all="ignore"),
    ):
        proof = valid(claim, Budget(SECONDS, work))
    return Finding("proved", wrong=True) if proof else Finding("unknown")
