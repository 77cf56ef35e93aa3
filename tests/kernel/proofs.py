"""Writes proofs by hand, as a certificate from elsewhere might have them."""

from itertools import islice

import numpy as np

from boundcalc.kernel.certificate import EVIDENT, Judgement, Step
from boundcalc.kernel.checker import obligations
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.rules import apply, completed
from boundcalc.kernel.terms import INF, Term, rel, var
from boundcalc.search.engine.graph import Graph
from boundcalc.search.engine.prover import Prover
from boundcalc.syntax import parse_any, parse_formula, parse_term


def claim(text):
    """Reads "statement | hypothesis | ...". The variables m and n are integers."""
    statement, *hypotheses = map(parse_formula, text.split(" | "))
    names = statement.free.union(*(h.free for h in hypotheses))
    return Claim(statement, tuple(hypotheses), names & {"m", "n"})


def point(**values):
    return {name: parse_term(str(value)) for name, value in values.items()}


def argument(item):
    if isinstance(item, Term):
        return item
    return rel(var(item[0]), "<", INF) if item.endswith("< inf") else parse_any(item)


def _searched(sequent):
    with np.errstate(all="ignore"):
        found = next(filter(None, islice(Prover(Graph(()), [sequent]).slices(), 30)), None)
    return found[0] if found else EVIDENT


def steps(sequents, plan, search):
    """Uses the next (rule, *arguments) of the plan on each sequent that is not evident, depth first."""
    found = []
    for sequent in sequents:
        if sequent.evident or not plan:
            found.append(_searched(sequent) if search else EVIDENT)
            continue
        rule, *items = plan.pop(0)
        args = tuple(item(sequent) if callable(item) else argument(item) for item in items)
        args = completed(rule, sequent, args)
        found.append(Step(rule, args, steps(apply(rule, sequent, args), plan, search)))
    return tuple(found)


def proved(text, at, *plan, search=False):
    """A judgement that the claim is proved by the plan, right or not. The search may do what it leaves."""
    stated = claim(text)
    proof = steps(obligations("proved", stated, {}), list(plan), search)
    return Judgement("proved", stated, point(**at), proof)
