"""Which terms of a claim are random, and which are vectors."""

from __future__ import annotations

from collections.abc import Iterable

from ..claim import Claim
from ..errors import Undecided
from ..terms import BINDERS, INF, ZERO, Term, make, stem, subterms

MEASURES = ("expect", "variance", "prob")
EVENTS = ("occurs", "fails")
_TOTAL = (
    "var", "num", "symbol", "apply", "add", "mul", "neg", "abs", "min", "max", "exp", "sin", "cos",
    "norm", "inner", "expect", "tuple",
)  # fmt: skip
ALL_REALS = make("open", -INF), make("open", INF)


class Meaningless(Undecided):
    """A formula that has no meaning here, such as a vector plus a number. The message says why."""


def name_of(node: Term) -> str:
    """The name under which a variable, an application or a set is declared random, a vector or whole."""
    return str(node.value) if node.op == "var" else stem(node.args[0])


def is_opaque(node: Term) -> bool:
    return node.op in ("apply", "set") and name_of(node).startswith("`")


def label_of(node: Term) -> Term | None:
    """What tells an expectation, a norm or an inner product from the plain one."""
    place = 2 if node.op == "inner" else 1
    return node.args[place] if len(node.args) > place else None


def labels(nodes: Iterable[Term]) -> dict[Term, Term]:
    """Each label of these nodes, with a node that has it."""
    carriers = (node for node in nodes if node.op in (*MEASURES, "norm", "inner"))
    return {label: node for node in carriers if (label := label_of(node))}


def may_be_undefined(term: Term) -> bool:
    """False only if its form shows that it always has a value."""
    return not all(map(_is_total, subterms(term, inside_binders=True)))


def _is_total(node: Term) -> bool:
    if node.op in ("div", "pow") and node.args[1].op == "num":
        number = node.args[1].value
        return bool(number != 0 if node.op == "div" else number > 0 and number.q == 1)
    return node.op in _TOTAL


class Kinds:
    def __init__(self, claim: Claim) -> None:
        self.nodes = list(subterms(make("and", claim.statement, *claim.hypotheses), inside_binders=True))
        events = (node.args[0] for node in self.nodes if node.op in EVENTS)
        self.random = claim.random | {name_of(event) for event in events if event.op in ("var", "apply")}
        self.vectors, self.integers = claim.vectors, claim.integers
        self.variables = {node.value for node in self.nodes if node.op == "var"}
        self._is_random: dict[Term, bool] = {}
        self._is_vector: dict[Term, bool] = {}

    def is_whole(self, node: Term) -> bool:
        """For a variable or an application. A name that both share is declared whole for the variable."""
        name = name_of(node)
        return name in self.integers and (node.op == "var" or name not in self.variables)

    def is_random(self, node: Term) -> bool:
        """Whether it depends on the outcome. E[X] does not, but a labelled expectation of X may."""
        if node not in self._is_random:
            if node.op in MEASURES and label_of(node) is None:
                answer = False
            elif node.op in ("var", "apply", "set") and name_of(node) in self.random:
                answer = True
            else:
                answer = any(map(self.is_random, node.args))
            self._is_random[node] = answer
        return self._is_random[node]

    def is_vector(self, node: Term) -> bool:
        """Judged by its form. Whether the parts suit that form is for `check` to say."""
        if node not in self._is_vector:
            if node.op in ("var", "apply"):
                answer = name_of(node) in self.vectors
            else:
                answer = any(map(self.is_vector, _linear_in(node)))
            self._is_vector[node] = answer
        return self._is_vector[node]

    def check(self, formula: Term) -> None:
        """Raises `Meaningless` unless vectors stand exactly where they can. The number 0 may be one."""
        for node in subterms(formula, inside_binders=True):
            if node.op in BINDERS and node.args[1].value in self.random:
                raise Meaningless(f"{node.args[1].value} is an index, so it cannot be random")
            if node.op in BINDERS and node.args[1].value in self.vectors and not _is_over_all(node):
                raise Meaningless("a vector can run only over all vectors")
            if node.op in EVENTS and node.args[0].op not in ("var", "apply"):
                raise Meaningless("an event must be a name")
            if node.op in BINDERS and node.args[1].value in self.vectors:
                continue
            if node.op not in ("apply", "set", "member"):
                self._check_vectors(node)

    def _check_vectors(self, node: Term) -> None:
        found = [arg for arg in node.args if self.is_vector(arg)]
        wanted: tuple[Term, ...] = ()
        if node.op in ("norm", "inner"):
            wanted = node.args[: 2 if node.op == "inner" else 1]
        elif found and node.op in ("==", "!="):
            wanted = node.args
        elif self.is_vector(node):
            wanted = tuple(found[:1]) if node.op == "mul" else _linear_in(node)
        if not all(arg is ZERO or self.is_vector(arg) for arg in wanted):
            raise Meaningless("a number stands where a vector must")
        label = label_of(node) if node.op in (*MEASURES, "norm", "inner") else None
        allowed = sum(map(self.is_vector, wanted)) + (label is not None and self.is_vector(label))
        if len(found) != allowed:
            raise Meaningless("a vector stands where a number must")


def _is_over_all(binder: Term) -> bool:
    return binder.op == "forall" and binder.args[2:] == ALL_REALS


def _linear_in(node: Term) -> tuple[Term, ...]:
    """The arguments that make this node a vector if they are one."""
    if node.op in ("add", "mul", "neg"):
        return node.args
    if node.op in ("div", "sum", "expect"):
        return node.args[:1]
    return node.args[1:] if node.op == "piecewise" else ()
