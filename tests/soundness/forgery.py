"""Tries to prove false claims by applying rules with arguments that the search would never pick."""

from contextlib import suppress

import numpy as np

from boundcalc.kernel.checker import obligations
from boundcalc.kernel.functions import FUNCTIONS
from boundcalc.kernel.rules import RULES, apply
from boundcalc.kernel.terms import INF, ONE, TRUE, make, num, rel, subterms, var
from boundcalc.search.engine.graph import FAILURES, Graph
from boundcalc.search.engine.prover import Prover

from .formulas import ENDS, literal, random_term

ORDERS = ["<", "<=", ">", ">="]


def _candidates(rng, claim, sequent):
    """Arguments of every kind, mostly made of what the claim holds."""
    names = claim.variables or ["x"]
    whole = make("and", claim.statement, *claim.hypotheses)
    parts = [t for t in subterms(whole) if t.op not in (*ORDERS, "==", "!=", "and", "or", "inf")]

    def term():
        return rng.choice([rng.choice(parts), random_term(rng, [*names, "k"], rng.randrange(3)), ONE])

    x = var(rng.choice(names))
    ends = [rel(x, rng.choice(ORDERS), literal(rng.choice(ENDS))), rel(x, "<", INF), rel(x, ">", -INF)]
    for side, ops in ((4, [">", ">="]), (1, ["<", "<="])):
        ends += [
            rel(x, op, limit.value.term) for limit in sequent.context.limits(x.value, side) for op in ops
        ]
    found = [x, var("k"), TRUE, term(), term(), *ends, *sequent.context.hypotheses, *sequent.goal.args]
    found += [rel(term(), rng.choice([*ORDERS, "==", "!="]), rng.choice([term(), num(0)])) for _ in range(3)]
    found += [rel(var(rng.choice([*names, "k", "w"])), "==", term()) for _ in range(2)]
    found += [make(rng.choice(["exp", "log", "atan", "erfc", "W"]), term()), term() ** num(2)]
    return found + [t for t in parts if t.op == "sum" or t.op in FUNCTIONS]


def _arguments(rng, rule, claim, sequent):
    if rule == "boxes":
        cuts = [TRUE]
        for _ in range(rng.randrange(5)):
            cut = rel(var(rng.choice(claim.variables or ["x"])), "<=", literal(rng.choice(ENDS)))
            cuts = [cut, *cuts, TRUE] if rng.random() < 0.5 else [cut, TRUE, *cuts]
        return [num(rng.randrange(4)), num(rng.choice([32, 64])), *cuts]
    _, kinds, more = RULES[rule]
    candidates = _candidates(rng, claim, sequent)
    kinds += (more,) * rng.randrange(2) if more else ()
    return [rng.choice([c for c in candidates if kind(c)] or [TRUE]) for kind in kinds]


def forged(rng, claim, tries=12):
    """Applies random rules, and hands what they leave to the prover.

    Returns the rules that were accepted, and the steps that began a whole proof if one was found.
    """
    used = []
    with np.errstate(all="ignore"):
        for _ in range(tries):
            with suppress(*FAILURES):
                left, steps = obligations("proved", claim, {}), []
                for _ in range(rng.choice([1, 1, 2])):
                    if left:
                        sequent, rule = left.pop(), rng.choice(sorted(RULES))
                        steps.append((rule, _arguments(rng, rule, claim, sequent)))
                        left += apply(rule, sequent, steps[-1][1])
                        used.append(rule)
                prover = Prover(Graph((claim.statement, *claim.hypotheses)), left)
                if any(proof is not None for _, proof in zip(range(4), prover.slices(), strict=False)):
                    return used, steps
    return used, None
