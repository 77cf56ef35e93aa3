"""Refuting an order about unknown sequences, by making each constant or a power of its index."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice, product

from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.setting import Setting
from ...kernel.asymptotics.special import INDEX, specialised, symbols_of
from ...kernel.certificate import Judgement
from ...kernel.claim import Claim
from ...kernel.terms import HALF, ONE
from ..budget import Budget
from ..reducing import FAILURES, LEMMA_WORK, checked, limited, proof
from .paths import Paths

_SHAPES = (ONE, 1 / INDEX, INDEX, 1 / INDEX**HALF, 1 / INDEX**2)
_MOST_TRIED = 12


def by_special_sequences(claim: Claim, budget: Budget) -> Judgement | None:
    if not claim.theories <= {"asymptotics", "sequences"} or not (symbols := symbols_of(claim)):
        return None
    places = sorted(islice(product(range(len(_SHAPES)), repeat=len(symbols)), 1000), key=sum)
    for chosen in places[:_MOST_TRIED]:
        shapes = tuple(_SHAPES[place] for place in chosen)
        with suppress(*FAILURES):
            left, conditions = specialised(claim, shapes)
            if refuted := Paths(Reading(Setting(left)), budget).refutation(promising=True):
                cites = [
                    refuted,
                    *(proof(condition, limited(budget, LEMMA_WORK)) for condition in conditions),
                ]
                parts = "orders.special", shapes, tuple(filter(None, cites))
                if all(cites) and (
                    found := checked(Judgement("refuted", claim, refuted.point, None, *parts))
                ):
                    return found
    return None
