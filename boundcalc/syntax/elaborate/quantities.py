r"""Names that `let` gives to quantities beyond the scalar ones, such as R for `\mathbb{E}[R_T]`.

Where that leaves scalar claims, the name replaces the quantity wherever it is a subtree, so that a
threshold can be solved for or a table drawn. Otherwise the name is only short for the quantity.
"""

from __future__ import annotations

from dataclasses import replace

from ...kernel.claim import Claim
from ...kernel.terms import BINDERS, Term, make, subterms, var
from ...kernel.terms import replace as replace_subterms
from .lets import dependents
from .texts import Texts


class Unnamed(Exception):
    """The names would hide something that the claim depends on."""


def nameable(texts: Texts, more_to_come: bool) -> dict[str, Term]:
    """The definitions whose values are beyond the scalar ones and are written out elsewhere."""
    beside = [condition for conditions in texts.own for condition in conditions]
    written = make("and", *texts.written, *(condition.term for condition in (*beside, *texts.where)))
    found = {}
    for name, value in texts.values.items():
        others = make("and", written, *(other for key, other in texts.values.items() if key != name))
        if Claim(value).theories and (more_to_come or value in subterms(others, inside_binders=True)):
            found[name] = value
    return found


def named(texts: Texts, quantities: dict[str, Term]) -> Texts:
    if texts.declared.random or texts.declared.vectors:
        raise Unnamed
    names = {value: var(name) for name, value in quantities.items()}

    def short(term: Term) -> Term:
        return replace_subterms(term, names)

    return replace(
        texts,
        written=list(map(short, texts.written)),
        own=[[replace(c, term=short(c.term)) for c in conditions] for conditions in texts.own],
        where=[replace(c, term=short(c.term)) for c in texts.where],
        values={name: short(value) for name, value in texts.values.items() if name not in quantities},
        functions={name: (parameters, short(body)) for name, (parameters, body) in texts.functions.items()},
        sequences={name: indices for name, indices in texts.sequences.items() if name not in quantities},
        shown=[(head, short(value)) for head, value in texts.shown if head.value not in quantities],
    )


def check_named(terms: list[Term], quantities: dict[str, Term], original: Texts) -> None:
    """Raises `Unnamed` unless the terms are scalar, and no sum or function varies what a name stands for."""
    whole = make("and", *terms)
    if Claim(whole).theories:
        raise Unnamed
    scopes = [
        (node.args[0].free, {node.args[1].value})
        for node in subterms(whole, inside_binders=True)
        if node.op in BINDERS
    ]
    scopes += [(body.free, set(parameters)) for parameters, body in original.functions.values()]
    scopes += [
        (original.values[name].free, set(indices))
        for name, indices in original.sequences.items()
        if name not in quantities
    ]
    for names, indices in scopes:
        if names & quantities.keys() & dependents(original.lets, indices):
            raise Unnamed
