"""From the terms of a problem to its claims: definitions are put in, and the whole is checked."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...kernel.claim import Claim, is_whole
from ...kernel.errors import InputError, Undecided, Undefined
from ...kernel.terms import BINDERS, TRUE, Term, all_of, conjuncts, make, rel, stem, substitute, subterms, var
from ..limits import within_limits
from ..values import suggestion
from ..write.plain import plain
from . import guards
from .arrays import is_listed, key_of
from .conditions import Condition
from .expansion import Expanded, Expander, Inherited, Resolver
from .kinds import random_in, vectors_in
from .names import indices, twin_key
from .quantities import Unnamed, check_named, nameable, named
from .reading import as_sequences, stem_of
from .sets import UNNAMED
from .statements import nests, over_ranges
from .texts import Texts

_TO_EXPAND = BINDERS | {"call"}
_EXTREMA = ("maximum", "minimum", "supremum", "infimum")
_LABELLED = {"expect": 1, "variance": 1, "prob": 1, "norm": 1, "inner": 2}  # the arguments before a label


@dataclass(frozen=True)
class Problem:
    """What was asked, both as the kernel needs it and as it was written.

    >>> from boundcalc.syntax import read_problem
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

    @property
    def sequences(self) -> list[str]:
        """The stems of what was taken to be a sequence."""
        return sorted(
            {
                stem(node.args[0])
                for node in self._applications
                if "[#" in node.args[0].value and node.args[0].value[0] != "`"
            }
        )

    @property
    def opaque_terms(self) -> list[Term]:
        """What was not understood, so that the claim knows nothing of it but its hypotheses."""
        labels = {
            node.args[-1]
            for node in self._nodes
            if node.op in _LABELLED and len(node.args) > _LABELLED[node.op]
        }
        return [
            node for node in self._applications if node.args[0].value.startswith("`") and node not in labels
        ]

    @property
    def _nodes(self) -> list[Term]:
        return list(subterms(make("and", self.claim.statement, *self.claim.hypotheses), inside_binders=True))

    @property
    def _applications(self) -> list[Term]:
        return [node for node in self._nodes if node.op == "apply"]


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


def _inhabited(terms: list[Term]) -> list[Condition]:
    r"""Whoever writes `\max_i a_i`, with no set or an opaque one, means that it is not empty."""
    nodes = subterms(make("and", *terms), inside_binders=True)
    sets = (n.args[2] for n in nodes if n.op in _EXTREMA and n.args[2].op == "set")
    unnamed = dict.fromkeys(one for one in sets if one.args[0].value.startswith((UNNAMED, "`")))
    return [
        Condition(rel(make("size", one), ">=", 1), "added", "for an extremum to have a value")
        for one in unnamed
    ]


def _restated(condition: Condition, term: Term) -> Condition:
    return condition if term is condition.term else replace(condition, term=term)


def assemble(texts: Texts, resolve: Resolver | None, more_to_come: bool) -> list[Problem]:
    """A quantity that `let` names becomes a variable, if that leaves scalar claims."""
    quantities = nameable(texts, more_to_come) if texts.values and not texts.is_scalar else {}
    if quantities:
        try:
            return _Assembly(named(texts, quantities), texts, quantities, resolve, more_to_come).problems()
        except Unnamed:
            pass
    return _Assembly(texts, texts, quantities, resolve, more_to_come).problems()


class _Assembly:
    def __init__(
        self,
        texts: Texts,
        original: Texts,
        quantities: dict[str, Term],
        resolve: Resolver | None,
        more_to_come: bool,
    ) -> None:
        self.texts, self.original, self.quantities, self.more_to_come = (
            texts,
            original,
            quantities,
            more_to_come,
        )
        self.is_named = texts is not original
        self.opaque = {name: str(texts.given_as[name]) for name in quantities} if self.is_named else {}
        self.evidence, self.notation = texts.scope.evidence, texts.scope.notation
        self.expander = Expander(resolve, texts.values, texts.functions, texts.bounds, texts.sequences)
        self.integers, self.given = texts.declared.integers, dict(texts.declared.given)
        self.where = list(texts.where)
        for name in list(self.given):  # a_1 = 0 is a hypothesis where a is a sequence
            if ("_" in name and stem_of(name) in self.notation.sequences) or (
                name in quantities and not self.is_named
            ):
                self.where.append(
                    Condition(
                        rel(as_sequences(var(name), self.notation.sequences), "==", self.given.pop(name))
                    )
                )

    def problems(self) -> list[Problem]:
        texts, given = self.texts, self.given
        own = [condition for conditions in texts.own for condition in conditions]
        guards.refuse_bounds_on_constants(condition.term for condition in (*own, *self.where))
        names = self._names([*texts.written, *(condition.term for condition in own)])
        guards.refuse_twins(names | {*self.integers, *given})
        self.expander.spellings = {twin_key(name): name for name in names | {*self.integers, *given}}
        self.expander.given = frozenset(given)
        is_final = not texts.lets and not texts.bounds and texts.operators.isdisjoint(_TO_EXPAND)
        expand = (
            Expanded
            if is_final and not any("." in name for term in texts.terms for name in term.free)
            else self.expander.expand
        )

        statements = list(map(expand, texts.written))
        whole = [Condition(is_whole(var(name))) for name in self.integers if not self._is_sequence(name)]
        hypotheses = [expand(condition.term) for condition in (*own, *self.where)]
        inherited = list({c.term: c for part in statements + hypotheses for c in part.inherited}.values())
        shared = [_restated(c, expand(c.term).term) for c in (*self.where, *whole)]
        shared += [_restated(c.stated, c.term) for c in inherited]
        used = [part.term for part in statements + hypotheses]
        if self.is_named:
            check_named(used, self.quantities, self.original)

        variables = frozenset().union(*(term.free for term in used + [c.term for c in inherited]))
        self._refuse_absent(names | variables, used)
        constrained = {*given, *self.opaque}.union(
            *(c.term.free for c in shared), *(h.term.free for h in hypotheses)
        )
        self._refuse_doubtful(variables, constrained, used, [h.term for h in hypotheses])
        self._refuse_broken(inherited)
        terms = [statement.term for statement in statements]
        if self.evidence.ranges or not texts.is_scalar:
            shared = self._over_ranges([*shared, *_inhabited(used)], terms)
        kinds = () if texts.is_scalar else self._kinds(terms, [h.term for h in hypotheses])
        common = self._domain(shared, self.where, variables)
        problems = []
        for term, written, beside in zip(terms, texts.written, texts.own, strict=True):
            extra = [_restated(c, expand(c.term).term) for c in beside]
            extra = self._over_ranges(extra, [term]) if extra and not texts.is_scalar else extra
            domain = self._domain([*extra, *shared], [*beside, *self.where], variables) if beside else common
            claim = Claim(within_limits(substitute(term, given)), *domain[0], *kinds)
            if "norm" in texts.operators:
                guards.refuse_false_norms(claim)
            if self.notation.sequences and len(terms) == 1:
                guards.refuse_loose_indices(claim)
            problems.append(Problem(claim, written, *domain[1], tuple(texts.shown), given, self.opaque))
        return problems

    def _is_sequence(self, name: str) -> bool:
        return name in self.notation.sequences or ("_" in name and stem_of(name) in self.notation.sequences)

    def _domain(
        self, conditions: list[Condition], where: list[Condition], variables: frozenset[str]
    ) -> tuple[tuple[tuple[Term, ...], frozenset[str]], tuple[tuple[Term, ...], tuple[Condition, ...]]]:
        """The hypotheses and integers of the claim, and the hypotheses as the problem shows them."""
        whole = {name for c in conditions for part in conjuncts(c.term) if (name := _whole_variable(part))}
        stems = {stem_of(name) or name for name in self.integers if self._is_sequence(name)}
        kept = {term: _restated(c, term) for c in conditions if (term := _constraining(c.term)) is not TRUE}
        integers = frozenset(((whole & variables) - self.given.keys()) | stems)
        shown = tuple(dict.fromkeys(term for c in where if (term := _constraining(c.term)) is not TRUE))
        return (self._hypotheses(conditions), integers), (shown, tuple(kept.values()))

    def _over_ranges(self, conditions: list[Condition], statements: list[Term]) -> list[Condition]:
        """A hypothesis on an index that a statement binds, or that only hypotheses bind, has its range."""
        for written in (*self.texts.written, *(condition.term for condition in self.where)):
            guards.refuse_bound_and_free(written)
        for statement in statements:
            guards.refuse_equations_in_an_index(statement, [c.term for c in conditions])
        free = frozenset().union(*(statement.free for statement in statements))
        summed = {
            index: [n for n in own if n[-1].op != "forall"]
            for index, own in nests([c.term for c in conditions]).items()
        }
        ranges = {index: own for index, own in summed.items() if own and index not in free} | nests(
            statements
        )
        ranges = {index: own for index, own in ranges.items() if index not in self.given}
        return [_restated(c, over_ranges(c.term, ranges, free)) for c in conditions]

    def _kinds(self, statements: list[Term], hypotheses: list[Term]) -> tuple[frozenset[str], ...]:
        """The random names, the vectors and the constants."""
        if self.is_named:
            return ()
        declared, scope = self.texts.declared, self.texts.scope
        formulas = [*statements, *hypotheses]
        present = {
            key for f in formulas for node in subterms(f, inside_binders=True) if (key := key_of(node))
        }
        known = present.union(*self.evidence.inside.values())
        for what in ("random", "vectors", "constants"):
            for name in getattr(declared, what) if not self.more_to_come else ():
                if not any(is_listed(key, {name, stem_of(name) or name}) for key in known):
                    raise InputError(
                        f"`{what}` names {name}, which occurs nowhere{suggestion(name, present)}"
                    )
        arrays = self.notation.vectors | {key for key, kind in scope.kinds.items() if kind == "vector"}
        vectors = vectors_in(formulas, arrays, bool(declared.vectors))
        random = random_in(
            statements, hypotheses, self.notation.random, bool(declared.random), self.evidence.inside
        )
        for name in sorted(present - random):
            if "_" in name and name[0] != "`" and (inside := indices(name) & random):
                raise InputError(
                    f"ambiguous: {name} has the random subscript {min(inside)}; list that in `random`"
                )
        fixed = {*declared.constants, *self.evidence.constants}
        constants = frozenset(key for key in present if is_listed(key, fixed))
        return random.difference(self.given), vectors, constants.difference(self.given)

    def _names(self, written: list[Term]) -> set[str]:
        """Every name that the user wrote, other than indices and the parameters of functions."""
        found = [*written, *(condition.term for condition in self.where), *self.expander.values.values()]
        names = {*self.expander.values, *self.opaque}.union(*(term.free for term in found))
        for parameters, body in self.expander.functions.values():
            names |= body.free - set(parameters)
        nodes = (
            subterms(make("and", *found), inside_binders=True) if "keyword" in self.texts.operators else ()
        )
        keywords = {node.args[0].value for node in nodes if node.op == "keyword"}
        return {name for name in names - keywords if "." not in name}

    def _refuse_absent(self, names: set[str], used: list[Term]) -> None:
        inside = frozenset().union(*(value.free for value in self.quantities.values()))
        nodes = (n for term in (used if self.integers else ()) for n in subterms(term, inside_binders=True))
        bound = {n.args[1].value for n in nodes if n.op in BINDERS} | self.evidence.ranges.keys()
        for what, listing, known in (
            ("integers", self.integers, names | bound),
            ("given", self.given, names),
        ):
            for name in listing:
                if name not in known | inside and not self._is_sequence(name) and not self.more_to_come:
                    raise InputError(f"`{what}` names {name}, which occurs nowhere{suggestion(name, names)}")
        for name in self.given:
            if self.expander.expand(var(name)).term is not var(name):
                raise InputError(f"{name} is both given and defined by `let`")

    def _refuse_doubtful(
        self, variables: frozenset[str], constrained: set[str], used: list[Term], hypotheses: list[Term]
    ) -> None:
        evidence, declared = self.evidence, self.texts.declared
        # A definition vouches for `h(1 - p)` unless it has a variable of its own, as a function would.
        outside = constrained.union(*(term.free for term in self.texts.written), evidence.ranges)
        defined = {name for name, value in self.expander.values.items() if value.free <= outside}
        listed = {*self.integers, *self.given, *declared.random, *declared.vectors, *declared.constants}
        mentioned = evidence.bare | listed | defined | (constrained - evidence.multiplied.keys())
        mentioned |= {f"{name}_" for name in listed} | {f"{name}_" for name in self.texts.scope.formulas}
        names = variables | self.expander.values.keys()
        guards.refuse_two_looks(evidence, self.texts.stated)
        quantities = {
            stem(n)
            for value in self.quantities.values()
            for n in subterms(value, inside_binders=True)
            if n.op == "symbol"
        }
        guards.refuse_unsettled(
            evidence, used, hypotheses, quantities | {*declared.random, *declared.vectors}
        )
        guards.refuse_fixed_dimensions(evidence, names | self.given.keys())
        guards.refuse_doubtful_brackets(evidence, names, mentioned)
        guards.refuse_split_names(self.texts.typeset, names)
        guards.refuse_joined_names(variables - constrained - listed, names)

    def _refuse_broken(self, inherited: list[Inherited]) -> None:
        integers, given = self.integers, self.given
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

    def _hypotheses(self, conditions: list[Condition]) -> tuple[Term, ...]:
        """With the given numbers put in, and without the parts that those numbers settle as true."""
        hypotheses = []
        for condition in conditions:
            parts = conjuncts(_constraining(within_limits(substitute(condition.term, self.given))))
            hypotheses.append(all_of([part for part in parts if not _truth(part)]))
        return tuple(dict.fromkeys(h for h in hypotheses if h is not TRUE))
