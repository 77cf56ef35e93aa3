"""python -m tests.benchmarks.peers PEER LIMIT: a claim a line in, a verdict a line out, both as JSON.

Each peer needs a process of its own, because importing codac changes the rounding mode.
"""

import importlib
import json
import sys
from functools import partial

from ..corpus import WARM_UP
from ..forking import in_child
from .problems import Problem
from .terms import Unsupported


def try_once(attempt, problem, options):
    try:
        return attempt(problem, **options)
    except Unsupported as error:
        return {"verdict": "unsupported", "note": str(error)}


def warm_up(peer):
    """What a user pays for once, such as building Z3's context, happens before any clock starts."""
    if hasattr(peer, "warm_up"):
        peer.warm_up()
    else:
        problem = Problem(WARM_UP)
        _, attempt, options = peer.plan(problem)[0]
        try_once(attempt, problem, options)


def decide(peer, limit, claim, paged_in):
    """The attempts share the limit, and time that one leaves passes to the next."""
    problem = Problem(claim)
    plan, used, row = peer.plan(problem), 0.0, {"verdict": "unknown"}
    for step, (share, attempt, options) in enumerate(plan):
        if used >= limit:
            break
        allowed = (limit - used) * share / sum(later[0] for later in plan[step:])
        result = in_child(partial(try_once, attempt, problem, options), allowed, paged_in=paged_in)
        used += result["seconds"]
        row = result if "verdict" in result else row | result
        # A counterexample that is shown false stands only if no later attempt does better.
        if "verdict" in result and result.get("checked") is not False:
            break
    return row | {"seconds": used}


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    peer = importlib.import_module(f".with_{sys.argv[1]}", __package__)
    warm_up(peer)
    for line in sys.stdin:
        print(json.dumps(decide(peer, float(sys.argv[2]), *json.loads(line))), flush=True)
