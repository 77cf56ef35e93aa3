"""All the texts of a problem, read in the light of each other until their notation settles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from ...kernel.errors import InputError
from ...kernel.operators import OPERATORS
from ...kernel.terms import (
    BINDERS,
    FALSE,
    TRUE,
    Term,
    conjuncts,
    make,
    rel,
    substitute,
    subterms,
    var,
)
from ..limits import within_limits
from ..read.parser import parse
from ..read.tree import Node
from ..values import is_sympy, read_any
from . import guards
from .arrays import key_of
from .conditions import Condition, Definition
from .flattening import can_differ, index_key
from .formulas import require_formula, require_term
from .lets import Let, dependents, general_members
from .reading import MAX_PASSES, READERS, as_sequences, extent, learn, meaning, stem_of
from .scope import Notation, NotUnderstood, Scope
from .signatures import family_of
from .statements import statement_of
from .symbols import symbol_of

_BEYOND_SCALAR = frozenset(op for op, row in OPERATORS.items() if row.theory not in ("scalar", "proofs"))
_MOST_COMPARED = 200  # members, pair by pair; to take more for sequences is never wrong


class Declared(NamedTuple):
    given: dict[str, Term]
    coinciding: bool
    integers: list[str]
    random: list[str]
    vectors: list[str]
    constants: list[str]
    sequences: list[str]


@dataclass
class Texts:
    """The terms as they were written, with no definition put in."""

    scope: Scope
    declared: Declared
    lets: list[Let]
    written: list[Term] = field(default_factory=list)
    own: list[list[Condition]] = field(default_factory=list)  # those written beside each statement
    where: list[Condition] = field(default_factory=list)
    values: dict[str, Term] = field(default_factory=dict)
    functions: dict[str, tuple[tuple[str, ...], Term]] = field(default_factory=dict)
    bounds: dict[str, Definition] = field(default_factory=dict)
    sequences: dict[str, list[str]] = field(default_factory=dict)  # the general members among `values`
    shown: list[tuple[Term, Term]] = field(default_factory=list)
    stated: set[str] = field(default_factory=set)  # the sources of the statements
    typeset: set[str] = field(default_factory=set)  # the sources that are LaTeX
    operators: set[str] = field(default_factory=set)  # all that the terms use
    is_scalar: bool = True

    @property
    def given_as(self) -> dict[str, Any]:
        return {one.name: one.given_as for one in self.lets}

    @property
    def terms(self) -> list[Term]:
        conditions = [condition.term for group in (*self.own, self.where) for condition in group]
        return [
            *self.written,
            *conditions,
            *self.values.values(),
            *(body for _, body in self.functions.values()),
        ]


def read_texts(
    statements: Sequence[Any],
    require: Callable[[Term], Term],
    where: list[Any],
    lets: list[Let],
    declared: Declared,
) -> Texts:
    trees = [parse(one) if isinstance(one, str) else one for one in statements]
    hypotheses = [
        parse(one) if isinstance(one, str) else one
        for one in where
        if not isinstance(one, str) or one.strip()
    ]
    notation = Notation(
        vectors={stem_of(name) or name for name in declared.vectors if not name[-1].isdigit()}
        | set(declared.vectors),
        random={stem_of(name) or name for name in declared.random if not name[-1].isdigit()}
        | set(declared.random),
        integers=set(declared.integers),
        sequences=set(declared.sequences),
    )
    bound: set[str] = set()
    for _ in range(MAX_PASSES):
        known = extent(notation)
        texts = _begin(notation, lets, declared, bound)
        for one in lets:
            _define(one, texts)
        for tree in trees:
            _state(tree, require, texts)
        for hypothesis in hypotheses:
            _assume(hypothesis, texts)
        bound |= _learn(texts)
        if extent(notation) == known and (not lets or general_members(lets, bound) == texts.sequences):
            break
    return texts


def _begin(notation: Notation, lets: list[Let], declared: Declared, bound: set[str]) -> Texts:
    sequences = general_members(lets, bound) if lets else {}
    scope = Scope(
        READERS,
        notation=notation,
        defined={*declared.given, *(one.name for one in lets)},
        functions={one.name for one in lets if one.parameters or one.is_bound},
        formulas=set(filter(None, map(stem_of, sequences))),
        forgiven=(NotUnderstood,) if lets else (),
        has_arrays=bool(notation.vectors or notation.matrices),
    )
    return Texts(scope, declared, lets, sequences=sequences)


def _term(value: Any, texts: Texts) -> Term:
    """From a surface tree, or from anything else that a user may hand over."""
    scope = texts.scope
    if isinstance(value, Node):
        _note_source(value, texts)
        return meaning(value, scope)
    term = read_any(value)
    scope.evidence.bare |= term.free
    for name in term.free:
        if "_" in name and (stem := stem_of(name)):
            scope.evidence.members[stem] |= as_sequences(var(name), {stem}).free
    for node in subterms(term, inside_binders=True):
        if node.op in BINDERS:
            scope.evidence.ranges[node.args[1].value].add((node.args[2], node.args[3]))
    return as_sequences(term, scope.notation.sequences)


def _note_source(tree: Node, texts: Texts) -> None:
    if tree.source.latex:
        texts.typeset.add(tree.source.text)


def _relation(value: Any, texts: Texts) -> Term:
    term = _term(value, texts)
    if term in (TRUE, FALSE):
        raise InputError(
            f"sympy has already turned this relation into {term is TRUE}, which may be wrong;"
            " write it as text, or with evaluate=False"
        )
    _note_assumptions(value, texts)
    return term


def _note_assumptions(value: Any, texts: Texts) -> None:
    if is_sympy(value):
        from ..write.from_symbolic import assumptions

        facts = (as_sequences(fact, texts.scope.notation.sequences) for fact in assumptions(value))
        texts.where += [Condition(fact, "user", "declared on the sympy symbol") for fact in facts]


def _define(one: Let, texts: Texts) -> None:
    name, parameters = one.name, one.parameters
    if one.is_bound:
        texts.bounds[name] = one.value.definition
        texts.shown.append((var(name), one.value.definition.term))
        return
    term = require_term(_term(one.value, texts))
    _note_assumptions(one.given_as, texts)
    if parameters:
        texts.functions[name] = parameters, term
    elif "_" in name and stem_of(name) in texts.scope.notation.sequences:  # a_1 = 0 speaks of one member
        texts.where.append(
            Condition(rel(as_sequences(var(name), texts.scope.notation.sequences), "==", term))
        )
        return
    else:
        texts.values[name] = term
    texts.shown.append((make("call", *map(var, (name, *parameters))) if parameters else var(name), term))


def _state(statement: Any, require: Callable[[Term], Term], texts: Texts) -> None:
    own: list[Term] = []
    if statement is TRUE:
        term = TRUE
    elif isinstance(tree := getattr(statement, "stated", statement), Node):
        _note_source(tree, texts)
        texts.stated.add(tree.source.text)
        term, own = statement_of(tree, texts.scope)
        term = require(term)
    elif hasattr(statement, "definition"):
        texts.bounds["bound"] = statement.definition
        term = require(var("bound"))
    else:
        term = require(_relation(statement, texts))
    texts.written.append(term)
    texts.own.append([Condition(within_limits(hypothesis)) for hypothesis in own])


def _assume(hypothesis: Any, texts: Texts) -> None:
    if isinstance(hypothesis, Condition):
        term = _term(hypothesis.term, texts) if texts.scope.notation.sequences else hypothesis.term
        texts.where.append(Condition(term, hypothesis.origin, hypothesis.reason))
    elif isinstance(hypothesis, Node):
        texts.where.append(Condition(require_formula(_term(hypothesis, texts))))
    elif not (is_sympy(hypothesis) and read_any(hypothesis) is TRUE):  # such as p > 0 for a positive symbol
        texts.where.append(Condition(require_formula(_relation(hypothesis, texts))))


def _learn(texts: Texts) -> set[str]:
    """Add to the notation, and return the names that some sum or the like binds."""
    scope, declared, terms = texts.scope, texts.declared, texts.terms
    evidence, notation = scope.evidence, scope.notation
    bound = set(evidence.ranges)
    varying = bound.union(*(one.parameters for one in texts.lets))
    for general, indices in texts.sequences.items():
        if any(
            name != general and "_" in name and stem_of(name) == stem_of(general)
            for term in terms
            for name in term.free - texts.values[general].free
        ):
            varying.update(indices)
    if varying and texts.lets:
        varying |= dependents(texts.lets, varying) - texts.sequences.keys()
    notation.sequences |= _coinciding(texts)
    learn(scope, terms, varying)
    notation.sequences.update(stem for stem, inside in evidence.members.items() if inside & notation.random)
    if texts.lets and evidence.multiplied:  # N(t - 1) has proved to be no product, and `let` may name it
        hypotheses = frozenset().union(*(c.term.free for c in texts.where)) - evidence.multiplied.keys()
        named = set().union(*(one.symbols for one in texts.lets))
        mentioned = evidence.bare | scope.defined | hypotheses | set(declared.integers)
        symbols = (symbol_of(parse(name)) for name in guards.unmentioned(evidence, mentioned) if name)
        families = {
            family_of(symbol, scope)
            for symbol in symbols
            if symbol and not named.isdisjoint((symbol.letter, symbol.letter.split("_")[0]))
        }
        notation.functions |= families
    kinds = notation.random or notation.vectors or notation.matrices or declared.constants
    texts.operators = {node.op for node in subterms(make("and", *terms), inside_binders=True)}
    texts.is_scalar = not kinds and texts.operators.isdisjoint(_BEYOND_SCALAR)
    return bound


def _coinciding(texts: Texts) -> set[str]:
    """The stems of members that are one and the same, as `a_s` and `a_t` are where s = t."""
    members = texts.scope.evidence.members
    if not any(members.values()):
        return set()
    return (
        _made_equal(texts)
        | _reordered(texts)
        | (_may_coincide(texts) if texts.declared.coinciding else set())
    )


def _reordered(texts: Texts) -> set[str]:
    """`a_(t+1)` beside `a_(1+t)`."""
    names = {name for term in texts.terms for name in term.free if "_" in name}
    if not any("(" in name for name in names):
        return set()
    members = [as_sequences(var(name), {own}) for name in names if (own := stem_of(name))]
    keys = Counter((key_of(member), tuple(map(index_key, member.args[1:]))) for member in members)
    return {key for (key, _), count in keys.items() if key and count > 1}


def _may_coincide(texts: Texts) -> set[str]:
    """`a_t` beside `a_1`, where t is a variable of the problem and so may be 1."""
    variables = frozenset().union(*(term.free for term in texts.terms))
    stems = {stem for stem, inside in texts.scope.evidence.members.items() if inside & variables}
    stems -= {stem_of(name) for name in texts.scope.defined}
    members = [as_sequences(var(name), stems) for name in variables if "_" in name and stem_of(name) in stems]
    if len(members) > _MOST_COMPARED:
        return stems
    outside = frozenset(map(var, variables))
    pairs = (pair for pair in combinations(members, 2) if pair[0].args[0] is pair[1].args[0])
    return {key_of(one) or "" for one, other in pairs if not can_differ(one, other, outside)}


def _made_equal(texts: Texts) -> set[str]:
    members = texts.scope.evidence.members
    values = {
        **{name: value for name, value in texts.values.items() if not value.args},
        **texts.declared.given,
    }
    for part in (part for group in (*texts.own, texts.where) for c in group for part in conjuncts(c.term)):
        if part.op == "==" and part.args[0].op == "var" and part.args[0] is not part.args[1]:
            values.setdefault(part.args[0].value, part.args[1])
    stems = {stem for stem, inside in members.items() if not inside.isdisjoint(values)}
    names = {name for term in texts.terms for name in term.free if "_" in name and stem_of(name) in stems}
    seen = [substitute(as_sequences(var(name), stems), values) for name in names]
    return {
        stem
        for name, term in zip(names, seen, strict=True)
        if seen.count(term) > 1 and (stem := stem_of(name))
    }
