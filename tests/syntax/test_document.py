import os

import pytest

from boundcalc import InputError
from boundcalc.syntax.document import Begin, Directive, read_document, read_source


def displays(source):
    return [f.text.replace(" ", "") for f in read_source(source).formulas if f.environment]


def paper(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    return read_document(folder / "main.tex")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\newcommand{\beq}{\begin{equation}}\def\eeq{\end{equation}} \beq a<b \eeq", "a<b"),
        (r"\newcommand{\al}[1]{\begin{align}#1\end{align}} \al{a&<b}", "a&<b"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq}a<b\end{eq}", "a<b"),
        (r"\NewEnviron{eq}{\[\BODY\]} \begin{eq}a<b\end{eq}", "a<b"),
        (r"\begin {align} a<b \end {align}", "a<b"),
        (r"\begin{alignat}{2} a<b \end{alignat}", "a<b"),
        (r"\begin{IEEEeqnarray}{rCl} a&<&b \end{IEEEeqnarray}", "a&<&b"),
        (r"\begin{dmath*}[compact] a<b \end{dmath*}", "a<b"),
        (r"$x$$y$ $$a<b$$", "a<b"),
        (r"\[ a<b \text{ if $c$} \]", r"a<b\text{if$c$}"),
        (r"\newcommand\f[2][2]{#2^#1} \[ \f{a}<\f[3]b \]", "a^2<b^3"),
        (r"\def\pair(#1,#2){#2-#1} \[ \pair(a,{b,c}) \]", "{b,c}-a"),
        (r"\def\t{a+b} \[ \frac1\t \]", r"\frac1{a+b}"),
        (r"\let\old\phi \renewcommand\phi{\hat\old} \[ \phi \]", r"\hat\phi"),
        (r"\def\x{a} {\def\x{b}} \begin{center}\def\x{c}\end{center} \[ \x \]", "a"),
        (r"\def\x{a} {\gdef\x{b}} \providecommand\x{c} \[ \x \]", "b"),
        (
            r"\DeclarePairedDelimiter\ip\langle\rangle \[ \ip*{a}\ip[\big]{b} \]",
            r"\left\langlea\right\rangle\left\langleb\right\rangle",
        ),
        (r"\NewDocumentCommand\E{o m}{E\IfValueT{#1}{_{#1}}[#2]} \[ \E{a}+\E[p]{b} \]", "E[a]+E_{p}[b]"),
        (r"\newcommand\n[1][]{n\ifthenelse{\equal{#1}{}}{}{_#1}} \[ \n+\n[i] \]", "n+n_i"),
        (r"\newcommand\n[1]{\if\relax\detokenize{#1}\relax a\else b\fi} \[ \n{}\n{\x} \]", "ab"),
        (r"\def\n{\@ifstar{a}{b}} \[ \n*\n \]", "ab"),
        (r"\def\v#1{\expandafter\def\csname v#1\endcsname{\vec#1}} \v x \[ \vx \]", r"\vecx"),
        (r"\newglossaryentry{g}{name={$\gamma$}, description={a, b}} \[ \gls{g} \]", r"\gamma"),
        (r"\[ a \uncover<2->{< b} \]", "a<b"),
        ("\\[ a % < c\n < b\\% \\]", r"a<b\%"),
    ],
)
def test_a_display_is_read_as_tex_would_expand_it(source, expected):
    assert displays(source) == [expected]


@pytest.mark.parametrize(
    "hidden",
    [
        r"\iffalse \ifx a b \else \fi \[c\] \fi",
        r"\newif\ifdraft \ifdraft \[c\] \fi",
        r"\newif\iflong \longtrue \iflong \else \[c\] \fi",
        r"\begin{comment} \[c\] \end{comment}",
        r"\begin{verbatim} \[c\] \end{verbatim}",
        r"\excludecomment{old} \begin{old} \begin{align}c\end{align} \end{old}",
        r"\verb|\[c\]| \url{a%b}",
        r"\newcommand{\ignore}[1]{} \ignore{\[c\]}",
        r"\newcommand{\unused}{\[c\]}",
    ],
)
def test_what_is_never_typeset_is_left_out(hidden):
    assert displays(rf"\[a\] {hidden} \[b \iff b\]") == ["a", r"b\iffb"]


def test_both_branches_of_an_unknown_test_are_read():
    assert displays(r"\ifpdf \[a\] \else \[b\] \fi \[c\]") == ["a", "b", "c"]


def test_each_sign_has_the_line_where_it_stands():
    (formula,) = read_source("\\def\\lt{<\n}\n\\begin{align}\na\n\\lt b % note\n\n= c\n\\end{align}").formulas
    assert [formula.place_at(formula.text.index(sign)).line for sign in "<="] == [5, 7]


@pytest.mark.parametrize(
    "macros",
    [
        r"\def\a{\a}",
        r"\def\a{\a\a}",
        r"\def\a{\b{x}}\def\b#1{\b{#1#1}}",
        r"\def\a{\p0}"
        + "".join(
            rf"\def\{a}#1{{\{b}0\{b}0\{b}0\{b}0\{b}0\{b}0}}"
            for a, b in zip("pqrstuvwxy", "qrstuvwxyz", strict=True)
        ),
    ],
)
def test_an_endless_macro_costs_only_its_own_display(macros):
    first, second = read_source(macros + r"\[ \a < b \] \[ c < d \]").formulas
    assert "without end" in first.fault
    assert (second.text, second.fault) == ("c < d", "")


def test_an_unclosed_display_ends_at_the_next_one():
    first, second = read_source(r"\[ a < b and so \[ c < d \]").formulas
    assert "never closed" in first.fault
    assert (second.text, second.fault) == ("c < d", "")


def test_inputs_and_local_packages_are_followed(tmp_path):
    document = paper(
        tmp_path,
        main_tex="\\usepackage[on]{own}\\begin{document}\\input{part}\n"
        "\\input gone \\[c\\]\\end{document}\\[d\\]",
        own_sty=r"\newif\ifon\DeclareOption{on}{\ontrue}\ifon\def\x{a}\fi\newtheorem{lm}{Lemma}",
        part_tex="\\begin{document}\n\\begin{lm}\\[\\x\\]\\end{lm}"
        "\\input{part}\\input{main}\\end{document}\\[b\\]",
    )
    places = [(os.path.basename(f.place.file), f.place.line, f.text) for f in document.formulas]
    assert places == [("part.tex", 2, "a"), ("main.tex", 2, "c")]
    assert [piece.heading for piece in document.pieces if isinstance(piece, Begin)] == ["Lemma"]
    assert [notice.message.split(" ", 1)[1] for notice in document.notices] == [
        *["inputs itself"] * 2,
        "is missing",
    ]


def test_nothing_outside_the_folder_is_read_or_run(tmp_path):
    (tmp_path / "private.tex").write_text(r"\[secret\]")
    (folder := tmp_path / "paper").mkdir()
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    os.mkfifo(folder / "pipe.tex")
    inputs = ["../private", tmp_path / "private", "link", "pipe", f'|"touch {tmp_path}/ran"']
    document = paper(folder, main_tex="".join(rf"\input{{{name}}}" for name in inputs))
    assert (document.formulas, len(document.notices), (tmp_path / "ran").exists()) == ([], 5, False)
    assert [f.text for f in read_document(folder / "main.tex", [tmp_path]).formulas] == ["secret"] * 3


def test_a_file_reads_alike_however_it_was_saved(tmp_path):
    (tmp_path / "main.tex").write_bytes(b"\xef\xbb\xbfR\xe9nyi\r\n% c\r\n\\[ a\r\n< b \\]")
    (formula,) = read_document(tmp_path / "main.tex").formulas
    assert (formula.text, formula.place_at(2).line) == ("a < b", 4)
    (tmp_path / "main.tex").write_text(r"\[ a < b \]", encoding="utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        read_document(tmp_path / "main.tex")


def test_a_directive_is_expanded_and_comes_before_its_display():
    directive, formula = read_source("\\def\\e{x}\\[ a\n% boundcalc: assume \\e > 0\n< b \\]").pieces
    assert isinstance(directive, Directive)
    assert (directive.text, formula.text) == ("assume x> 0", "a < b")
