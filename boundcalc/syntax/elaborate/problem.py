"""A statement with its hypotheses, definitions and given numbers, read together as one claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...kernel.claim import Claim, is_whole
from ...kernel.errors import InputError, Undecided, Undefined
from ...kernel.terms import FALSE, TRUE, Term, all_of, conjuncts, make, substitute, subterms, var
from ..limits import within_limits
from ..read.chains import Row, read_row
from ..read.cursor import Scope
from ..read.parser import Parser, require_formula, require_term
from ..values import is_sympy, read_any, read_name, read_value, suggestion
from ..write.plain import plain
from . import guards
from .conditions import Condition
from .expansion import Expander, Inherited, Resolver
from .lets import Lets, assignments, listed
from .names import twin_key

_LISTED_NAME = re.compile(r"(?:\{[^{}]*\}|\([^()]*\)|[^\s,])+")


@dataclass(frozen=True)
class Problem:
    """What was asked, both as the kernel needs it and as it was written.

    >>> problem = read_problem("x >= log(n)", where="n in N", let={"x": "c*n"}, given={"c": 2})
    >>> plain(problem.statement), plain(problem.claim.statement), problem.integers
    ('x >= log(n)', '2*n >= log(n)', frozenset({'n'}))
    """

    claim: Claim  # with definitions and given numbers put in
    statement: Term  # as written; a call of a defined function or a bound is a "call" node
    where: tuple[Term, ...] = ()  # the user's hypotheses as written, less those that became `integers`
    conditions: tuple[Condition, ...] = ()  # the user's and the bounds', after `let` and before `given`
    lets: tuple[tuple[Term, Term], ...] = ()  # each name or call, and its value as written
    given: dict[str, Term] = field(default_factory=dict)
    opaque: dict[str, str] = field(default_factory=dict)  # variables that name a quantity, and its text

    @property
    def term(self) -> Term:
        return self.claim.statement

    @property
    def integers(self) -> frozenset[str]:
        return self.claim.integers


def read_problem(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    resolve: Resolver | None = None,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
) -> Problem:
    """Read a relation and all that goes with it. `resolve` gives the bound that a dotted id stands for.

    >>> [plain(h) for h in read_problem("a*b > 0", where="a, b > 0").claim.hypotheses]
    ['a > 0 and b > 0']
    """
    kinds = {"random": random, "vectors": vectors, "constants": constants}
    return read_together([statement], require_formula, where, integers, let, given, resolve, **kinds)[0]


def read_expression(
    statement: Any,
    where: Any = None,
    integers: Any = None,
    let: Any = None,
    given: Any = None,
    resolve: Resolver | None = None,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
) -> Problem:
    """As `read_problem`, for an expression that has a value.

    >>> plain(read_expression("h(2)", let={"h(u)": "u*log(u)"}).term)
    '2*log(2)'
    """
    kinds = {"random": random, "vectors": vectors, "constants": constants}
    return read_together([statement], require_term, where, integers, let, given, resolve, **kinds)[0]


def read_together(
    statements: Sequence[Any],
    require: Callable[[Term], Term],
    where: Any,
    integers: Any,
    let: Any,
    given: Any,
    resolve: Resolver | None,
    more_to_come: bool = False,
    *,
    random: Any = None,
    vectors: Any = None,
    constants: Any = None,
) -> list[Problem]:
    """Several statements, or rows of a chain, that share their names and hypotheses.

    With `more_to_come`, a name in `integers` or `given` need not have occurred yet.
    """
    lets, hypotheses = assignments(let, "let"), listed(where)
    names, numbers = read_integers(integers), _read_given(given)
    doubtful: set[str] = set()
    while True:
        reading = _Reading(resolve, more_to_come, doubtful)
        reading.lets.read(lets)
        written: list[Term] = []
        for statement in statements:
            previous = written[-1] if written else TRUE
            written.append(TRUE if statement is TRUE else require(reading.statement(statement, previous)))
        for hypothesis in hypotheses:
            reading.hypothesis(hypothesis)
        for _, value in lets:
            reading.declared(value)
        try:
            kinds = {"random": random, "vectors": vectors, "constants": constants}
            declared: Any = {kind: frozenset(read_integers(listing)) for kind, listing in kinds.items()}
            problems = reading.problems(written, names, numbers)
            return [replace(problem, claim=replace(problem.claim, **declared)) for problem in problems]
        except InputError as error:
            # N(t - 1) has proved to be no product, so read again: a `let` may give it a name.
            unknown = {name for name, doubt in reading.scope.multiplied.items() if doubt is error}
            if not lets or unknown <= doubtful:
                raise
            doubtful |= unknown


def read_integers(integers: Any) -> list[str]:
    names: list[Any] = []
    for item in listed(integers):
        names += _LISTED_NAME.findall(item) if isinstance(item, str) else [item]
    return list(map(read_name, names))


def _read_given(given: Any) -> dict[str, Term]:
    numbers: dict[str, Term] = {}
    for key, value in assignments(given, "given"):
        name = read_name(key)
        try:
            term = read_value(value)
        except InputError as error:
            raise InputError(f"in the value of {name}: {error}") from None
        if term.free:
            raise InputError(f"{name} = {plain(term)} is not a number; use `let` to define it by a formula")
        if numbers.setdefault(name, term) is not term:
            raise InputError(f"{name} is given twice")
    return numbers


def _truth(formula: Term) -> bool | None:
    """Whether a formula that the given numbers have closed is true."""
    if formula.free:
        return None
    from ...kernel.ground import holds

    try:
        return holds(formula)
    except Undefined:
        return False
    except Undecided:
        return None


def _whole_variable(formula: Term) -> str | None:
    is_about_one = formula.op == "==" and formula.args[1].op == "var"
    return formula.args[1].value if is_about_one and formula is is_whole(formula.args[1]) else None


def _constraining(formula: Term) -> Term:
    """The formula without `n is an integer`, which `integers` says, and `x == x`, which says nothing."""
    if formula.op not in ("==", "and"):
        return formula
    return all_of([c for c in conjuncts(formula) if c.op != "==" or not (_is_idle(c) or _whole_variable(c))])


def _is_idle(equation: Term) -> bool:
    return equation.args[0].op == "var" and equation.args[0] is equation.args[1]


def _restated(condition: Condition, term: Term) -> Condition:
    return condition if term is condition.term else replace(condition, term=term)


class _Reading:
    def __init__(self, resolve: Resolver | None, more_to_come: bool, doubtful: set[str]) -> None:
        self.more_to_come = more_to_come
        self.scope = Scope()
        self.expander = Expander(resolve)
        self.lets = Lets(self.scope, self.expander, doubtful=doubtful)
        self.where: list[Condition] = []

    def statement(self, statement: Any, previous: Term) -> Term:
        if isinstance(statement, str):
            term, hypotheses = Parser(statement, self.scope).claim()
            self.where += map(Condition, hypotheses)
            return term
        if isinstance(statement, Row):
            return read_row(statement, previous, self.scope)
        if hasattr(statement, "definition"):
            self.expander.bounds["bound"] = statement.definition
            return var("bound")
        return self._read(statement)

    def hypothesis(self, hypothesis: Any) -> None:
        if isinstance(hypothesis, Condition):
            self.where.append(hypothesis)
        elif is_sympy(hypothesis) and read_any(hypothesis) is TRUE:
            return  # such as p > 0 for a symbol declared positive
        elif not isinstance(hypothesis, str):
            self.where.append(Condition(require_formula(self._read(hypothesis))))
        elif hypothesis.strip():
            self.where.append(Condition(require_formula(Parser(hypothesis, self.scope).hypothesis())))

    def _read(self, value: Any) -> Term:
        term = read_any(value, self.scope)
        if term in (TRUE, FALSE):
            raise InputError(
                f"sympy has already turned this relation into {term is TRUE}, which may be wrong;"
                " write it as text, or with evaluate=False"
            )
        self.scope.bare |= term.free
        self.declared(value)
        return term

    def declared(self, value: Any) -> None:
        if is_sympy(value):
            from ..write.symbolic import assumptions

            self.where += [
                Condition(fact, "user", "declared on the sympy symbol") for fact in assumptions(value)
            ]

    def problems(self, written: list[Term], integers: list[str], given: dict[str, Term]) -> list[Problem]:
        if not self.more_to_come:
            self.lets.refuse_unmatched()
        guards.refuse_bounds_on_constants(condition.term for condition in self.where)
        names = self._names(written)
        guards.refuse_twins(names | {*integers, *given})
        self.expander.spellings = {twin_key(name): name for name in names | {*integers, *given}}

        self.expander.given = frozenset(given)
        statements = list(map(self.expander.expand, written))
        asked = [*self.where, *(Condition(is_whole(var(name))) for name in integers)]
        hypotheses = [self.expander.expand(condition.term) for condition in asked]
        inherited = list({c.term: c for part in statements + hypotheses for c in part.inherited}.values())
        conditions = [_restated(c, h.term) for c, h in zip(asked, hypotheses, strict=True)]
        conditions += [_restated(c.stated, c.term) for c in inherited]

        used = [s.term for s in statements] + [h.term for h in hypotheses[: len(self.where)]]
        variables = frozenset().union(*(term.free for term in used + [c.term for c in inherited]))
        self._refuse_absent(integers, given, names | variables, written)
        constrained = {*given, *self.lets.opaque}.union(*(c.term.free for c in conditions))
        self._refuse_doubtful(written, variables, constrained, {*integers, *given})
        self._refuse_broken(inherited, integers, given)

        whole = {name for c in conditions for part in conjuncts(c.term) if (name := _whole_variable(part))}
        kept = {term: _restated(c, term) for c in conditions if (term := _constraining(c.term)) is not TRUE}
        domain = self._hypotheses(conditions, given), frozenset((whole & variables) - given.keys())
        where = tuple(dict.fromkeys(t for c in self.where if (t := _constraining(c.term)) is not TRUE))
        shared = where, tuple(kept.values()), tuple(self.lets.shown), given, self.lets.opaque
        return [
            Problem(Claim(within_limits(substitute(statement.term, given)), *domain), original, *shared)
            for statement, original in zip(statements, written, strict=True)
        ]

    def _names(self, written: list[Term]) -> set[str]:
        """Every name that the user wrote, other than indices and the parameters of functions."""
        terms = [*written, *(condition.term for condition in self.where), *self.expander.values.values()]
        names = {*self.expander.values, *self.lets.opaque}.union(*(term.free for term in terms))
        for parameters, body in self.expander.functions.values():
            names |= body.free - set(parameters)
        nodes = subterms(make("and", *terms), inside_binders=True)
        keywords = {node.args[0].value for node in nodes if node.op == "keyword"}
        return {name for name in names - keywords if "." not in name}

    def _refuse_absent(
        self, integers: list[str], given: dict[str, Term], names: set[str], written: list[Term]
    ) -> None:
        indices = {
            n.args[1].value
            for term in (written if integers else ())
            for n in subterms(term, inside_binders=True)
            if n.op == "sum"
        }
        for what, listing, known in (("integers", integers, names | indices), ("given", given, names)):
            for name in listing:
                if name not in known and not self.more_to_come:
                    raise InputError(f"`{what}` names {name}, which occurs nowhere{suggestion(name, names)}")
        for name in given:
            if self.expander.expand(var(name)).term is not var(name):
                raise InputError(f"{name} is both given and defined by `let`")

    def _refuse_doubtful(
        self, written: list[Term], variables: frozenset[str], constrained: set[str], listed_names: set[str]
    ) -> None:
        # A definition vouches for `h(1 - p)` unless it has a variable of its own, as a function would.
        outside = constrained.union(*(term.free for term in written))
        defined = {name for name, value in self.expander.values.items() if value.free <= outside}
        mentioned = self.scope.bare | listed_names | defined | (constrained - self.scope.multiplied.keys())
        names = variables | self.expander.values.keys()
        guards.refuse_doubtful_brackets(self.scope, names, mentioned)
        guards.refuse_split_names(self.scope, names)
        guards.refuse_joined_names(variables - constrained, names)

    def _refuse_broken(self, inherited: list[Inherited], integers: list[str], given: dict[str, Term]) -> None:
        for name in integers:
            if name in given and _truth(is_whole(given[name])) is False:
                raise InputError(f"{name} is an integer, but is given as {plain(given[name])}")
        for bound, stated, term in inherited:
            for part in conjuncts(term):
                if _truth(substitute(part, given)) is False:
                    values = ", ".join(f"{n} = {plain(v)}" for n, v in given.items() if n in part.free)
                    here = f"fails at {values}" if values else f"reads {plain(part)} here"
                    why = f" ({stated.origin}: {stated.reason})" if stated.reason else ""
                    raise InputError(f"{bound} needs {stated}, which {here}{why}")

    def _hypotheses(self, conditions: list[Condition], given: dict[str, Term]) -> tuple[Term, ...]:
        """With the given numbers put in, and without the parts that those numbers settle as true."""
        hypotheses = []
        for condition in conditions:
            parts = conjuncts(_constraining(within_limits(substitute(condition.term, given))))
            hypotheses.append(all_of([part for part in parts if not _truth(part)]))
        return tuple(dict.fromkeys(h for h in hypotheses if h is not TRUE))
