"""Where each formula of a document stands: in which lemma, proof or section, and in which sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...syntax.document import Begin, Directive, Document, End, Heading, Maths, Prose

FORMULA = "§"  # stands for a formula among the words of a sentence
FIRST_ITEM, NEXT_ITEM = "◦", "•"  # likewise for each \item

_KINDS = {
    "proof": r".*proof.*|pf|prf|solution|soln|sol",
    "theorem": r"(main|re|my)?(theorem|thm|theo|lem+a?|prop(osition)?|cor(o|ol|ollary)?|claim|fact|result"
    r"|conj(ecture)?|obs(ervation)?|property|restatable)|\w*(theorem|lemma)\w*",
    "definition": r"(my)?(def(n|i|inition)?|notation)",
    "assumption": r"(my)?(ass(um|ump|umption|p)?|asm|hyp(othesis)?|condition|setting)",
    "aside": r"ex(ample|ercise|mp|o)?(block)?|eg|rem(ark)?|rmk|note|problem|question|ques|counterexample",
    "float": r"algo(rithm\w*)?|figure|table|tabular\w*|wrapfigure|abstract",
}
_SENTENCE_END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\ba\.s)(?<!\bcf)(?<!\b[Ee]q)(?<!\bresp)(?<!\bi\.i\.d)(?<!\bw\.r\.t)"
    r"(?<!\bw\.p)(?<!\bThm)(?<!\bLem)(?<!\bal)[.?!](?=\s|$|\\)|\\par\b"
)
_ENDS_SENTENCE = re.compile(
    r"(?<!\\right)(?<!\\)\.(?:\s|[}&]|\\[\\,;:! ]|\\q?quad|\\no\w+|\\(?:label|tag)\{[^{}]*\})*$"
)
_QUANTIFIER = re.compile(rf"\b(?:all|any|every|each)\b[^,.{FORMULA}]*(?:{FORMULA}\s*(?:,|and)\s*)*$")
_MARKUP = re.compile(r"\[label=[^]]*\]|\\(?!ref\b|cite\b|par\b)[A-Za-z@]+\*?")
_ITEM = re.compile(r"\\item\b(?:\s*\[[^]]*\])?")
_REMARK = re.compile("rem|rmk")
_RESULT = r"(theorem|lemma|proposition|corollary|claim)"
# "\textbf{Lemma 2.}" and "{\em Proof.}", where no environment is used.
_RUN_IN = re.compile(
    r"(?:\\(?:textbf|textit|textsc|emph|underline|paragraph\*?)\s*\{|\{\s*\\(?:bf|it|em|sc)[a-z]*)\s*"
    rf"(?:{_RESULT}(?:\s+[A-Z]?[\d.]*\d)?\s*(?:\([^()]*\)\s*)?[.:]\s*\}}"
    r"|(proof)(?:\s+of\b(?:[^{}]|\{[^{}]*\})*)?[.:]?\s*\})",
    re.IGNORECASE,
)
_ANNOUNCED = re.compile(
    rf"\b(?:now|ready|turn|position|finally)\b.*\b(?:prove|proof\s+of)\s+(?:\w+\s+){{0,2}}{_RESULT}.*",
    re.IGNORECASE | re.DOTALL,
)
_LABEL, _REFERENCE = re.compile(r"\\label\{([^{}]*)\}"), re.compile(r"\\(?:eq|[cC]|auto)?ref\{([^{}]*)\}")


@dataclass(eq=False)
class Scope:
    """A section, or a theorem-like environment. A proof lies inside the theorem that it proves."""

    kind: str  # "section", or one of _KINDS
    parent: Scope | None
    level: int = 99  # of a section's heading
    word: str = ""  # what a theorem is called, such as "lemma"

    def chain(self) -> Iterator[Scope]:
        """Itself, then each scope around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(eq=False)
class Sentence:
    words: str = ""  # with FORMULA for each formula
    paragraph: int = 0
    previous: Sentence | None = None
    following: Sentence | None = None
    scope: Scope | None = None


@dataclass(eq=False)
class Mention:
    """A formula in its surroundings."""

    maths: Maths
    scope: Scope
    sentence: Sentence
    position: int  # of its FORMULA in the sentence
    directives: list[Directive] = field(default_factory=list)  # for this display alone

    @property
    def before(self) -> str:
        return self.sentence.words[: self.position]

    @property
    def is_quantified(self) -> bool:
        return bool(_QUANTIFIER.search(self.before[-60:]))

    @property
    def after(self) -> str:
        return self.sentence.words[self.position + 1 :]


@dataclass
class Outline:
    entries: list[Mention | tuple[Directive, Scope]]  # a directive here holds to the end of its scope
    labels: dict[str, Scope]  # of theorems
    stray: list[Directive]  # those that no display follows


def references(text: str) -> list[str]:
    return [label.strip() for labels in _REFERENCE.findall(text) for label in labels.split(",")]


def outline(document: Document) -> Outline:
    return _Walk().over(document)


def kind_of(begin: Begin) -> str:
    for word in (begin.heading, begin.name):
        for kind, pattern in _KINDS.items():
            if re.fullmatch(pattern, word.strip("* ").lower()):
                return kind
    return "theorem" if begin.heading else ""


class _Walk:
    def __init__(self) -> None:
        self.scope = Scope("section", None, -1)
        self.sections = [self.scope]
        self.sentence = Sentence()
        self.found = Outline([], {}, [])
        self.open: list[tuple[str, Scope]] = []  # each environment, and the scope to go back to
        self.theorem: Scope | None = None  # the one that a proof would belong to
        self.is_title = False  # whether the next words may name the theorem that is proved
        self.unproved: list[Scope] = []  # the theorems that no proof has belonged to
        self.is_new_list = False
        self.is_adjacent = False  # no words of the section stand between that theorem and here
        self.is_past_an_aside = False  # a remark or a float does

    def over(self, document: Document) -> Outline:
        for piece in document.pieces:
            match piece:
                case Prose():
                    self._prose(piece)
                case Maths():
                    self._formula(piece)
                case Begin():
                    if kind_of(piece) in ("theorem", "proof"):
                        self._end_run_in()
                    self._begin(piece)
                case End():
                    self._end(piece.name)
                case Heading():
                    self._end_run_in()
                    self._heading(piece.level)
                case Directive() if re.match(r"throughout\b", piece.text):
                    self.found.entries.append((piece, self.scope))
                case Directive():
                    self.found.stray.append(piece)
        return self.found

    def _break(self, paragraph: bool = False) -> None:
        last = self.sentence
        last.scope = self.scope
        if not last.words.strip():
            last.paragraph += paragraph
            return
        self.sentence = last.following = Sentence("", last.paragraph + paragraph, last)

    def _prose(self, prose: Prose) -> None:
        """A theorem with a run-in heading ends with its paragraph, and such a proof at the next heading."""
        done = 0
        for heading in _RUN_IN.finditer(prose.text):
            self._paragraphs(prose.text[done : heading.start()])
            self._end_run_in()
            done = heading.start()
            if self.scope.kind == "section":
                self._begin(Begin(prose.place, "", heading[1] or heading[2]))
                self._belong_to(heading[0] * bool(heading[2]))
                done = heading.end()
        self._paragraphs(prose.text[done:])

    def _paragraphs(self, text: str) -> None:
        if self.open and self.open[-1][0] == "":
            ends = r"[.\s]\s*\\par\b" if self.scope.kind == "theorem" else r"\\(?:qed|(?:black)?square|Box)\b"
            for end in re.finditer(ends, text):
                if self.scope.kind == "proof" or "." in end[0] or not self.sentence.words.strip():
                    self._words(text[: end.end()])
                    self._end_run_in()
                    text = text[end.end() :]
                    break
        self._words(text)

    def _end_run_in(self) -> None:
        if self.open and self.open[-1][0] == "":
            self._end("")

    def _item(self, _: re.Match[str]) -> str:
        mark, self.is_new_list = FIRST_ITEM if self.is_new_list else NEXT_ITEM, False
        return f" {mark} "

    def _words(self, text: str) -> None:
        if self.scope.kind == "theorem":
            self.found.labels |= dict.fromkeys(_LABEL.findall(text), self.scope)
        if self.is_title and (title := re.match(r"\s*(\[[^]]*\]|\{[^.]*\}|\(?(Proof )?of\b[^.]*)", text)):
            self._belong_to(title[0])
        self.is_title = False
        last = self.sentence.previous
        goes_on = not self.sentence.words and re.match(r"\s*where\b", text)
        if goes_on and last and last.words.endswith(FORMULA):
            self.sentence, last.following = last, None  # the full stop in its display was a slip
        text = re.sub(f"[{FIRST_ITEM}{NEXT_ITEM}]", " ", _LABEL.sub("", text))
        done, text = 0, _MARKUP.sub(" ", _ITEM.sub(self._item, text))
        if self.scope.kind == "section" and re.search("[a-z]{3}", text.replace(r"\par", "")):
            self.theorem = None if self.is_past_an_aside else self.theorem
            self.is_adjacent = self.is_past_an_aside = False
        for end in _SENTENCE_END.finditer(text):
            self.sentence.words += " " + text[done : end.start()].replace(FORMULA, "")
            self._break(paragraph=end[0] == r"\par")
            done = end.end()
        self.sentence.words += " " + text[done:].replace(FORMULA, "") + " "

    def _belong_to(self, title: str) -> None:
        """A proof or a section that is called "Proof of Lemma 3" has that lemma's hypotheses."""
        if self.scope.kind == "proof" or re.search("[Pp]roof", title):
            for label in references(title):
                if label in self.found.labels:
                    self.theorem = self.found.labels[label]
                    self.scope.kind, self.scope.parent = "proof", self.theorem
                    return
        if self.is_past_an_aside and self.open and re.search(r"remark|\\ref", title, re.IGNORECASE):
            self.scope.parent = self.open[-1][1]
        named = re.search(rf"\b(?:of|prove)\s+(?:\w+\s+){{0,2}}?{_RESULT}", title, re.IGNORECASE)
        last = self.scope.parent
        if not (named and last and self.open and self.scope.level == 99 and self.scope.kind == "proof"):
            return
        if self.open[-1][1].kind != "section":
            return
        # It names a result by no label that is known, so it need not be of the one just stated.
        word = named[1].lower()
        if word[:3] in last.word:
            return
        waiting = [theorem for theorem in self.unproved if word[:3] in theorem.word]
        self.scope.parent = waiting[0] if len(waiting) == 1 and not references(title) else self.open[-1][1]

    def _formula(self, maths: Maths) -> None:
        mention = Mention(maths, self.scope, self.sentence, len(self.sentence.words))
        self.sentence.words += FORMULA
        self.found.entries.append(mention)
        self.is_title = False
        if maths.environment:
            mention.directives, self.found.stray = self.found.stray, []
        if _ENDS_SENTENCE.search(maths.text[-200:]):
            self._break()

    def _begin(self, begin: Begin) -> None:
        self.open.append((begin.name, self.scope))
        self.is_new_list |= bool(re.search("item|enum|description|list", begin.name))
        if kind := kind_of(begin):
            self._break(paragraph=True)
            is_inside = kind != "proof" or self.scope.kind == "theorem" or self.theorem is None
            self.scope = Scope(kind, self.scope if is_inside else self.theorem)
            self.is_title = kind == "proof"
            before = self.sentence.previous
            if kind == "theorem":
                self.theorem = self.scope
                self.scope.word = (begin.heading or begin.name).lower().replace("thm", "theorem")
                self.unproved = [*self.unproved[-20:], self.scope]
            elif kind == "proof" and before and before.scope is self.open[-1][1]:
                self._belong_to(found[0] if (found := _ANNOUNCED.search(before.words[-200:])) else "")

    def _end(self, name: str) -> None:
        if all(opened != name for opened, _ in self.open[-20:]):
            return
        while (last := self.open.pop())[0] != name:
            pass
        if last[1] is not self.scope:
            self._break(paragraph=True)
            is_aside = self.scope.kind == "float" or _REMARK.match(name)
            self.is_past_an_aside = bool(is_aside and self.is_adjacent and self.theorem in self.unproved)
            if self.scope.kind == "theorem":
                self.theorem, self.is_adjacent = self.scope, True
            elif not self.is_past_an_aside:
                self.theorem = None
            if self.scope.kind == "proof" and self.scope.parent in self.unproved:
                self.unproved.remove(self.scope.parent)
            self.scope = last[1]

    def _heading(self, level: int) -> None:
        self._break(paragraph=True)
        if self.scope.level == 99:  # a heading inside a proof
            return
        while self.sections[-1].level >= level:
            self.sections.pop()
        self.sections.append(Scope("section", self.sections[-1], level))
        self.scope, self.theorem, self.is_title = self.sections[-1], None, True
