"""A finite instance, and its form as evidence in a certificate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import require
from ..terms import ONE, Term, make, num, var

# What a table holds: the values of a name; the elements of a set; the probabilities of the outcomes
# under a labelled expectation; or a labelled norm as a multiple of the Euclidean one.
VALUES, ELEMENTS, WEIGHTS, SCALE = "values", "elements", "weights", "scale"

MAX_SIZE = 1000  # of the dimension and of the horizon


class Subject(NamedTuple):
    role: str
    head: Term  # a variable, or the symbol of a function, a set or a label


@dataclass(frozen=True)
class Instance:
    """A vector is a `tuple` of coordinates, and the value of a random name is a `tuple` over the outcomes.

    `tables` gives values at particular arguments. At all others a function follows its entry in `rules`,
    a term in the parameters `_1`, `_2`, ..., and without one it is 0. A long range is written out as far
    as `horizon`, and must follow the rules from there on.
    """

    weights: tuple[Term, ...] = (ONE,)
    dimension: int = 1
    horizon: int = 0
    tables: dict[Subject, dict[tuple[Term, ...], Term]] = field(default_factory=dict)
    rules: dict[Term, Term] = field(default_factory=dict)

    def evidence(self) -> tuple[Term, ...]:
        rows = [
            make("tuple", var(subject.role), subject.head, make("tuple", *args), value)
            for subject, table in self.tables.items()
            for args, value in table.items()
        ]
        rules = [make("tuple", head, rule) for head, rule in self.rules.items()]
        sizes = num(self.dimension), num(self.horizon)
        return make("tuple", *self.weights), *sizes, make("tuple", *rows), make("tuple", *rules)

    @staticmethod
    def read(evidence: Sequence[Term]) -> Instance:
        weights, dimension, horizon, rows, rules = evidence
        for size, least in ((dimension, 1), (horizon, 0)):
            require(
                size.op == "num" and size.value.q == 1 and least <= size.value <= MAX_SIZE, "a size is wrong"
            )
        tables: dict[Subject, dict[tuple[Term, ...], Term]] = {}
        for role, head, args, value in (row.args for row in rows.args):
            table = tables.setdefault(Subject(role.value, head), {})
            require(args.args not in table, "a value is given twice")
            table[args.args] = value
        ruled = {row.args[0]: row.args[1] for row in rules.args}
        return Instance(weights.args, int(dimension.value), int(horizon.value), tables, ruled)


def parameter(place: int) -> Term:
    """How a rule names the argument at this place, counted from 0."""
    return var(f"_{place + 1}")
