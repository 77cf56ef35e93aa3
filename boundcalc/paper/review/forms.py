"""The other forms in which a step and its facts are tried, once the written one has no proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.meaning.kinds import label_of
from ...kernel.terms import Term, fresh, subterms, var
from ...syntax import plain
from ...syntax.elaborate.paper import Notation
from .densities import as_joint_densities, is_worth_joining, is_worth_summing, means_as_sums
from .matrices import Algebra, has_matrices
from .means import by_the_tower_rule, with_events_multiplied
from .ordinary import is_count
from .rewriting import SPECTRAL, has_unknown_series, in_spectral_norms, up_to, with_series_cut
from .subsets import over_the_whole, whole_of_parts


class Form(NamedTuple):
    rewritten: Callable[[Term], Term]
    words: str  # for the report
    is_conditional: bool = False  # it holds only where the words do
    may_accuse: bool = False  # a counterexample to it is one to the step


def forms_of(step: Term, unfolded: Sequence[Term], notation: Notation) -> Iterator[Form]:
    """`unfolded` are the step and its facts under each choice of premises."""
    if has_matrices(step):
        algebra = Algebra(unfolded, notation)
        yield Form(algebra.normal, "with its products of matrices multiplied out")
        if symmetric := algebra.quadratic():
            listed = " and ".join(sorted(map(plain, symmetric)))
            yield Form(Algebra(unfolded, notation, symmetric).normal, f"for symmetric {listed}", True)
    if by_the_tower_rule(step) is not step:
        yield Form(by_the_tower_rule, "with a mean of a conditional mean as the plain one")
    if any(
        node.op == "and" and any(p.op == "==" for p in node.args)
        for node in subterms(step, inside_binders=True)
    ):
        yield Form(with_events_multiplied, "with each conjunction as a product of indicators")
    if (whole := whole_of_parts(step)) is not None:
        yield Form(partial(over_the_whole, whole=whole), "if its sets are parts of one range", True)
    if {label_of(node) for node in subterms(step, inside_binders=True) if node.op == "norm"} >= {
        None,
        SPECTRAL,
    }:
        yield Form(in_spectral_norms, "with the norm of a vector as a spectral norm")
    if is_worth_joining(step):
        yield Form(as_joint_densities, "if the densities with one letter are of one joint law", True, True)
    if is_worth_summing(step):
        yield Form(partial(means_as_sums, step=step), "for distributions on finite sets", True, True)
    names = dict.fromkeys(name for formula in unfolded for name in sorted(formula.free))
    if has_unknown_series(step):
        cut = partial(with_series_cut, last=fresh("last", names))
        yield Form(cut, "for series that are cut off after any number of terms", True)
    for count in map(var, list(filter(is_count, names))[:2]):
        if up_to(step, count) is not step:
            yield Form(
                partial(up_to, count=count), f"if its sums with no range run from 1 to {count.value}", True
            )
