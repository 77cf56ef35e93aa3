"""Finding the constant of an order: samples say how large it must be, and the claim is proved with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq

from ...kernel.asymptotics.orders import SOFT, UP_TO_CONSTANTS, uses
from ...kernel.asymptotics.readings import Reading
from ...kernel.calculus import defined
from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided
from ...kernel.inferences.orders import Choice
from ...kernel.interval import NEGATIVE, POSITIVE
from ...kernel.sequent import Sequent
from ...kernel.terms import ONE, ZERO, Term, make, num, rel, var
from ...kernel.terms import product as times
from .. import routing
from ..budget import Budget, OutOfBudget
from ..reducing import checked, limited, spend
from ..sampling import Samples, can_sample
from .measuring import DRIFT, LEAST, MOST, clouds_of, measure, scaled, within
from .termwise import term_by_term

_MOST_SHAPES = 120
_QUICK_WORK, _QUICK_TRIES = 320, 2  # most explicit claims take less, and a third constant seldom helps
_LOG_POWERS = (0, 1, 2, 3, 4, 6, 10)

PLAIN = Choice(ONE, ONE, ZERO)


def shapes(reading: Reading, base: Choice) -> Iterator[Choice]:
    """Choices up to a multiple, the simplest first: how the constant depends on what it may, and the logs."""
    claim, setting = reading.claim, reading.setting
    factors = []
    if reading.K.value in base.explicit(reading).variables:
        factors.append([ONE, reading.K, *(reading.K**k for k in (2, 3, 4, 6)), num(2) ** reading.K])
    for c in map(var, sorted(claim.constants.intersection(claim.variables))):
        size = c if setting.knows(c, ">=") else make("abs", c)
        # It may have to grow towards an end of the range of c, as 1/(c - 2) does for c > 2.
        gaps = [
            c - end.value.term if side == POSITIVE else end.value.term - c
            for side in (POSITIVE, NEGATIVE)
            for end in reading.fixed.limits(c.value, side)
            if end.value.constant
        ]
        forms = [c, 1 / c, 1 + size, 1 + 1 / size, c**2, 1 / c**2, *(1 / gap for gap in gaps), num(2) ** size]
        forms += [c / gap for gap in gaps] + [1 / gap**2 for gap in gaps]
        forms += [(1 + size) ** 2, (size + 1 / size) ** 2, (1 + size) ** size, (c + 1 / c) ** (c + 1 / c)]
        factors.append([ONE, *(form for form in forms if _is_positive(reading, form))])
    powers = [ZERO]
    if uses(claim.statement, SOFT):
        powers = [*map(num, _LOG_POWERS)]
        if any(uses(hypothesis, SOFT) for hypothesis in claim.hypotheses):
            powers = [reading.K, *(k * reading.K for k in (2, 3))]
    logs = tuple(var(name) for name in reading.scalars if setting.knows(var(name), ">"))
    places = sorted(product(*(range(len(forms)) for forms in (*factors[:4], powers))), key=sum)
    for *chosen, power in places[:_MOST_SHAPES]:
        constant = times(forms[place] for forms, place in zip(factors, chosen, strict=False) if place)
        yield base._replace(
            constant=constant, power=powers[power], logs=() if powers[power] is ZERO else logs
        )


def _is_positive(reading: Reading, form: Term) -> bool:
    with suppress(Undecided):
        return all(Sequent(reading.fixed, fact).evident for fact in (*defined(form), rel(form, ">", 0)))
    return False


def _measured(reading: Reading, base: Choice, budget: Budget) -> list[tuple[Choice, float | None]]:
    """The shapes whose multiple seems bounded, each with the largest multiple that a sample needs."""
    found: list[tuple[float, Choice, float | None]] = []
    clouds: list[Samples] = []
    for shape in shapes(reading, base):
        claim = scaled(shape, reading.C).explicit(reading)
        if not can_sample(claim.statement) or claim.theories - {"integrals"}:
            return [(shape, None) for shape in islice(shapes(reading, base), 4)]
        spend(budget)
        clouds = clouds or clouds_of(base.explicit(reading))
        drift, most = measure(claim.statement, reading.C, clouds)
        if most <= 2**LEAST:
            return [(shape, None)]
        found.append((max(drift, DRIFT), shape, most))
        if sum(drift <= DRIFT for drift, _, _ in found) == 2:
            break
    return [(shape, most) for drift, shape, most in sorted(found, key=lambda row: row[0])[:2] if drift < MOST]


def _multiples(most: float | None) -> list[Any]:
    """The shortest number that may do, the largest within a factor 2 of it, and ever larger ones."""
    if most is None:
        return [fmpq(m) for m in (1, 2, 4, 8, 16, 64, 1000)]
    near = within(most)
    beyond = (m for slack in (4, 30) for m in within(most * slack)[:1])
    return list(dict.fromkeys([*near[:1], *near[-1:], *beyond]))


def with_constant(
    reading: Reading, budget: Budget, base: Choice = PLAIN, path: dict[str, Term] | None = None
) -> Judgement | None:
    """Each constant gets a short try. Then the best of those that were not refuted get long ones."""
    trials = _Trials(reading, path or {})
    if reading.C.value not in scaled(base, reading.C).explicit(reading).statement.free:
        return trials.attempt(base, budget)
    measured = _measured(reading, base, budget)
    choices = [scaled(shape, num(m)) for shape, most in measured for m in _multiples(most)]
    if not choices and uses(reading.claim.statement, UP_TO_CONSTANTS):  # a negative side needs a small one
        choices = [scaled(base, num(1, m)) for m in (1, 2, 4, 100)]
    # The loosest constant within the factor 2 has the best chance among those that are worth having.
    wanted = [scaled(shape, num(m)) for shape, most in measured[:1] if most for m in within(most)[-1:]]
    is_tight = budget.work < 3 * _QUICK_WORK  # then one long try is worth more than several short
    for place, choice in enumerate(choices):
        if found := trials.attempt(choice, limited(budget, _QUICK_WORK, 0.2)):
            for tighter in trials.undecided(c for c in wanted if c in choices[:place]):
                with suppress(OutOfBudget):
                    found = trials.attempt(tighter, limited(budget, 3 * _QUICK_WORK)) or found
            return found
        if len(trials.undecided(choices[: place + 1])) == (1 if is_tight else _QUICK_TRIES):
            break
    for shape, _ in measured[:1]:
        with suppress(OutOfBudget):
            if parts := term_by_term(reading, shape, limited(budget, np.inf)):
                return trials.concluded(*parts)
    for choice in trials.undecided([*wanted, *choices[1:], *choices])[:3]:
        if found := trials.attempt(choice, limited(budget, np.inf, 0.9 if is_tight else 0.7)):
            return found
    return None


class _Trials:
    def __init__(self, reading: Reading, path: dict[str, Term]) -> None:
        self.reading, self.path = reading, path
        self.decided: set[Choice] = set()

    def undecided(self, choices: Iterable[Choice]) -> list[Choice]:
        return [choice for choice in dict.fromkeys(choices) if choice not in self.decided]

    def attempt(self, choice: Choice, budget: Budget) -> Judgement | None:
        reading = self.reading
        explicit = routing.decide(choice.explicit(reading), budget).judgement
        if explicit is not None:
            self.decided.add(choice)
        if explicit is None or explicit.verdict != "proved":
            return None
        return self.concluded(choice, explicit)

    def concluded(self, choice: Choice, explicit: Judgement) -> Judgement | None:
        reading = self.reading
        cites = explicit, *reading.setting.lemmas
        return checked(
            Judgement("proved", reading.claim, self.path, None, "orders.constant", choice.evidence, cites)
        )
