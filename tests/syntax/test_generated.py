"""LaTeX is generated together with its meaning, in the many ways that people write one thing."""

import random

import pytest

from boundcalc import InputError
from boundcalc.kernel.terms import ONE, application, make, num, rel, var
from boundcalc.syntax import parse_any, plain
from boundcalc.syntax.elaborate.paper import Notation, readings
from boundcalc.syntax.read.parser import parse

SIZES = [("", ""), (r"\left", r"\right"), (r"\bigl", r"\bigr"), (r"\Big", r"\Big")]
SPACES = [" ", " ", r"\,", r"\; ", "\n ", r"\! "]
LETTERS = {
    "x": "x",
    "n": "n",
    r"\delta ": "delta",
    r"\hat\mu ": "mu_hat",
    r"{\bar y}": "y_bar",
    "c^*": "c_star",
}
NOTATION = Notation(scalars=set(LETTERS.values()))


class Writer:
    """Each method gives a text and its term."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def fenced(self, text, pairs=("()", "[]")):
        (left, right), (opening, closing) = self.pick(SIZES), self.pick(pairs)
        return f"{left}{opening} {text} {right}{closing} "

    def sum(self, depth, indices):
        (one, first), (other, second) = self.product(depth, indices), self.product(depth, indices)
        return self.pick(
            [(one, first), (f"{one} + {other}", first + second), (f"{one}-{other}", first - second)]
        )

    def product(self, depth, indices):
        (one, first), (other, second) = self.factor(depth, indices), self.factor(depth, indices)
        times = self.pick([r"\cdot ", r"\times ", self.pick(SPACES)])
        if times in SPACES and (other[0] == "(" or other.startswith(("[", r"\left", r"\big", r"\Big", "|"))):
            times = r"\cdot "
        return self.pick([(one, first), (one + times + other, first * second)])

    def factor(self, depth, indices):
        if depth:
            return self.pick([self.applied, self.applied, self.binder])(depth - 1, indices)
        if indices and self.pick([True, False]):
            index = self.pick(indices)
            return self.pick(
                [
                    (f"a_{index} ", application("a[#]", var(index))),
                    (f"a_{{{index}+1}}", application("a[#]", var(index) + 1)),
                ]
            )
        text = self.pick(list(LETTERS))
        return text, var(LETTERS[text])

    def applied(self, depth, indices):
        (text, term), (other, second) = self.sum(depth, indices), self.factor(0, indices)
        bars = ("||", (r"\vert", r"\vert"))
        return self.pick(
            [
                (self.fenced(text) + self.pick(["^2 ", "^{2}"]), term ** num(2)),
                (self.pick([r"\frac", r"\tfrac"]) + f"{{{text}}}{{{other}}}", term / second),
                (rf"{{{text} \over {other}}}", term / second),
                (rf"\sqrt{{{text}}}", make("sqrt", term)),
                (self.pick([r"\log", r"\ln", r"\operatorname{log}"]) + self.fenced(text), make("log", term)),
                (self.pick([f" e^{{{text}}}", r"\exp" + self.fenced(text)]), make("exp", term)),
                (self.pick([self.fenced(text, bars), rf"\lvert {text}\rvert "]), make("abs", term)),
                (
                    r"\max" + self.fenced(f"{text}, {other}", ("()", (r"\{", r"\}"))),
                    make("max", term, second),
                ),
                (
                    self.pick([r"\mathbb{E}", r"\mathbb E", r"\operatorname{\mathbb{E}}"])
                    + self.fenced(text, ["[]"]),
                    make("expect", term),
                ),
                (
                    self.pick([r"\Pr", r"\mathbb{P}"]) + self.fenced(rf"{text} \geq {other}"),
                    make("prob", rel(term, ">=", second)),
                ),
            ]
        )

    def binder(self, depth, indices):
        index = "tsij"[len(indices)]
        text, body = self.product(depth, [*indices, index])
        sign, op = self.pick(
            [(r"\sum", "sum"), (r"\sum\limits", "sum"), (r"\prod", "prod"), (r"\max", "maximum")]
        )
        ranges = [
            f"_{{{index}=1}}^T ",
            f"^{{T}}_{{{index} = 1}}",
            rf"_{{{index} \in [T]}}",
            rf"_{{{index}=1,\ldots,T}}",
        ]
        return self.fenced(sign + self.pick(ranges) + text, ["()"]), make(op, body, var(index), ONE, var("T"))


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100, 200)], ids=str)
def test_generated_latex_has_its_meaning(seeds):
    refused = 0
    for seed in seeds:
        text, term = Writer(seed).sum(seed % 3, [])
        assert plain(term) in map(plain, readings(parse(text, True), NOTATION)), text
        try:
            assert plain(parse_any(f"${text}$")) == plain(term), text
        except InputError as refusal:
            assert str(refusal).startswith("ambiguous"), text
            refused += 1
    assert refused < len(seeds) / 10
