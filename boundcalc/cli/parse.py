r"""Show how a formula is read, in plain syntax.

boundcalc parse '\sqrt{\frac{2\log(1/\delta)}{n}}'
boundcalc parse "√(2 log(1/δ)/n)" --latex
"""

from __future__ import annotations

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="plain, Python, Unicode or LaTeX")


def run(args: argparse.Namespace) -> int:
    from ..api.parse import parse
    from ..report.render.markdown import markdown_line
    from ..report.render.records import json_line

    formula = parse(args.text)
    record = {"formula": str(formula), "latex": formula.latex(), "variables": sorted(formula.term.free)}
    forms = {"json": json_line(record), "latex": formula.latex(), "markdown": markdown_line(formula.term)}
    print(forms.get(args.format, formula))
    return 0
