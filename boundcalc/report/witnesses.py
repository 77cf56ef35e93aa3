"""A counterexample as a person would write it: T = 2, a_1 = 1, a_2 = 1/4."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..kernel.context import simplify
from ..kernel.instances.instance import ELEMENTS, SCALE, VALUES, WEIGHTS, Instance, parameter
from ..kernel.instances.opening import opened
from ..kernel.meaning.kinds import EVENTS, Kinds, name_of
from ..kernel.sorts import scalar_sort
from ..kernel.terms import ONE, Term, fresh, make, stem, substitute, var
from ..syntax import latex, plain
from .model import Line, Math, joined

if TYPE_CHECKING:
    from ..kernel.certificate import Judgement


class Entry(NamedTuple):
    name: Math
    value: Term  # for a random name, a tuple over the outcomes
    is_random: bool = False
    remark: str = ""


class Witness:
    def __init__(self, judgement: Judgement) -> None:
        self.kinds = Kinds(opened(judgement.claim))
        self.instance = Instance.read(judgement.evidence)
        self.lengths = self.kinds.integers.intersection(judgement.point)  # a[T] is no typical member
        whole_first = sorted(judgement.point, key=lambda name: name not in self.kinds.integers)
        self.entries = [Entry(_math(var(name)), judgement.point[name]) for name in whole_first]
        self.measures: list[Entry] = []  # the probabilities under each labelled expectation
        for (role, head), table in self.instance.tables.items():
            arity = head.value.count("#") if head.op == "symbol" else 0
            rows = [args for args in table if len(args) == arity] if head in self.kinds.nodes else []
            for args in sorted(rows, key=lambda args: [a.value if a.op == "num" else 0 for a in args]):
                self._add(role, head, args, table[args])
        for head, rule in self.instance.rules.items():
            self._add_rule(head, rule)

    def _add(self, role: str, head: Term, args: tuple[Term, ...], value: Term) -> None:
        node = (
            head
            if head.op == "var"
            else make("set" if role == ELEMENTS else "apply", head, *map(_bare, args))
        )
        if role == VALUES:
            self._add_value(node, value)
        elif role == ELEMENTS:
            self.entries.append(Entry(_math(node), value, remark=ELEMENTS))
        elif role == WEIGHTS and value.args != self.instance.weights:
            self.measures.append(Entry(_math(make("expect", var("X"), node)), value))
        elif role == SCALE and value is not ONE:
            v = fresh("v", self.kinds.variables)
            self.entries.append(Entry(_math(make("norm", v, node)), value * make("norm", v)))

    def _add_value(self, node: Term, value: Term, remark: str = "") -> None:
        is_random = name_of(node) in self.kinds.random and value.op == "tuple"
        if is_random and len(set(value.args)) == 1:
            is_random, value = False, value.args[0]
        self.entries.append(Entry(_math(node), value, is_random, remark))

    def _add_rule(self, head: Term, rule: Term) -> None:
        """The arguments are named as in the claim, where they are plain variables there."""
        written = next((n for n in self.kinds.nodes if n.op == "apply" and n.args[0] is head), None)
        if written is None:
            return
        names: list[Term] = []
        for arg in written.args[1:]:
            wish = arg.value if arg.op == "var" and arg.value not in self.lengths else "t"
            names.append(fresh(wish, self.lengths.union(name.value for name in names)))
        rule = simplify(rule) if rule.free and scalar_sort(rule) else rule
        rule = substitute(rule, {parameter(place).value: name for place, name in enumerate(names)})
        is_listed = any(
            subject == (VALUES, head) and table for subject, table in self.instance.tables.items()
        )
        self._add_value(make("apply", head, *names), rule, " elsewhere" if is_listed else " everywhere")

    def values(self) -> dict[str, Term]:
        """By name. A random name has a value for each outcome, in the order of "probabilities"."""
        found = {entry.name.plain: entry.value for entry in self.entries}
        if any(entry.is_random for entry in self.entries):
            found["probabilities"] = make("tuple", *self.instance.weights)
            found |= {f"probabilities in {entry.name.plain}": entry.value for entry in self.measures}
        return found

    def lines(self) -> list[Line]:
        """The fixed quantities, and then the joint distribution of the random ones."""
        entries = [
            entry._replace(value=_bare(entry.value, entry.remark == ELEMENTS)) for entry in self.entries
        ]
        fixed = [_equation(entry) for entry in entries if not entry.is_random]
        random = [entry for entry in entries if entry.is_random]
        lines: list[Line] = [joined(fixed)] if fixed else []
        if random:
            names: Line = ["(", joined(entry.name for entry in random), ")"] if random[1:] else random[0].name
            outcomes = zip(*(entry.value.args for entry in random), strict=True)
            values = joined((make("tuple", *row) if row[1:] else row[0] for row in outcomes), " or ")
            lines.append([names, " = ", values, " with probabilities ", joined(self.instance.weights)])
            lines += [["but ", joined(entry.value.args), " in ", entry.name] for entry in self.measures]
        if any(node.op in EVENTS for node in self.kinds.nodes):
            lines.append("where an event is 1 if it occurs, and 0 if not")
        return [*lines, "in dimension 1"] if self.kinds.vectors and self.instance.dimension == 1 else lines


def _bare(value: Term, is_set: bool = False) -> Term:
    """With a vector of one coordinate written as a number."""
    if value.op != "tuple":
        return value
    return value.args[0] if len(value.args) == 1 and not is_set else make("tuple", *map(_bare, value.args))


def _equation(entry: Entry) -> Line:
    name, value = entry.name, entry.value
    if entry.remark == ELEMENTS:
        texts, formulas = (", ".join(map(write, value.args)) for write in (plain, latex))
        return Math(f"{name.plain} = {{{texts}}}", rf"{name.latex} = \{{{formulas}\}}")
    return [Math(f"{name.plain} = {plain(value)}", f"{name.latex} = {latex(value)}"), entry.remark]


def _math(node: Term) -> Math:
    is_member = node.op == "apply" and node.args[0].value == f"{stem(node.args[0])}[#]"
    if is_member and plain(node.args[1]).isdigit():
        return Math(f"{stem(node.args[0])}_{plain(node.args[1])}", latex(node))
    return Math(plain(node), latex(node))
