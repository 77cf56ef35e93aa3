"""Generated orders, limits, integrals, series and optima, each judged by mpmath on the text itself.

    python -m tests.soundness.analysis 2000

The oracle shares no code with the package: the generated text is also a Python expression.
"""

import random
import re
import sys
from collections import Counter
from functools import cache

import mpmath
from mpmath import mpf

import boundcalc as bc
from boundcalc.kernel.asymptotics.germs import Germs
from boundcalc.kernel.certificate import with_citations
from boundcalc.kernel.context import EMPTY
from boundcalc.kernel.errors import Undecided, Undefined
from boundcalc.syntax import parse_term, plain

NAMES = {name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "atan", "erfc", "tanh")}
NAMES |= {"floor": mpmath.floor, "ceil": mpmath.ceil, "pi": mpmath.pi, "e": mpmath.e, "inf": mpmath.inf}
NAMES |= {
    "min": min,
    "max": max,
    "abs": abs,
    "mpf": mpf,
    "loggamma": mpmath.loggamma,
    "factorial": mpmath.factorial,
    "W": lambda x: mpmath.lambertw(x).real,
    "Wm1": lambda x: mpmath.lambertw(x, -1).real,
}
WORK = 250
USED = Counter()  # the inferences in the certificates


class Wrong(AssertionError):
    pass


@cache
def compiled(text):
    source = re.sub(r"(?<![\w.])\d+(\.\d+)?(e-?\d+)?", r'mpf("\g<0>")', text).replace("^", "**")
    return compile(source, "<formula>", "eval")


def value(text, **point):
    """None where it has no real value."""

    def real(function):
        def checked(*args):
            if isinstance(result := function(*args), mpmath.mpc) or mpmath.isinf(result):
                raise ValueError
            return result

        return checked

    names = NAMES | {name: real(NAMES[name]) for name in ("log", "sqrt")}
    try:
        result = eval(compiled(str(text)), {"__builtins__": {}}, names | point)
    except (ValueError, ZeroDivisionError, TypeError):
        return None
    return None if isinstance(result, mpmath.mpc) else result


def expect(condition, complaint):
    if not condition:
        raise Wrong(complaint)


def check(statement, where=None, work=WORK, **keywords):
    result = bc.check(statement, where, timeout=600, work=work, **keywords)
    if result.certificate:
        USED.update({cited.inference for cited in with_citations(result.certificate.judgements)} - {""})
    return result


def monomial(draw):
    powers = ("1", "2", "(1/2)", "(-1)", "(3/2)", "(-1/2)", "(2/3)")
    factors = [
        f"{base}^{draw.choice(powers)}" for base in ("a", "b", "log(a)", "log(1 + b)") if draw.random() < 0.45
    ]
    return "*".join([str(draw.choice((1, 1, 2, 7))), *factors])


def order(draw):
    """A constant must serve at sampled points, and along a path the ratio must grow without end."""
    large = [monomial(draw) for _ in range(draw.randint(1, 3))]
    mixed = f"sqrt({draw.choice(large)}*{draw.choice(large)})"
    small = [
        draw.choice((monomial(draw), mixed, mixed, f"min({monomial(draw)}, {large[0]})")) for _ in range(2)
    ]
    f, g = draw.choice((" + ", " + ", " - ")).join(small), " + ".join(large)
    where = ["a >= 2", draw.choice(("b >= 1", "0 < b <= 1", "b > 0", "1 <= b <= a", "b >= a^2"))]
    kind = draw.choice(("O", "O", "Omega", "Theta", "<~"))
    statement = f"{f} <~ {g}" if kind == "<~" else f"{f} = {kind}({g})"
    result = check(statement, where)

    def needed(**point):
        top, bottom = value(f, **point), value(g, **point)
        ratio = (top if kind == "<~" else abs(top)) / bottom
        return max(
            ratio * (kind != "Omega"),
            (1 / ratio if ratio else mpmath.inf) if kind in ("Omega", "Theta") else 0,
        )

    with mpmath.workdps(3000 if result.verdict == "refuted" else 60):
        if result.verdict == "proved":
            for _ in range(40):
                a = 2 + mpf(10) ** draw.uniform(-6, draw.choice((1, 40)))
                point = {
                    "a": a,
                    "b": draw.choice((1, a, a**2, a**3, 1 / a, mpf(10) ** draw.uniform(-30, 30))),
                }
                if all(value(condition, **point) for condition in where):
                    expect(
                        needed(**point) <= value(result.constant) * (1 + 1e-12), f"{statement} for {where}"
                    )
        elif result.verdict == "refuted":
            needs = []
            for s in (mpf(10) ** 20, mpf(10) ** 400):
                point = {name: value(term, s=s) for name, term in result.witness.items()}
                nudged = [point | {"b": point["b"] * (1 + way * mpf(10) ** -2500)} for way in (0, 1, -1)]
                expect(any(all(value(c, **p) for c in where) for p in nudged), f"the path of {statement}")
                needs.append(needed(**point))
            expect(needs[1] > 1.15 * needs[0] or needs[1] > 1e100, f"{statement} for {where}")
        else:
            expect(result.verdict == "unknown", f"{statement} for {where}")
    return result.verdict


def germ(draw, depth):
    if not depth:
        return draw.choice(("s", "s", "(1/s)", "(1/s)", "(1/s^2)", "sqrt(s)", "log(s)", "1", "2", "(1/2)"))
    x, y = germ(draw, depth - 1), germ(draw, draw.randrange(depth))
    forms = ["({x} + {y})", "({x} - {y})", "({x} - {y})", "({x}*{y})", "({x}/{y})", "sqrt({x})", "abs({x})"]
    forms += ["min({x}, {y})", "max({x}, {y})", "atan({x})", "floor({x})", "ceil({x})", "({x})^(-3)"]
    forms += ["log({x})", "log(1 + {x})"] * ("log" not in x)
    if not re.search("exp|erfc|tanh|\\^", x.replace("s^2", "")) and depth < 3:
        forms += ["exp({x})", "(exp({x}) - 1)", "sin({x})", "(1 - cos({x}))", "erfc({x})", "tanh({x})"]
    return draw.choice(forms).format(x=x, y=y)


def is_close(text, lead, digits):
    with mpmath.workdps(30 * digits):
        s = mpf(10) ** digits + mpf(1) / 3
        actual = value(text, s=s)
        return actual is not None and abs(actual / value(lead, s=s) - 1) < 0.3


def expansion(draw):
    """Far out, a term is close to its leading term, and has a value just where the expansion says."""
    text = germ(draw, draw.randint(1, 4))
    germs = Germs(EMPTY, "s")
    with mpmath.workdps(2500):
        s = mpf(10) ** 60 + mpf(1) / 3
        try:
            lead = plain(germs.leading_term(parse_term(text)))
        except Undefined:
            expect(value(text, s=s) is None or "exp" in text or "tanh" in text or "erfc" in text, text)
            return "undefined"
        except (Undecided, bc.InputError):
            return "unknown"
        if "s" in lead.replace("sqrt", "") and re.search("exp\\(.*s", lead):
            return "beyond the oracle"  # a difference that is exponentially small is lost at any precision
        # A power of log(s) takes long to outgrow a constant, so a second point lies much farther out.
        expect(any(is_close(text, lead, digits) for digits in (60, 2000)), f"{text} ~ {lead}")
    return "expanded"


def integrand(draw, is_ray):
    shapes = (
        "1",
        "x",
        "sqrt(x)",
        "1/sqrt(x)",
        "log(x)",
        "1/(1 + x)",
        "1/(c + x^2)",
        "exp(-x^2)",
        "log(1 + c*x)",
        "x^c",
        "1/(c + x + x^2)^2",
        "x^2/sqrt(c + x^2)",
        "abs(x - 1)",
    )
    decays = (
        ("exp(-c*x)", "exp(-x^2/c)", "1/(1 + x)^4", "exp(-sqrt(x))")
        if is_ray
        else ("1", "1", "exp(x)", "cos(x)")
    )
    return f"{draw.choice(shapes)}*{draw.choice(decays)}"


def quadrature(body, low, high, c):
    """After x = t^2, which takes the root out of an end at 0."""
    a, b = (mpmath.sqrt(value(end, c=c)) for end in (low, high))
    cuts = [a, a + 1, a + 3, a + 10, a + 40, b] if b == mpmath.inf else [a, b]
    cuts = sorted({*cuts, mpf(1)}, reverse=a > b) if min(a, b) < 1 < max(a, b) else cuts  # a kink
    return mpmath.quad(lambda t: 2 * t * value(body, x=t * t, c=c), cuts)


def integral(draw):
    """A bound that is nearly an equality at one value of c gets a verdict that quadrature confirms."""
    low, high = draw.choice(
        (("0", "1"), ("0", "inf"), ("1", "inf"), ("c", "inf"), ("0", "c"), ("1", "c"), ("c", "2"))
    )
    body, where = integrand(draw, high == "inf"), draw.choice(("c == 1", "1/2 <= c <= 2", "1 <= c <= 3/2"))
    text = f"integral({body}, x, {low}, {high})"
    with mpmath.workdps(20):
        exact = quadrature(body, low, high, mpf(1))
        if exact:
            digits = bc.evaluate(
                text.replace("cos", "@").replace("c", "1").replace("@", "cos"), digits=12
            ).value
            expect(abs(digits / exact - 1) < 1e-10, text)
        bound = f"{float(exact * draw.choice((0.3, 0.999, 1.001, 3))):.6f}*{draw.choice(('1', 'c', '1/c'))}"
        op = draw.choice(("<=", ">="))
        result = check(f"{text} {op} {bound}", where)
        points = [mpf(k) / 4 for k in (2, 4, 6, 8) if value(where, c=mpf(k) / 4)]
        if result.verdict == "refuted":
            points = [value(result.witness.get("c", 1))]
            expect(value(where, c=points[0]), f"the witness of {text}")
        for c in points if result.verdict != "unknown" else ():
            gap = (value(bound, c=c) - quadrature(body, low, high, c)) * (1 if op == "<=" else -1)
            is_right = {"proved": gap > -1e-12, "refuted": gap < 1e-12}.get(result.verdict)
            expect(is_right, f"{text} {op} {bound} for {where}")
    return result.verdict


def series(draw):
    """Whether it converges follows from its exponents, and a sum with a factorial is added up directly."""
    if draw.random() < 0.5:
        p, q = draw.choice((0.5, 1, 1, 1.5, 2)), draw.choice((-1, 0, 1, 2))
        result = check(f"sum(1/(k^{p}*log(k)^({q})), k, 2, inf) <= 1000")
        expect(
            result.verdict in ("unknown", "proved" if (p, q) > (1, 1) else "undefined"), f"exponents {p}, {q}"
        )
        return result.verdict
    low, weight = draw.randint(1, 3), draw.choice(("1", "k", "k^2", "(k + 2)", "k*(k - 1)"))
    body = f"{weight}*x^k" + draw.choice(
        ("/factorial(k)", "/factorial(k - 1)", "/2^k", "/(k*3^k)", "/factorial(k + 1)")
    )
    with mpmath.workdps(30):
        at = {
            x: mpmath.fsum(value(body, k=mpf(k), x=mpf(x)) for k in range(low, 150)) for x in (0.25, 0.5, 1)
        }
        bound = f"{float(at[1] * draw.choice((0.99, 1.01))):.6f}"
        result = check(f"sum({body}, k, {low}, inf) <= {bound}", "1/4 <= x <= 1", 2 * WORK)
        expect(
            result.verdict in ("unknown", "proved" if at[1] <= value(bound) else "refuted"),
            f"{body} from {low}",
        )
    return result.verdict


def verdict_fits(result, gap, points):
    """`gap(c)` is how far the claim is from failing. A proof must hold at all the points."""
    if result.verdict == "refuted":
        expect(gap(value(result.witness.get("c", points[0]))) < 1e-9, str(result))
    elif result.verdict != "unknown":
        expect(result.verdict == "proved" and all(gap(c) > -1e-9 for c in points), str(result))
    return result.verdict


def near_tie(draw, text, exact):
    """Compares a term with a bound that is a little too small, or large enough, at its worst point."""
    shape, sign = draw.choice(("1", "c", "1/c", "1/sqrt(c)", "1/c^2")), draw.choice((1, 1, -1))
    points = [mpf(k) / 4 for k in (4, 2, 3, 6, 8)]
    worst = max(sign * exact(c) / value(shape, c=c) for c in points)
    bound = f"{float(sign * (worst + abs(worst) * draw.choice((-0.02, 0.05, 0.4, 0.9)))):.6f}*{shape}"
    result = check(f"{text} {'<=' if sign > 0 else '>='} {bound}", "1/2 <= c <= 2", 3 * WORK)
    return verdict_fits(result, lambda c: sign * (value(bound, c=c) - exact(c)), points)


def compared_series(draw):
    """Terms that fall fast enough to be added up directly, though some rise at first."""
    weight = draw.choice(
        ("1", "1", "k", "sqrt(k + c)", "1/(k + c)", "1/(1 + k)^2", "(k - 2)", "log(c + k + 1)")
    )
    decay = draw.choice(("exp(-c*k^2)", "exp(-c*k)", "2^(-k)", "(c/3)^k", "exp(-(k - c)^2)", "(-c/3)^k"))
    body, low = f"{weight}*{decay}", draw.randint(0, 2)
    with mpmath.workdps(20):
        return near_tie(
            draw,
            f"sum({body}, k, {low}, inf)",
            lambda c: mpmath.fsum(value(body, k=mpf(k), c=c) for k in range(low, 110)),
        )


def euler_integral(draw):
    powers = ("c", "(c - 1)", "(1/2)", "(2*c)", "(-1/3)")
    p, q = draw.choice(powers), draw.choice(powers)
    with mpmath.workdps(20):
        if draw.random() < 0.5:
            text = f"integral(x^{p}*(1 - x)^{q}, x, 0, 1)"
            return near_tie(draw, text, lambda c: mpmath.beta(value(p, c=c) + 1, value(q, c=c) + 1))
        text = f"integral(x^{p}*exp(-c*x), x, 0, inf)"
        return near_tie(draw, text, lambda c: mpmath.gamma(value(p, c=c) + 1) / c ** (value(p, c=c) + 1))


def limit(draw):
    """A limit or a remainder at 0, for each sign of a parameter. At x = 1e-40 the body is all but there."""
    parts = (
        "exp(c*x)",
        "log(1 + x)",
        "sqrt(1 + c*x)",
        "cos(x)",
        "1/(1 - x)",
        "abs(x)",
        "(1 + x)^c",
        "c*x",
        "x",
    )
    parts += ("1", "atan(c*x)", "max(c*x, x)", "floor(c + x)")
    top = " - ".join(draw.choice(parts) for _ in range(draw.randint(2, 3)))
    power, sides = draw.choice((0, 1, 1, 2)), draw.choice(((1,), (1, -1)))
    points, body = [mpf(k) / 2 for k in (2, -2, -1, 0, 1, 4)], f"({top})/x^{power}"

    def near(c):
        return [value(body, x=side * mpf(10) ** -40, c=c) for side in sides]

    with mpmath.workdps(200):
        if draw.random() < 0.4:
            result = check(f"{top} = O(x^{power})", ["-1 <= c <= 2", "x -> 0" + "+" * (sides == (1,))])
            if result.verdict == "refuted":
                at = {name: value(t, s=mpf(10) ** 40, C=mpf(1000)) for name, t in result.witness.items()}
                expect(abs(value(body, **at)) > 1000, str(result))
            for c in points if result.verdict not in ("unknown", "refuted") else ():
                expect(max(map(abs, near(c))) <= value(result.constant) + 1e-9, str(result))
            return result.verdict
        bound = draw.choice(("0", "c", "1/2", "1 + abs(c)"))
        side = ', "+"' * (sides == (1,))
        result = check(f"lim({body}, x, 0{side}) <= {bound}", "-1 <= c <= 2")
        if result.verdict == "undefined":
            above, below = near(value(result.witness["c"]))
            expect(abs(above - below) > 1e-9, str(result))
            return result.verdict
        for c in points if result.verdict == "proved" else ():
            expect(abs(near(c)[0] - near(c)[-1]) < 1e-9 or max(near(c)) < -1e30, str(result))
        return verdict_fits(result, lambda c: value(bound, c=c) - near(c)[0], points)


def optimum(draw):
    """No point of a grid beats an optimum, and the best of them comes close."""
    falling = draw.choice(("c/x", "1/x^2", "exp(-c*x)", "c/sqrt(x)", "-log(x)", "abs(x - c)", "(x - c)^2"))
    rising = draw.choice(("x", "c*x", "x^2", "sqrt(x)", "log(1 + x)", "max(x, c)", "x/(1 + x)"))
    low, high = draw.choice((("0", "inf"), ("1", "inf"), ("0", "1"), ("1/4", "c"), ("c", "3")))
    body = f"{falling} + {rising}"

    @cache
    def least(c):
        a, b = (mpmath.log(min(max(value(end, c=c), mpf(10) ** -40), mpf(10) ** 40)) for end in (low, high))
        for count in (240, *[8] * 16):  # each grid surrounds the best point of the last
            grid = mpmath.linspace(a, b, count)
            cost, best = min((value(body, x=mpmath.exp(t), c=c), i) for i, t in enumerate(grid))
            a, b = grid[max(best - 1, 0)], grid[min(best + 1, count - 1)]
        return cost

    with mpmath.workdps(20):
        if draw.random() < 0.5:
            text = f"infimum({body}, x in ({low}, {high}))"
            if least(mpf(1)) < -20:
                expect(check(f"{text} <= 0", "1/2 <= c <= 2").verdict in ("undefined", "unknown"), text)
                return "unbounded"
            return near_tie(draw, text, least)
        where = [
            "1/2 <= c <= 2",
            f"x {'>' if low == '0' else '>='} {low}",
            *[f"x <= {high}"] * (high != "inf"),
        ]
        result = bc.minimize(f"{body} + 0*c", "x", where, timeout=600, work=2 * WORK)
        for c in (mpf(k) / 8 for k in (5, 8, 15)):
            if not all(
                value(condition, c=c) for condition in result.conditions if condition.origin == "derived"
            ):
                continue
            if (exact := result.exact or result.limit) is not None:
                expect(abs(value(exact, c=c) - least(c)) < 1e-8, str(result))
            elif result.explicit is not None:
                ratio = value(result.explicit, c=c) / least(c)
                expect(1 / float(result.factor) - 1e-8 <= ratio <= float(result.factor) + 1e-8, str(result))
            else:
                expect(result.status == "unknown" or least(c) < -20, str(result))
    return result.status


KINDS = (order, expansion, limit, integral, euler_integral, series, compared_series, optimum)


def run(kind, seed):
    return kind(random.Random(f"{kind.__name__} {seed}"))


def main(count, first=0):
    tally = Counter()
    for seed in range(first, first + count):
        for kind in KINDS:
            try:
                tally[kind.__name__, run(kind, seed)] += 1
            except Exception as error:
                tally[kind.__name__, "FAULT"] += 1
                print(kind.__name__, seed, repr(error), flush=True)
    print(*(f"{kind} {outcome}: {number}" for (kind, outcome), number in sorted(tally.items())), sep="\n")
    print(*(f"{inference}: {number}" for inference, number in sorted(USED.items())), sep="\n")
    return any(outcome == "FAULT" for _, outcome in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:] or ["500"])))
