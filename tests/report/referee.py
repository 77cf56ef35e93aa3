"""Reads a printed proof back, and checks each of its statements at sample points.

It sees only the text, with the formulas marked. It follows what the text supposes, defines and ranges over,
differentiates and takes limits numerically, and holds each named function against its goal.

    python tests/report/referee.py        every claim of the corpus, in a few minutes
"""

import random
import re
import sys
import tomllib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from flint import arb, ctx, fmpq

import boundcalc as bc
from boundcalc.api.problems import problem
from boundcalc.catalogue.steps import STEP_FILES
from boundcalc.kernel.ball import Point, rational
from boundcalc.kernel.errors import Undecided, Undefined
from boundcalc.kernel.terms import RELATIONS, conjuncts, subterms
from boundcalc.report.model import Styled, parts
from boundcalc.report.render.text import plain_line
from boundcalc.report.verdicts import proof_outline
from boundcalc.search import shortened
from boundcalc.syntax import parse_any

BITS, POINTS, TRIES = 700, 8, 30
STEP = fmpq(1, 2**150)  # of a difference quotient
FORMULA = "«[^»]*»"
LIST = rf"{FORMULA}(?:(?:, | and ){FORMULA})*"
RANGE = (
    rf"For (?:all (?:real ({LIST}))?(?: and )?(?:integers ({LIST}))?(?: with ({LIST}))?|(?:real )?({LIST}))"
    "(?= we |, interval)"
)


class FalseStatement(AssertionError):
    pass


def marked(judgement):
    """Each line's number and text, with every formula between guillemets."""
    outline = proof_outline(judgement)
    spelt = (
        "".join(p.text if isinstance(p, Styled) else f"«{plain_line(p)}»" for p in parts(line))
        for line in outline.lines
    )
    return dict(zip((label.rstrip(".") for label in outline.labels), spelt, strict=True))


def formulas(text):
    return re.findall("«([^»]*)»", text or "")


@dataclass
class Scope:
    points: list
    goal: str = ""
    functions: dict = field(default_factory=dict)  # name -> its variables and its body


class Referee:
    def __init__(self, claim, start):
        self.claim, self.random, self.counts = claim, random.Random(0), Counter()
        self.scopes = {}
        points = [{name: Point({}).value(value) for name, value in start.items()}] * POINTS
        for _ in range(3):
            moved = self.explore(points, claim.variables, claim.hypotheses, claim.integers, some=True)
            points = (moved + points)[: POINTS - 1] + points[-1:]
        self.points = points

    # Reading and evaluating formulas

    def read(self, text, functions):
        """A term, in which each call of a named function is a variable, and what those stand for."""
        calls = {}
        pattern = rf"(?<![\w'])({'|'.join(functions)})('*)\("
        while functions and (call := re.search(pattern, text)):
            depth, end = 1, call.end()
            while depth:
                depth += {"(": 1, ")": -1}.get(text[end], 0)
                end += 1
            inside, name = text[call.end() : end - 1], f"zz_{len(calls)}"
            arguments = inside.split(", ") if len(functions[call[1]][0]) > 1 else [inside]
            calls[name] = call[1], len(call[2]), list(map(parse_any, arguments))
            text = f"{text[: call.start()]}({name}){text[end:]}"
        return parse_any(text), calls

    def place(self, calls, point, functions):
        """The point, with a value for each call."""
        values = {}
        for name, (function, primes, arguments) in calls.items():
            at = [Point(point).value(argument) for argument in arguments]
            values[name] = self.call(function, primes, at, point, functions)
        return Point(point | values)

    def call(self, function, primes, at, point, functions):
        if primes:
            step = STEP * (rough(abs(at[0])) if 0 < abs(at[0]) < 1 else 1)
            low, high = (
                self.call(function, primes - 1, [at[0] + d], point, functions) for d in (-step, step)
            )
            return (high - low) / (2 * step)
        variables, (term, calls) = functions[function]
        return self.place(calls, point | dict(zip(variables, at, strict=True)), functions).value(term)

    def explore(self, points, names, conditions, integers=(), some=False):
        """Points with new values for these variables, that meet the conditions."""
        found = []
        sides = [side for c in conditions for r in subterms(c) if r.op in RELATIONS for side in r.args]
        for point in points:
            anchors = [fmpq(0), fmpq(1)]
            for side in sides:
                with suppress(Undecided, Undefined, KeyError):
                    anchors.append(rough(Point(point).value(side)))
            for _ in range(TRIES):
                moving = [n for n in names if n not in point or not some or self.random.random() < 0.5]
                trial = point | {n: self.propose(anchors, point.get(n), n in integers) for n in moving}
                if all(meets(Point(trial), condition) for condition in conditions):
                    found.append(trial)
                    break
        return found

    def propose(self, anchors, old, whole):
        anchors = anchors + [rough(old)] * len(anchors) if old is not None else anchors
        first, second = self.random.choice(anchors), self.random.choice(anchors)
        share = fmpq(self.random.randrange(1, 1024), 1024)
        if first != second and self.random.random() < 0.4:
            value = first + share * (second - first)
        else:
            size = (
                abs(first) if first and self.random.random() < 0.3 else fmpq(4) ** self.random.randint(-2, 3)
            )
            value = first + self.random.choice((-1, 1)) * share * size
        return fmpq(value.floor()) if whole else value

    # Checking statements

    def each(self, scope, text, check):
        for point in scope.points:
            try:
                agrees = check(point)
            except Undecided:
                self.counts["undecided"] += 1
                continue
            except Undefined as error:
                raise FalseStatement(f"«{text}» has no value at {shown(point)}") from error
            if not agrees:
                raise FalseStatement(f"«{text}» is false at {shown(point)}")
            self.counts["checks"] += 1
        self.counts["statements"] += 1
        self.counts["unsampled"] += not scope.points

    def true(self, scope, text):
        term, calls = self.read(text, scope.functions)
        self.each(scope, text, lambda point: truth(self.place(calls, point, scope.functions), term))

    def gap(self, text):
        """The larger side minus the smaller, as text."""
        left, op, right = re.split(" ([<>!]?=|[<>]) ", text)
        return f"(({right}) - ({left}))" if "<" in op else f"(({left}) - ({right}))"

    def tends(self, scope, approach, function, limit):
        name, edge = approach.split(" -> ")
        (term, calls), target = self.read(function, scope.functions), parse_any(limit)

        def error(point, distance):
            if edge.lstrip("-") == "inf":
                x = (-1 if edge[0] == "-" else 1) / distance
            else:
                end = Point(point).value(parse_any(edge))
                x = end + (distance if point[name] > end else -distance)
            value = self.place(calls, point | {name: x}, scope.functions).value(term)
            found = abs(arb(value - Point(point).value(target)))
            if not found.rad() < 1e-15:
                raise Undecided("too far out")
            return found

        def approaches(point):
            with ctx.workprec(3 * BITS):
                far, near = error(point, fmpq(1, 10**30)), error(point, fmpq(1, 10**240))
            return not near > 1e-12 or near < far * 0.9

        self.each(scope, f"{function} -> {limit}", approaches)

    # Following the text

    def check(self, lines, goal):
        for number, text in lines.items():
            scope = self.scopes.get(number) or Scope(self.points, goal)
            assert "." not in number or number in self.scopes, f"nothing cites {number}"
            for sentence in re.split(r"(?<=\.) (?=[A-Z])", text):
                scope = self.sentence(scope, sentence)
        assert self.scopes.keys() <= lines.keys(), "a line is cited and missing"

    def sentence(self, scope, text):
        """Check one sentence, and return the scope of the next."""
        for number in re.findall(r"\(see ([\d.]+)\)", text):
            self.scopes[number] = scope
        if text.startswith("We distinguish the cases "):
            self.true(scope, " or ".join(f"({case})" for case in formulas(text)))
            return scope
        if found := re.match(rf"For the step, let «(\w+)» be an integer with ({LIST}), and ", text):
            conditions = list(map(parse_any, formulas(found[2])))
            scope = replace(scope, points=self.explore(scope.points, [found[1]], conditions, [found[1]]))
            text = text[found.end() :]
        if found := re.match(rf"(?:We may s|S|s)uppose (?:instead )?that ({LIST})", text):
            conditions = list(map(parse_any, formulas(found[1])))
            kept = [p for p in scope.points if all(meets(Point(p), c) for c in conditions)]
            return replace(scope, points=kept)
        if found := re.match(r"Put «(\S+) = ([^»]*)»", text):
            scope, text = self.put(scope, found[1], parse_any(found[2])), text[found.end() :]
        if found := re.match(r"For «(\w+) = ([^»]*)» the claim reads «([^»]*)»", text):
            self.true(self.put(scope, found[1], parse_any(found[2])), found[3])
            return scope
        if found := re.match(r"At «\w+ = ([^»]*)», «(\w+)» and its first (\d+) derivatives vanish", text):
            edge, name, count = found.groups()
            with ctx.workprec(BITS + 100 * int(count)):  # then it is smaller than h^count, at a distance h
                self.true(scope, f"abs({name}({edge} + 2^(-100)))*2^(100*{count} + 50) < 1")
            return scope
        if found := re.match(RANGE, text):
            inner = self.clauses(self.ranged(scope, found), text[found.end() :])
            return inner if " we show " in text else scope
        return self.clauses(scope, text)

    def put(self, scope, name, term):
        points = []
        for point in scope.points:
            with suppress(Undecided):
                points.append(point | {name: Point(point).value(term)})
        return replace(scope, points=points)

    def ranged(self, scope, found):
        reals, integers, conditions, ends = (list(map(parse_any, formulas(part))) for part in found.groups())
        if ends:  # the variable stands first, or in the middle of a chain
            reals, conditions = [conjuncts(ends[0])[-1].args[0]], ends
        names, integers = ([variable.value for variable in group] for group in (reals + integers, integers))
        return replace(scope, points=self.explore(scope.points, names, conditions, integers, len(names) > 1))

    def clauses(self, scope, text):
        goal, factor = scope.goal, "1"
        if found := re.search(r"(?:where|Let) «(\w+)\(([^=]*)\) = ([^»]*)»", text):
            variables = [parse_any(name).value for name in found[2].split(", ")]
            body = self.read(found[3], scope.functions)
            scope = replace(scope, functions=scope.functions | {found[1]: (variables, body)})
            text = text.replace(found[0], "")
        is_rescaling = bool(re.match("(After (multiplying|dividing) by|It suffices|Write this as)", text))
        for found in re.finditer("«([^»]*)»", text):
            before, formula = text[: found.start()].lower(), found[1]
            head = re.split(" [<>!]?= | [<>] ", formula)[0]
            if before.endswith(("multiplying by ", "multiplied by ", "dividing by ")):
                factor = f"1/({head})" if before.endswith("dividing by ") else f"({head})"
                self.true(scope, f"{head} > 0")
            elif before.endswith("difference of the sides is "):
                self.true(
                    scope, f"{head} = {factor if before.startswith('multiplied') else 1}*{self.gap(goal)}"
                )
            elif before.endswith(("show ", "write this as ")):
                if is_rescaling:
                    self.true(scope, f"{self.gap(formula)} = {factor}*{self.gap(goal)}")
                goal = formula
            elif before.endswith("tends to "):
                self.tends(scope, *formulas(text[: found.start()])[-2:], head)
            elif before.endswith("to contradict "):
                continue
            if " -> " not in formula and re.search(" [<>!]?= | [<>] | is an integer", formula):
                self.true(scope, formula)
        if "the two sides are equal" in text.lower():
            self.true(scope, f"{self.gap(goal)} = 0")
        if (
            re.search("no point meets|contradict each other|is a contradiction", text.lower())
            and scope.points
        ):
            raise FalseStatement(f"{shown(scope.points[0])} meets the conditions")
        return replace(scope, goal=goal)


def rough(number):
    """A short rational near a number."""
    if not abs(arb(number)) < 1e200:
        raise Undecided("too large")
    with ctx.workprec(40):
        return rational(arb(number) + 0) if abs(arb(number)) > 1e-200 else fmpq(0)


def shown(point):
    return {name: float(arb(value)) for name, value in point.items()}


def truth(place, formula, lenient=True):
    """Sides that agree to 30 digits count as equal. If `lenient`, they may also count as different."""
    if formula.op not in RELATIONS:
        if formula.op not in ("and", "or"):
            raise Undecided("not a relation")
        answers = (
            truth(place, part) if lenient and formula.op == "and" else meets(place, part)
            for part in formula.args
        )
        return all(answers) if formula.op == "and" else any(answers)
    left, right = map(place.value, formula.args)
    gap = left - right
    if type(gap) is fmpq and (not gap or not lenient):
        sign = (gap > 0) - (gap < 0)
    else:
        margin = (abs(arb(left)) + abs(arb(right))) * 1e-30 + 1e-45
        if not arb(gap).rad() < margin:
            raise Undecided("too wide")
        sign = (arb(gap) > margin) - (arb(gap) < -margin)
        if not sign and lenient:
            return True
    return {"<": sign < 0, "<=": sign <= 0, "==": not sign, "!=": bool(sign), ">=": sign >= 0, ">": sign > 0}[
        formula.op
    ]


def meets(place, condition):
    try:
        return truth(place, condition, lenient=False)
    except (Undecided, Undefined):
        return False


def referee(judgement, lines=None):
    """Raises `FalseStatement`, or returns counts of what was checked."""
    claim = judgement.claim
    with ctx.workprec(BITS):
        reader = Referee(claim, judgement.point)
        reader.check(lines or marked(judgement), plain_line(claim.statement).replace("==", "="))
    return reader.counts


def corpus():
    """The arguments of `check` for each claim that is labelled true, by name."""
    folder = Path(__file__).parents[1] / "corpus"
    entries = [
        entry
        for path in [*STEP_FILES, *sorted(folder.rglob("*.toml"))]
        for entry in tomllib.loads(path.read_text("utf-8")).get("claim", [])
    ]
    keys = ("statement", "where", "integers", "let")
    return {e["name"]: {key: e.get(key) for key in keys} for e in entries if e.get("expect") == "proved"}


def scalar_proofs(question):
    """The proof that the search finds first, and the shorter one that `explain` tells."""
    try:
        if problem(**question).claim.theories:
            return []
    except bc.InputError:  # it needs its random variables or vectors named
        return []
    result = bc.check(**question, work=1000, timeout=300)
    first = result.outcome.judgement
    if result.verdict != "proved" or first.inference:
        return []
    return list({each.proof: each for each in (first, shortened(first))}.values())


def main():
    counts = Counter()
    for name, question in corpus().items():
        for judgement in scalar_proofs(question):
            try:
                counts += referee(judgement) + Counter(proofs=1)
            except FalseStatement as error:
                counts["false"] += 1
                print(f"{name}: {error}", flush=True)
    print(dict(counts))
    return bool(counts["false"])


if __name__ == "__main__":
    sys.exit(main())
