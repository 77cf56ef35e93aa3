"""Variables such as `a_(t+1)` as members of sequences, and back."""

from __future__ import annotations

from ...kernel.claim import Claim
from ...kernel.errors import InputError
from ...kernel.recurrences import with_tidy_indices
from ...kernel.terms import Term, application, fresh, rel, replace, stem, substitute, subterms, var
from ...syntax import parse_term, plain
from ...syntax.elaborate.names import indices, may_vary, name_parts


def members_in(term: Term) -> set[Term]:
    return {node for node in subterms(term, inside_binders=True) if node.op == "apply"}


def indices_in(member: Term) -> list[str]:
    """The names in the subscripts of a member, whether it is a variable or an application."""
    return sorted(indices(member.value) if member.op == "var" else member.free)


class Members:
    """The sequences of a claim that run over one index."""

    def __init__(self, claim: Claim, index: str) -> None:
        self._members: dict[str, Term] = {}
        moving = [name for name in claim.variables if name != index and may_vary(name, index)]
        for name in moving:
            subscripts = name_parts(name)[2]
            place = next((p for p, part in enumerate(subscripts) if index in indices(f"x_{part}")), 0)
            self._members[name] = _member(name, place)
            if index not in self._members[name].free:
                raise InputError(f"unsupported: {name}; write its subscript as a formula in {index}")
        # a_2 is in the sequence of a_t.
        for name in claim.variables:
            for place, part in enumerate(name_parts(name)[2] if name not in moving else ()):
                if part.strip("(-)").isdigit():
                    member = _member(name, place)
                    if any(member.args[0] is self._members[other].args[0] for other in moving):
                        self._members[name] = member
        self._names = {member: var(name) for name, member in self._members.items()}
        self._taken = set(claim.variables)

    @property
    def naming(self) -> list[Term]:
        """An equation for each variable that has stood for a member."""
        return [rel(name, "==", member) for member, name in self._names.items()]

    def lifted(self, term: Term) -> Term:
        return with_tidy_indices(substitute(term, self._members))

    def flat(self, term: Term) -> Term:
        """With a variable for each member that is outside all binders."""
        sequences = {member.args[0] for member in self._members.values()}
        for node in subterms(term):
            if node.op == "apply" and node.args[0] in sequences and node not in self._names:
                parts = (plain(arg).replace(" ", "") for arg in node.args[1:])
                name = "_".join([stem(node.args[0]), *(p if p.isalnum() else f"({p})" for p in parts)])
                self._names[node] = fresh(name, self._taken)
                self._taken |= self._names[node].free
        return replace(term, self._names)


def _member(name: str, place: int) -> Term:
    """The subscripts from `place` on are its indices."""
    letter, marks, subscripts = name_parts(name)
    if not subscripts:
        return var(name)
    head, args = "_".join([letter, *marks, *subscripts[:place]]), map(parse_term, subscripts[place:])
    return with_tidy_indices(application(f"{head}[{','.join('#' * len(subscripts[place:]))}]", *args))
