"""Text, LaTeX and sympy to terms, and back."""

from .elaborate.conditions import Condition, Definition
from .elaborate.formulas import is_formula, require_formula, require_term
from .elaborate.names import twin_key
from .elaborate.problem import Problem, read_expression, read_problem
from .elaborate.reading import as_sequences, parse_any, parse_formula, parse_term, read_back, reads_back
from .values import Formula, from_sympy, match_name, read_any, read_name, read_value, to_sympy
from .write.latex import latex
from .write.plain import plain

__all__ = [
    "Condition",
    "Definition",
    "Formula",
    "Problem",
    "from_sympy",
    "is_formula",
    "latex",
    "match_name",
    "parse_any",
    "parse_formula",
    "parse_term",
    "plain",
    "read_any",
    "read_expression",
    "read_name",
    "read_problem",
    "read_value",
    "as_sequences",
    "read_back",
    "reads_back",
    "require_formula",
    "require_term",
    "to_sympy",
    "twin_key",
]
