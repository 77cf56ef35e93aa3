"""Best-first search of the and-or graph of sequents and tactics.

The best tactic is the one that leaves the least difficulty; work already sunk into it counts against it.
A node is a goal, and its options are the tactics that it could use. Each call of `advance` follows the best
options down from a root, and does one piece of work at the bottom.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from ...kernel.certificate import EVIDENT, Step
from ...kernel.checker import replay_steps
from ...kernel.errors import Rejected, Undecided, Undefined
from ...kernel.rules import apply, completed
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import RELATIONS, Term
from ..tactics import fallbacks, first_tactics, looks_false, safe_tactic
from .goal import Attempt, Deferred, Goal, Plan, Tactic, combined
from .weights import WEIGHTS

FAILURES = (Rejected, Undecided, Undefined, RecursionError)
MAX_DEPTH = 60


class Node:
    def __init__(self, goal: Goal, history: tuple[str, ...], may_compute: bool) -> None:
        self.history = history  # the rules that first led here
        self.goal, sequent = goal, goal.sequent
        self.proof: Step | None = None
        self.options: list[Option] | None = None
        self.parents: list[tuple[Node, Option]] = []  # the tactics that wait for this goal
        self.lender: Node | None = None  # a like goal whose proof has been tried
        self.estimate, self.visits = 0.0, 0
        if sequent.evident:
            self.proof = EVIDENT
        elif looks_false(self.goal):
            self.estimate = math.inf
        elif sequent.goal.op in RELATIONS:
            self.estimate = goal.outlook if may_compute else goal.size
        else:
            self.estimate = WEIGHTS.compound_goal
        self.first_sight = self.estimate

    @property
    def shape(self) -> Fact | None:
        return self.goal.sequent.fact if self.goal.sequent.goal.op in RELATIONS else None

    @property
    def dead(self) -> bool:
        return self.estimate == math.inf


class Applied(NamedTuple):
    """A plan carried out: what it left, each part either open or applied to in turn."""

    plan: Plan
    parts: list[Node | Applied]

    def leaves(self) -> list[Node]:
        return [
            node for part in self.parts for node in (part.leaves() if isinstance(part, Applied) else [part])
        ]

    @property
    def proof(self) -> Step:
        return Step(self.plan.rule, self.plan.args, tuple(part.proof for part in self.parts if part.proof))


class Option:
    def __init__(self, tactic: Tactic | Deferred | Attempt) -> None:
        self.tactic = tactic
        self.estimate = tactic.estimate
        self.spent = 0.0
        self.done = 0.0  # the share of an attempt
        self.applied: Applied | None = None
        self.unbuilt: Iterator[Option] | None = None  # what is left of a deferred family

    @property
    def priority(self) -> float:
        return WEIGHTS.greed * math.log(self.estimate + 1) + math.log(1 + self.spent / WEIGHTS.patience)

    def promise(self, node: Node) -> float:
        """Tactics not yet thought of are no reason to think better of a goal than at first sight."""
        return (
            self.estimate
            if self.applied or isinstance(self.tactic, Attempt)
            else max(self.estimate, node.first_sight)
        )

    @property
    def rules(self) -> set[str]:
        return self.tactic.plan.rules if isinstance(self.tactic, Tactic) else {self.tactic.rule}

    @property
    def open(self) -> list[Node]:
        return [node for node in self.applied.leaves() if node.proof is None] if self.applied else []


class Graph:
    def __init__(self, typed: tuple[Term, ...], avoided: frozenset[str] = frozenset()) -> None:
        self.typed = typed
        self.avoided = avoided  # rules that a proof must do without
        self.plans: dict[Fact | None, Plan] = {}  # what proved a goal, to try first on its like
        self.proved: dict[Fact | None, Node] = {}
        self.handled = 0  # the nodes of the formulas worked on so far: a measure of time that repeats
        self.nodes: dict[tuple[object, Term], Node] = {}

    def _take_safe_tactic(self, node: Node) -> None:
        """Takes a safe tactic at once, so that a goal is judged by what it comes to."""
        if not node.proof and not node.dead:
            with suppress(*FAILURES):
                if safe := safe_tactic(node.goal):
                    node.options = [option := Option(safe), *map(Option, fallbacks(node.goal, safe))]
                    self._carry_out(node, option, node.history)
                    self._update(node, option)
                    node.estimate = node.first_sight = 0.0 if node.proof else option.estimate

    def node(self, sequent: Sequent, history: tuple[str, ...] = ()) -> Node:
        key = sequent.given, sequent.goal
        if key not in self.nodes:
            self.handled += sequent.goal.size
            self.nodes[key] = node = Node(Goal(sequent, self.typed), history, "boxes" not in self.avoided)
            self._take_safe_tactic(node)
        return self.nodes[key]

    def dismantle(self) -> None:
        """Nodes refer to each other, so otherwise their samples would wait for a full collection."""
        for node in self.nodes.values():
            vars(node.goal).clear()
            vars(node).clear()
        self.nodes.clear()
        self.proved.clear()

    def advance(self, node: Node, path: tuple[Node, ...] = ()) -> None:
        """Do one piece of work on an open node."""
        if self._borrow_proof(node):
            return
        if node.options is None:
            node.options = list(
                _options(first_tactics(node.goal, node.history[-1] if node.history else ""), node)
            )
            if plan := self.plans.get(node.shape):
                node.options.append(Option(Tactic(plan, 0, WEIGHTS.reused_plan)))
        else:
            option = min(node.options, key=lambda o: o.priority)
            option.spent += 1
            try:
                self._pursue(node, option, (*path, node))
            except FAILURES:
                option.estimate = math.inf
            node.options = [o for o in node.options if o.estimate < math.inf]
        node.visits += 1
        # However easy it looks, a goal that has resisted this long is not.
        best = max(
            min((o.promise(node) for o in node.options), default=math.inf),
            WEIGHTS.stuck * math.sqrt(node.visits),
        )
        node.estimate = 0.0 if node.proof else best

    def _borrow_proof(self, node: Node) -> bool:
        """A goal that comes up again, with the same hypotheses or more, mostly has the same proof."""
        twin = self.proved.get(node.shape)
        if twin is None or twin is node.lender or not twin.proof:
            return False
        node.lender = twin
        if set(twin.goal.context.facts) <= set(node.goal.context.facts):
            with suppress(*FAILURES):
                replay_steps([node.goal.sequent], (twin.proof,))
                self._prove(node, twin.proof)
        return bool(node.proof)

    def _pursue(self, node: Node, option: Option, path: tuple[Node, ...]) -> None:
        tactic = option.tactic
        if self.avoided and self.avoided & option.rules:
            option.estimate = math.inf
        elif isinstance(tactic, Deferred):
            assert node.options is not None
            if option.unbuilt is None:
                self.handled += node.shape.poly.term.size * len(node.goal.names) if node.shape else 0
                option.unbuilt = _options(tactic.tactics(), node)
            for new in option.unbuilt:
                node.options.append(new)
                if isinstance(new.tactic, Tactic) and new.estimate < WEIGHTS.good_enough * option.estimate:
                    break  # the rest of the family waits until this one disappoints
            else:
                option.estimate = math.inf
        elif isinstance(tactic, Attempt):
            found = next(tactic.slices, False)
            if isinstance(found, Step):
                self._prove(node, found)
            if found is False or node.proof:
                option.estimate = math.inf
            elif not isinstance(found, float):
                option.estimate *= WEIGHTS.attempt_waiting
            else:
                on_course = (found - option.done) * WEIGHTS.attempt_horizon > 1 - found
                option.done = found
                stalling = 1 + WEIGHTS.attempt_stalling / (1 + option.spent / WEIGHTS.attempt_settling)
                option.estimate *= WEIGHTS.attempt_on_course if on_course else stalling
        else:
            if option.applied is None:
                self._carry_out(node, option, (*node.history, tactic.plan.rule))
                if _repeats(option, node):
                    raise Rejected("another tactic has led to the same goals")
            elif (waiting := option.open) and not any(n.dead or n in path for n in waiting):
                self.advance(max(waiting, key=lambda n: n.estimate), path)
            self._update(node, option)
            if len(path) > MAX_DEPTH or any(n in path for n in option.open):
                option.estimate = math.inf

    def _update(self, node: Node, option: Option) -> None:
        assert option.applied and isinstance(option.tactic, Tactic)
        waiting = option.open
        option.estimate = option.tactic.penalty * combined(n.estimate for n in waiting)
        if not waiting and not node.proof:
            if node.shape and node.visits:
                self.plans[node.shape] = option.tactic.plan
            self._prove(node, option.applied.proof)

    def _prove(self, node: Node, proof: Step) -> None:
        """Many tactics leave the same goal, and each of them gains from its proof."""
        node.proof, node.estimate = proof, 0.0
        if node.shape:
            self.proved.setdefault(node.shape, node)
        for parent, option in node.parents:
            if option.estimate < math.inf:
                option.spent *= WEIGHTS.sunk_after_progress
                self._update(parent, option)

    def _carry_out(self, node: Node, option: Option, history: tuple[str, ...]) -> None:
        assert isinstance(option.tactic, Tactic)
        option.applied = self._applied(node.goal.sequent, option.tactic.plan, history)
        for child in option.open:
            child.parents.append((node, option))

    def _applied(self, sequent: Sequent, plan: Plan, history: tuple[str, ...]) -> Applied:
        plan = plan._replace(args=completed(plan.rule, sequent, plan.args))
        left = apply(plan.rule, sequent, plan.args)
        parts: list[Node | Applied] = []
        # Backwards, because the last is the likeliest to be false.
        for side, then in zip_longest(reversed(left), reversed(plan.then)):
            part = self._applied(side, then, history) if then else self.node(side, history)
            if isinstance(part, Node) and part.dead:
                raise Rejected("a false step")
            parts.insert(0, part)
        return Applied(plan, parts)


def _repeats(option: Option, node: Node) -> bool:
    assert isinstance(option.tactic, Tactic)
    left = set(option.open)
    for other in node.options or () if left else ():
        if other is not option and isinstance(other.tactic, Tactic) and set(other.open) == left:
            other.tactic = other.tactic._replace(penalty=min(other.tactic.penalty, option.tactic.penalty))
            return True
    return False


def _options(tactics: Iterable[Tactic | Deferred | Attempt], node: Node) -> Iterator[Option]:
    try:
        for tactic in tactics:
            if (
                isinstance(tactic, Tactic)
                and not any(tactic.plan.then)
                and tactic.plan.rule in WEIGHTS.repeats
            ):
                again = WEIGHTS.repeats[tactic.plan.rule] ** node.history.count(tactic.plan.rule)
                tactic = Tactic(tactic.plan, tactic.estimate * again, tactic.penalty * again)
            yield Option(tactic)
    except FAILURES:
        return
