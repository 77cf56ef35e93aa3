"""The quantifiers of a claim about orders, and the explicit claims that prove or refute it.

For all constants K of the orders that are assumed, there is a constant C, such that for every eps > 0 there
is an eta > 0 and a neighbourhood of the limits on which the statement holds. Here eps is the factor of an
o(g) that is claimed, and eta that of one that is assumed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..claim import Claim
from ..context import EMPTY, Context
from ..errors import Undecided
from ..operators import BINDERS, TERM
from ..sorts import scalar_sort, sort_of
from ..terms import HALF, ONE, ZERO, Term, all_of, fresh, make, num, rel, substitute, subterms, var
from .approach import Approach
from .germs import FAR, Germs
from .orders import SOFT, Constants, Writer, logarithms, uses
from .setting import Setting, is_asymptotic, restated


class Reading:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.claim, self.approach = setting, setting.claim, Approach(setting)
        whole = make("and", self.claim.statement, *self.claim.hypotheses)
        taken = {node.value for node in subterms(whole, inside_binders=True) if node.op == "var"}
        taken |= self.claim.integers | self.claim.random | self.claim.vectors
        stems = "C", "C0", "epsilon", "eta", "s"
        self.C, self.K, self.eps, self.eta, self.s = (fresh(stem, taken) for stem in stems)
        if uses(whole, frozenset({"littleo"})) and not self.approach.moving:
            raise Undecided("o(...) has a meaning only with a hypothesis such as T -> inf")
        if not self.claim.constants.isdisjoint(self.claim.random | self.claim.vectors):
            raise Undecided("a constant may depend only on numbers that are not random")
        self.scalars = [n for n in self.claim.variables if n not in self.claim.random | self.claim.vectors]

    def written(self, sought: Constants, given: Constants) -> tuple[Term, list[Term], Writer]:
        """The statement, and the hypotheses other than limits, with these constants."""
        assumed, claimed = Writer(self.setting, given), Writer(self.setting, sought, given)
        hypotheses = [assumed.formula(hypothesis) for hypothesis in self.approach.others]
        statement = claimed.formula(self.claim.statement)
        if assumed.needs or any(map(is_asymptotic, (statement, *hypotheses))):
            raise Undecided("an order or a limit in that position is not supported")
        return statement, hypotheses, claimed

    def universals(self, names: frozenset[str]) -> list[Term]:
        """The ranges of K and eps, if they are among these names. Nothing is lost by narrowing them so."""
        ranges = [rel(self.K, ">=", 1), rel(self.eps, ">", 0), rel(self.eps, "<=", HALF)]
        return [fact for fact in ranges if fact.free <= names]

    @property
    def fixed(self) -> Context:
        """What is known of the names that do not move."""
        return self.setting.context_of(self.approach.held).assume(
            *self.universals(self.K.free | self.eps.free)
        )

    def explicit(
        self, constant: Term, eta: Term, power: Term, names: Iterable[str], near: Iterable[Term] = ()
    ) -> Claim:
        """The claim to prove. `power` and `names` give a soft order's logarithms."""
        logs = ONE if power is ZERO else logarithms(self.setting, names, power)
        given = Constants(self.K, eta, logarithms(self.setting, self.scalars, self.K), widest=True)
        statement, hypotheses, writer = self.written(Constants(constant, self.eps, logs), given)
        if any(uses(h, SOFT) for h in self.approach.others) and not self._has_logs():
            raise Undecided("a soft order among the hypotheses needs every variable to be positive")
        statement, hypotheses = all_of([*writer.needs, statement]), [*hypotheses, *near]
        names_used = statement.free.union(*(h.free for h in hypotheses))
        return restated(self.claim, statement, [*hypotheses, *self.universals(names_used)])

    def _has_logs(self) -> bool:
        return all(self.setting.knows(var(name), ">") for name in self.scalars)

    def having_values(self) -> Claim:
        """A claim that is true wherever the statement has a value, and undefined where it has none."""
        parts = [rel(part, "==", part) for part in _plain_parts(self.claim.statement)]
        explicit = self.explicit(ONE, ONE, ZERO, ())
        return restated(self.claim, all_of(parts), explicit.hypotheses)

    def along(self, path: Mapping[str, Term], given: Term, eps: Term) -> tuple[Germs, Term, Writer]:
        """The statement along a path, for every large C, after checking that the path is admissible.

        `given` is the constant of the orders that are assumed. Hypotheses on sequences are left out.
        """
        ranges = rel(self.C, ">=", FAR), rel(self.eta, ">", 0), rel(self.eta, "<=", num(1, FAR))
        germs = Germs(EMPTY.assume(*ranges), self.s.value, whole=True)
        self.approach.check_path(germs, path, self.C.free)
        sought = Constants(self.C, eps, logarithms(self.setting, self.scalars, self.C), widest=True)
        assumed = Constants(given, self.eta, logarithms(self.setting, self.scalars, given))
        statement, hypotheses, writer = self.written(sought, assumed)
        for hypothesis in hypotheses if self.is_scalar else filter(scalar_sort, hypotheses):
            germs.confirm(substitute(hypothesis, path))
        return germs, substitute(statement, path), writer

    @property
    def is_scalar(self) -> bool:
        """Whether a path says all there is to say of the hypotheses."""
        return self.claim.theories <= {"asymptotics", "integrals"}


def _plain_parts(node: Term) -> list[Term]:
    """The largest terms with no order in them, but for those under an `or` or a binder with an order."""
    if sort_of(node) == TERM and not uses(node):
        return [node]
    if node.op == "or" or node.op in BINDERS:
        return []
    return [part for arg in node.args for part in _plain_parts(arg)]
