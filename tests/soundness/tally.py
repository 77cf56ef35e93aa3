"""Runs the claims of some seeds, and counts what comes of them."""

import time
import traceback
from collections import Counter, namedtuple

from boundcalc.syntax import plain

from . import structured
from .claims import case
from .trial import by_rules_alone, by_search

Trial = namedtuple("Trial", "claim family truth by_search by_rules_alone")


class Tally:
    def __init__(self, effort=1.0):
        self.effort = effort
        self.verdicts = Counter()  # by (method, family, truth, verdict)
        self.unconfirmed = 0
        self.wrong, self.crashes = [], []
        self.started = time.process_time()

    def case(self, seed):
        """The claim, its family and truth, and how to try it with the search and with the rules alone."""
        known = case(seed)
        return Trial(
            known.claim,
            known.family,
            known.truth,
            lambda effort: by_search(known, 45 * effort),
            lambda effort: by_rules_alone(known, int(6 * effort)),
        )

    def run(self, seed):
        """Returns a description of the fault, if there is one."""
        known = self.case(seed)
        effort = self.effort * (8 if seed % 61 == 0 else 1)  # now and then, enough for a deep proof
        # The hunt would refute most false claims before the prover had taken a step.
        blind = known.truth == "false" and seed % 3 > 0
        method = "rules alone" if blind else "search"
        try:
            finding = known.by_rules_alone(effort) if blind else known.by_search(effort)
        except Exception:
            self.crashes.append(seed)
            return f"CRASH, {method}, seed {seed}: {_stated(known.claim)}\n{traceback.format_exc(limit=-4)}"
        self.verdicts[method, known.family, known.truth, finding.verdict] += 1
        self.unconfirmed += finding.unconfirmed
        if finding.wrong:
            self.wrong.append(seed)
            return f"WRONG {finding.verdict}, {method}, seed {seed}: {_stated(known.claim)}"
        return None

    def __str__(self):
        count, verdicts = self.verdicts.total() + len(self.crashes), Counter()
        for key, n in self.verdicts.items():
            verdicts[key[-1]] += n
        return (
            f"{count} claims: {len(self.wrong)} wrong, {len(self.crashes)} crashes; "
            + ", ".join(f"{n} {verdict}" for verdict, n in sorted(verdicts.items()))
            + f"; {self.unconfirmed} witnesses beyond the oracle; "
            + f"{1000 * (time.process_time() - self.started) / count:.1f} ms of CPU a claim"
        )

    def table(self):
        return "\n".join(
            "{:12} {:12} {:10} {:10} {:7}".format(*key, n) for key, n in sorted(self.verdicts.items())
        )


class StructuredTally(Tally):
    """For sequences, expectations and vectors. A claim is false if the oracle has seen it fail."""

    def case(self, seed):
        family, claim = structured.case(seed)
        seen = structured.standings(claim, seed)
        return Trial(
            claim,
            family,
            "false" if seen - {"true"} else "open",
            lambda effort: structured.by_search(claim, seen, 80 * effort),
            lambda effort: structured.by_rules_alone(claim, 30 * effort),
        )


def _stated(claim):
    return " | ".join(
        [plain(claim.statement), *map(plain, claim.hypotheses), f"integers: {sorted(claim.integers)}"]
    )
