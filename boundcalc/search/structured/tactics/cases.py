"""Case distinctions, after which the goal is nearer to being linear in its totals."""

from __future__ import annotations

from ....kernel.certificate import Step
from ....kernel.firstorder import Sequent, apply
from ....kernel.firstorder.formulas import body_at, gap, in_range, is_quantified
from ....kernel.terms import ZERO, Term, all_of, rel, subterms
from ..leaves import by_premises
from ..paths import DIRECT, LEMMA, TERMWISE, Allowance, Path
from ..shapes import applications, finite_sums, inverses, picked_places, range_of, totals


def by_sign(path: Path) -> Step | None:
    """x != 0, since x > 0 or since x < 0."""
    for op in (">", "<") if path.goal.op == "!=" else ():
        if known := path.then("have", rel(path.goal.args[0], op, path.goal.args[1]), main=path.allowance):
            return known.finish(Allowance(LEMMA))
    return None


def by_both_directions(path: Path) -> Step | None:
    return path.branch("both") if path.goal.op == "==" else None


def by_pieces(path: Path) -> Step | None:
    """abs(S), max(S, a) or min(S, a) around a total S is one thing or the other."""
    for node in subterms(path.gap.term):
        if (
            node.op in ("abs", "min", "max")
            and any(t.op == "sum" for t in totals(node))
            and node not in path.allowance.used
        ):
            first = node.args[0]
            second = -first if node.op == "abs" else node.args[1]
            test = (
                rel(first, ">=", ZERO)
                if node.op == "abs"
                else rel(first, ">=" if node.op == "max" else "<=", second)
            )
            *needs, yes, no = apply("cases", path.sequent, [test])
            allowance, proofs = path.allowance.after(node, test, cost=0), []
            for sequent, value in ((yes, first), (no, second)):
                equation = rel(node, "==", value)
                case = Path(path.search, sequent, allowance).then("have", equation, main=Allowance(LEMMA))
                case = case and case.then("unfold", equation)
                proofs.append(case and case.finish())
                if not proofs[-1]:
                    return None
            return _by_cases(path, test, needs, proofs)
    return None


def _by_cases(path: Path, test: Term, needs: list[Sequent], proofs: list[Step | None]) -> Step | None:
    children = [*(path.search.prove(need, path.allowance.at_most(TERMWISE)) for need in needs), *proofs]
    return path.closed(Step("cases", (test,), tuple(filter(None, children)))) if all(children) else None


def by_emptiness(path: Path) -> Step | None:
    """A range may be empty; or the index that an indicator picks may lie outside it."""
    for total in finite_sums(totals(path.gap.term)):
        span = range_of(total)
        tests = [all_of(in_range(total, place)) for place in picked_places(total)]
        if (
            not span.has_terms(path.algebra)
            and (span.low + span.high).free <= path.search.variables
            and not applications(span.low + span.high)
        ):
            tests.append(rel(span.low, "<=", span.high))
        for test in tests:
            if test not in path.allowance.used and total not in path.allowance.used:
                return path.branch("cases", test, allowance=path.allowance.after(test, cost=0))
    return None


def by_choice(path: Path) -> Step | None:
    """A fact is an `or` that the scalar rules cannot take apart, or that a sum's terms depend on."""
    for fact in path.scope.facts:
        if fact.op == "or" and fact not in path.allowance.used and (is_quantified(fact) or totals(fact)):
            return path.branch("branches", fact, allowance=path.allowance.after(fact, cost=0))
    return None


def by_positive_weight(path: Path) -> Step | None:
    """Weights that add up to 1 include a positive one, so a mean of positive terms is positive."""
    if path.goal.op not in ("<", ">"):
        return None
    wanted = {member.args[0] for member in applications(gap(path.goal))}
    for total, value in path.algebra.values.items():
        is_weight = finite_sums([total]) and total.args[0].op == "apply" and total.args[0].args[0] in wanted
        if is_weight and value.op == "num" and value.value > 0 and total not in path.allowance.used:
            index = path.search.index(path.scope, total)
            test = range_of(total).over("forall", rel(body_at(total, index), "<=", ZERO), index)
            *needs, none, some = apply("cases", path.sequent, [test])
            absurd = Path(path.search, none, path.allowance).then("add_up", test)
            proofs = [absurd and absurd.finish(Allowance(LEMMA)), path.search.prove(some, Allowance(DIRECT))]
            return _by_cases(path, test, needs, proofs)
    return None


def by_vanishing(path: Path) -> Step | None:
    """If terms that are not negative add up to 0, each of them is 0."""
    for fact in path.search.hypotheses:
        if fact.op in ("==", "<=") and fact.args[0].op == "sum" and fact.args[1] is ZERO:
            index = path.search.index(path.scope, fact.args[0])
            each = range_of(fact.args[0]).over("forall", rel(body_at(fact.args[0], index), "==", ZERO), index)
            if fact not in path.allowance.used and (known := path.then("have", each, main=Allowance(DIRECT))):
                return known.finish(path.allowance.after(fact, cost=0))
    return None


def by_place(path: Path) -> Step | None:
    """A set lists each element once, so S[k] == A cannot be unless k is the place of A."""
    facts = path.scope.facts
    for equation in (fact for fact in facts if fact.op == "==" and fact not in path.search.hypotheses):
        for member, value in (equation.args, equation.args[::-1]):
            for law, place in inverses(member, value, facts):
                if (denial := rel(k := member.args[-1], "!=", place)) in facts:
                    own = body_at(law, k)
                    known = path.then("instance", law, k)
                    known = known and known.then("congruence", own.args[0], place)
                    return known and by_premises(known, [own, rel(own.args[0], "==", place), denial])
    return None
