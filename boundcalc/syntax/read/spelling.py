"""The ways in which each symbol is spelt, as tables of token kind and text."""

from __future__ import annotations

Spelling = dict[str, tuple[str, str]]

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", f"{_LOWER} phi chi psi omega {_UPPER} ell".split(), strict=True
    )
)
GREEK_NAMES = frozenset(GREEK.values())
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "rho", "sigma", "phi", "kappa", "Delta")}
SHORT_GREEK = {"eps": "epsilon", "lam": "lambda", "lamb": "lambda", "lmbda": "lambda", "lamda": "lambda"}

# Marks on a letter, as they appear in its name, and the command that draws each.
ACCENTS = {
    "hat": "hat", "bar": "bar", "tilde": "tilde", "dot": "dot", "check": "check", "vec": "vec",
    "under": "underline", "cal": "mathcal", "bf": "mathbf", "frak": "mathfrak", "scr": "mathscr",
}  # fmt: skip
MARKS = frozenset({*ACCENTS, "star", "prime"})
COMBINING = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u0307": "dot"}

# Functions that may be written without brackets, as in `log n`.
OPERATORS = frozenset(
    {"log", "ln", "lg", "log2", "log10", "exp", "sqrt", "sin", "cos", "tan", "cot", "sec", "csc"}
    | {"sinh", "cosh", "tanh", "coth", "arcsin", "arccos", "arctan", "asin", "acos", "atan"}
)

CLOSING = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "⌊": "⌋", "⌈": "⌉", "|(": ")|"}
CLOSERS = frozenset(CLOSING.values())

NAME_IT = "give it a name with `let`, and hypotheses on that name"


def _all(spellings: str, kind: str, text: str = "") -> Spelling:
    return dict.fromkeys(spellings.split(), (kind, text or kind))


def _refused(spellings: str, message: str) -> Spelling:
    return {spelling: ("refused", message.format(spelling)) for spelling in spellings.split()}


KEYWORDS: Spelling = {
    **{word: (word, word) for word in ("and", "or", "in", "is", "implies")},
    **_all("for forall where when whenever if provided with", "for"),
    **_all("inf infty infinity oo", "inf"),
    **_refused(
        "not then else iff exists such that the of", "unsupported: the word '{}'; write relations only"
    ),
    **_refused("import", "unsupported: Python code; only formulas are read"),
    **_refused("nan NaN None True False", "not a number: {}"),
}

SYMBOLS: Spelling = {
    **{symbol: (symbol, symbol) for symbol in [*"+-*/^_!,()[]{}|⌊⌋⌈⌉√", "**", "//", "\\{", "\\}"]},
    **_all("− – ‐ ‑", "-"),
    **_all(r"× · ⋅ ∙ • ∗ \cdot \times \ast \cdotp", "*"),
    **_all(r"÷ ∕ ⁄ \div \slash", "/"),
    **_all(r"\star ⋆ ★", "star"),
    **_all(r"' ′ ’ \prime", "prime"),
    **_all(r"\%", "percent"),
    **_all(";", ","),
    **_all(r": \colon", ":"),
    **_all(r"< \lt", "rel", "<"),
    **_all(r"> \gt", "rel", ">"),
    **_all(r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq", "rel", "<="),
    **_all(r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq", "rel", ">="),
    **_all(r"= == := ≔ ≜ \coloneqq \triangleq", "rel", "=="),
    **_all(r"!= ≠ \ne \neq", "rel", "!="),
    **_all(r"&& \land", "and"),
    **_all(r"\lor", "or"),
    **{symbol: ("wedge", symbol) for symbol in ("∧", r"\wedge")},
    **{symbol: ("vee", symbol) for symbol in ("∨", r"\vee")},
    **_all(r"∈ \in", "in"),
    **_all(r"∀ \forall", "for"),
    **_all(r"==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow", "implies"),
    **_all(r"∞ \infty", "inf"),
    **_all(r"... .. … ⋯ \dots \ldots \cdots \dotsc", "dots"),
    **_all(r"∑ \sum", "sum"),
    **_all(r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac", "frac"),
    **_all(r"\binom \tbinom \dbinom", "binom"),
    **_all(r"\sqrt", "sqrt"),
    **_all(r"\over", "over"),
    **_all(r"\choose", "choose"),
    **_all(r"\lfloor", "⌊"),
    **_all(r"\rfloor", "⌋"),
    **_all(r"\lceil", "⌈"),
    **_all(r"\rceil", "⌉"),
    **_all(r"\lbrace", "\\{"),
    **_all(r"\rbrace", "\\}"),
    **_all(r"\lbrack", "["),
    **_all(r"\rbrack", "]"),
    **_all(r"\lvert", "|("),
    **_all(r"\rvert", ")|"),
    **_all(r"\vert ∣", "|"),
    **_all(r"\| ‖ ∥ \Vert \lVert \rVert \parallel", "norm"),
    **_all("ℕ", "set", "N"),
    **_all("ℤ", "set", "Z"),
    **_all("ℝ", "set", "R"),
    **_all("∆", "name", "Delta"),
    **{letter: ("name", name) for letter, name in GREEK.items()},
    **{f"\\{name}": ("name", name) for name in GREEK_NAMES},
    **{f"\\{variant}": ("name", name) for variant, name in VARIANTS.items()},
    **_all(r"\eps", "name", "epsilon"),
    **{f"\\{name}": ("function", name) for name in (OPERATORS - {"sqrt"}) | {"min", "max", "erf", "erfc"}},
    **{f"\\{command}": ("accent", mark) for mark, command in ACCENTS.items()},
    **_all(r"\widehat", "accent", "hat"),
    **_all(r"\overline", "accent", "bar"),
    **_all(r"\widetilde", "accent", "tilde"),
    **_all(r"\boldsymbol \bm", "accent", "bf"),
    **_refused(
        r"\lesssim \gtrsim \approx \sim \simeq \asymp \ll \gg \propto \lessapprox \gtrapprox \preceq \succeq"
        r" \prec \succ \cong \equiv ≲ ≳ ≈ ∼ ≃ ≍ ≪ ≫ ∝ ≡ << >> <~ >~ ~= ~",
        "not an exact relation: {}; state it with an explicit constant, as in a <= C*b",
    ),
    **_refused(
        r"\int \iint \oint \prod \lim \limsup \liminf \sup \inf \arg \argmin \argmax \partial \nabla \Pr \det"
        r" \langle \rangle \top \mid ∫ ∏ ∂ ∇ ⟨ ⟩ 𝔼 ℙ",
        "unsupported: {} has no value as a formula in real numbers; " + NAME_IT,
    ),
    **_refused(r"\pm \mp ± ∓", "ambiguous: {} stands for two formulas; check each sign by itself"),
    **_refused(
        r"\to \rightarrow \iff \Leftrightarrow \exists \neg \not \notin \cup \cap \setminus \bmod \mod \pmod"
        r" \circ → ⇔ ∃ ¬ ∉ ∪ ∩ ->",
        "unsupported: {}",
    ),
    **_refused("=> =< <>", "unknown relation: {}; write >=, <= or !=, or ==> for 'implies'"),
    **_refused("%", "unsupported: %; write 5% as 0.05, and a remainder with floor"),
    **_refused('" ` @', "unsupported: Python code or quoted text ({}); only formulas are read"),
}
