"""Variables such as `a_(t+1)` as members of sequences, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace

from ...kernel import terms
from ...kernel.claim import Claim, is_whole
from ...kernel.errors import InputError
from ...kernel.recurrences import with_tidy_indices
from ...kernel.terms import Term, application, fresh, rel, stem, substitute, subterms, var
from ...syntax import parse_term, plain
from ...syntax.elaborate.names import indices, is_word, may_vary, name_parts


def members_in(term: Term) -> set[Term]:
    return {node for node in subterms(term, inside_binders=True) if node.op == "apply"}


def indices_in(term: Term) -> list[str]:
    """The names in its subscripts, whether its members are variables or applications."""
    return sorted(set[str]().union(*map(indices, term.free), *(member.free for member in members_in(term))))


class Members:
    """Which member each of some variables stands for."""

    def __init__(self, members: Mapping[str, Term], claim: Claim) -> None:
        self._members = members
        self._names = {member: var(name) for name, member in members.items()}
        self._taken = set(claim.variables)

    @staticmethod
    def moving_with(index: str, claim: Claim) -> Members:
        """Those that change with an index, and the numbered ones of the same sequences: `a_t` and `a_2`."""
        moving = {}
        for name in (name for name in claim.variables if name != index and may_vary(name, index)):
            found = [member for member in _readings(name) if index in member.args[1].free]
            if not found:
                raise InputError(f"unsupported: {name}; write its subscript as a formula in {index}")
            moving[name] = found[0]
        others = _members_of({member.args[0] for member in moving.values()}, claim)
        return Members({name: m for name, m in others.items() if not m.args[1].free} | moving, claim)

    @staticmethod
    def of(sequences: Set[Term], claim: Claim) -> Members:
        """All the members of these sequences, which are given by their symbols."""
        return Members(_members_of(sequences, claim), claim)

    @property
    def naming(self) -> list[Term]:
        """An equation for each variable that has stood for a member."""
        return [rel(name, "==", member) for member, name in self._names.items()]

    def lifted(self, term: Term) -> Term:
        return with_tidy_indices(substitute(term, self._members))

    def lifted_claim(self, claim: Claim) -> Claim:
        """A sequence is random, or of vectors, if a member is. A whole member gives a hypothesis."""
        wholes = [is_whole(var(name)) for name in sorted(claim.integers & self._members.keys())]
        stems = {name: stem(member.args[0]) for name, member in self._members.items()}
        return replace(
            claim,
            statement=self.lifted(claim.statement),
            hypotheses=tuple(map(self.lifted, (*claim.hypotheses, *wholes))),
            integers=claim.integers.difference(stems),
            random=frozenset(stems.get(name, name) for name in claim.random),
            vectors=frozenset(stems.get(name, name) for name in claim.vectors),
        )

    def flat(self, term: Term) -> Term:
        """With a variable for each member that is outside all binders."""
        sequences = {member.args[0] for member in self._members.values()}
        for node in subterms(term):
            if node.op == "apply" and node.args[0] in sequences and node not in self._names:
                parts = (plain(arg).replace(" ", "") for arg in node.args[1:])
                name = "_".join([stem(node.args[0]), *(p if p.isalnum() else f"({p})" for p in parts)])
                self._names[node] = fresh(name, self._taken)
                self._taken |= self._names[node].free
        return terms.replace(term, self._names)


def _members_of(sequences: Set[Term], claim: Claim) -> dict[str, Term]:
    return {name: m for name in claim.variables for m in _readings(name) if m.args[0] in sequences}


def _readings(name: str) -> Iterator[Term]:
    """`N_i_t` is the member N[i, t] of one sequence, and N_i[t] of another. A word is no index."""
    letter, marks, subscripts = name_parts(name)
    for place, first in enumerate(subscripts):
        if not (first.isalpha() and is_word(first)):
            head, rest = "_".join([letter, *marks, *subscripts[:place]]), subscripts[place:]
            with suppress(InputError):
                yield with_tidy_indices(
                    application(f"{head}[{','.join('#' * len(rest))}]", *map(parse_term, rest))
                )
