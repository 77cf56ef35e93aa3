"""The laws that notation takes for granted, for terms that are unknown functions to the checker.

They are added like ordinary conditions: a proof lists those that it needs, and a counterexample meets them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, permutations

from ...kernel.meaning.kinds import label_of
from ...kernel.terms import Term, application, make, product, rel, subterms, var
from ...kernel.terms import replace as put
from ...search.layers import factors, summands
from ...syntax import latex
from ...syntax.elaborate.arrays import is_chain, is_listed, key_of
from ...syntax.elaborate.paper import Notation
from .densities import Density, density_of
from .matrices import Algebra, has_matrices
from .ordinary import EXTREME, RANGE, SIGN, Binders, Ordinary, for_all, parts_of
from .quantities import arithmetic_parts, is_measure, magnitudes, members
from .subsets import is_everything

MAX_LAWS = 8
_SPECTRAL, _FROBENIUS = application(r"`\mathrm{op}`"), application("`F`")
_ABSOLUTE, _LARGEST = application("`1`"), application(r"`\infty`")
_DUAL = re.compile(r"\^\{(?:- 1|\*|\\star)\}|,? ?(?:\*|\\star),? ?")
_CONJUGATES = tuple((application("`#`", var(name)),) for name in "pq")
_WHOLE = "_vec"
_SCORE = re.compile(r"`(\\nabla\S*) \\log (.*)`")
_EIGENVALUES = {"lambda_min(#)": "<=", "lambda_max(#)": ">="}


def laws(step: Term, notation: Notation) -> list[Ordinary]:
    parts = list(dict.fromkeys(parts_of(step, ())))
    sums = ((law, binders) for node, binders in parts for law in _of_sums(node, step, notation))
    found = [law._replace(formula=for_all(law.formula, binders)) for law, binders in sums]
    found += [
        Ordinary(SIGN, for_all(law, binders)) for node, binders in parts for law in _of_scores(node, parts)
    ]
    found += [
        Ordinary(SIGN, law) for node, _ in parts if node.op == "norm" for law in _of_entries(node, parts)
    ]
    norms = {node: binders for node, binders in parts if node.op == "norm"}
    if any(map(label_of, norms)) or has_matrices(step):
        for law in islice(dict.fromkeys(_of_norms(step, list(norms), notation)), MAX_LAWS):
            around = (
                binders for node, binders in parts if node.op in ("norm", "inner") and node in subterms(law)
            )
            found.append(Ordinary(SIGN, for_all(law, max(around, key=len, default=()))))
    return list(dict.fromkeys(found))


def _of_sums(total: Term, step: Term, notation: Notation) -> Iterator[Ordinary]:
    """The set `S_cal` has S members, a batch B has b, and a distribution adds up to 1.

    A `p[i]` may as well be the chance of an event of its own. Unless words say more, its law only excuses.
    """
    if total.op != "sum":
        return
    body, index, low, _ = total.args
    letter = low.args[0].value.removesuffix("_cal") if low.op == "set" and not low.args[1:] else ""
    for name in sorted({letter, letter.replace("B", "b")} & magnitudes(step) & step.free - {index.value}):
        yield Ordinary(RANGE, rel(make("size", low), "==", var(name)))
    for _, term in summands(body):
        parts = [part for power, part in factors(term) if power > 0]
        weights = [part for part in parts if (density := density_of(part)) and _is_over(density, index)]
        if len(weights) == 1:
            is_said = "(" in weights[0].args[0].value or key_of(weights[0]) in notation.distributions
            level, mass = (
                RANGE if is_said and is_everything(total) else EXTREME,
                product([*weights, *filter(is_measure, parts)]),
            )
            yield Ordinary(level, rel(make("sum", mass, *total.args[1:]), "==", 1))
            yield from [Ordinary(level, for_all(rel(mass, "<=", 1), (total,)))] * (mass is weights[0])


def _is_over(density: Density, index: Term) -> bool:
    others = (*density.scripts, *density.conditions, *density.parameters)
    return density.values == (index,) and all(index.value not in other.free for other in others)


def _of_scores(score: Term, parts: list[tuple[Term, Binders]]) -> Iterator[Term]:
    """`p` times the gradient of `log p` is the gradient of `p`."""
    if score.op == "apply" and (found := _SCORE.fullmatch(score.args[0].value)):
        gradient = application(f"`{found[1]} {found[2]}`", *score.args[1:])
        written = latex(application(f"`{found[2]}`", *score.args[1 + found[1].count("#") :]))
        for node in (
            node for node, _ in parts if node.op == "apply" and _bare(latex(node)) == _bare(written)
        ):
            yield from [rel(node * score, "==", gradient)] * any(other is gradient for other, _ in parts)


def _bare(text: str) -> str:
    return re.sub(r"\\left|\\right|[\s{}]", "", text)


def _of_entries(norm: Term, parts: list[tuple[Term, Binders]]) -> Iterator[Term]:
    """A norm of `V - W` against the values `V(s) - W(s)` that the step has."""
    label, names = label_of(norm), [node for node in arithmetic_parts(norm.args[0]) if key_of(node)]
    if label not in (None, _ABSOLUTE, _LARGEST):
        return
    entries = ((name, node, binders) for node, binders in parts for name in names if _place(name, node))
    for place, binders in {_place(name, node): binders for name, node, binders in entries}.items():
        values = {n: node for n in names for node, _ in parts if _place(n, node) == place}
        entry = put(norm.args[0], values)
        if any(sum(part in values for _, part in factors(term)) != 1 for _, term in summands(norm.args[0])):
            continue
        yield from [for_all(rel(make("abs", entry), "<=", norm), binders)] * (label is _LARGEST)
        own = [binder for binder in binders if binder.args[1] in place]
        if (
            len(own) == len(place) == 1
            and (own[0].op == "sum") == (label is not _LARGEST)
            and is_everything(own[0])
        ):
            op = own[0].op if own[0].op in ("sum", "supremum") else "maximum"
            total = make(op, make("abs", entry) if label else entry**2, *own[0].args[1:])
            yield for_all(rel(norm if label else norm**2, "==", total), binders)


def whole_functions(step: Term) -> dict[Term, Term]:
    """A name of its own for the V of a norm, beside a value V(s). One name cannot be vector and number."""
    normed = (
        part
        for n in subterms(step, inside_binders=True)
        if n.op == "norm"
        for part in arithmetic_parts(n.args[0])
    )
    values = members(step)
    names = (n for n in normed if key_of(n) and any(_place(n, v) and key_of(v) == key_of(n) for v in values))
    return {
        name: application(name.args[0].value.replace("[", f"{_WHOLE}[", 1), *name.args[1:])
        if name.args
        else var(name.value + _WHOLE)
        for name in names
    }


def _place(name: Term, entry: Term) -> tuple[Term, ...]:
    """The arguments at which a function is taken, as the s of `V[k](s)` for `V[k]`; or none."""
    own = (name.args[0].value if name.op == "apply" else name.value).replace(_WHOLE, "")
    count = len(name.args[1:])
    if entry.op != "apply" or entry.args[1 : 1 + count] != name.args[1:]:
        return ()
    is_of_it = re.fullmatch(rf"{re.escape(own.strip('`'))} ?\([#, ]+\)", entry.args[0].value.strip("`"))
    return entry.args[1 + count :] if is_of_it else ()


def _of_norms(step: Term, norms: list[Term], notation: Notation) -> Iterator[Term]:
    nodes = set(subterms(step, inside_binders=True))
    has_products = any(node.op == "inner" for node in nodes)
    for one, other in permutations(norms, 2) if has_products else ():
        law = rel(make("abs", make("inner", one.args[0], other.args[0])), "<=", one * other)
        if _is_dual(label_of(one), label_of(other)):
            yield law
        elif (one.args[1:], other.args[1:]) == _CONJUGATES:
            yield make("and", rel(1 / var("p") + 1 / var("q"), "==", 1), law)
    if not has_matrices(step):
        return
    algebra = Algebra([step], notation)
    chains = {algebra.normal(node) for node in nodes if is_chain(node)}
    sizes = dict.fromkeys(norms)
    for _ in range(2):  # as far as products of three
        for matrix in (norm for norm in norms if not algebra.is_vector(norm.args[0])):
            for other in list(sizes):
                if other is matrix or (label := _label_of_product(matrix, other)) is None:
                    continue
                size = make("norm", algebra.times(matrix.args[0], other.args[0]), *label)
                words = {node for node in subterms(size) if is_chain(node)}
                if words and all(any(_ends_with(chain, word) for chain in chains) for word in words):
                    sizes[size] = None
                    yield rel(size, "<=", matrix * other)
    for value in sorted((n for n in nodes if n.op == "apply" and n.args[0].value in _EIGENVALUES), key=repr):
        is_symmetric = not is_listed(key_of(value.args[1]) or "", notation.asymmetric)
        for norm in (norm for norm in norms if is_symmetric and not label_of(norm)):
            form = make("inner", norm.args[0], algebra.times(value.args[1], norm.args[0]))
            yield rel(value * norm**2, _EIGENVALUES[value.args[0].value], form)


def _ends_with(chain: Term, word: Term) -> bool:
    return is_chain(chain) and chain.args[len(chain.args) - len(word.args) + 1 :] == word.args[1:]


def _is_dual(label: Term | None, other: Term | None) -> bool:
    """A star or an inverse marks the dual norm."""
    if other is None:
        return False
    bare = _DUAL.sub("", other.args[0].value)
    own = "``" if label is None or label.args[0].value == r"`\cdot`" else label.args[0].value
    return bare != other.args[0].value and bare == own and other.args[1:] == (label.args[1:] if label else ())


def _label_of_product(matrix: Term, other: Term) -> tuple[Term, ...] | None:
    """That of the norm in which a product is at most the product of these two norms."""
    first, second = label_of(matrix), label_of(other)
    if first not in (_SPECTRAL, _FROBENIUS) or second not in (None, _SPECTRAL, _FROBENIUS):
        return None
    return () if second is None else (_FROBENIUS if _FROBENIUS in (first, second) else _SPECTRAL,)
