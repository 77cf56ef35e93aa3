"""New names, which clash neither with those of a claim nor with each other."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable

from ..terms import Term, application, fresh, stem


class Names:
    """The same key always gives the same name, and another key another name."""

    def __init__(self, nodes: Iterable[Term]) -> None:
        self.taken: set[str] = set()
        self.templates: set[str] = set()
        for node in nodes:
            if node.op == "var":
                self.taken.add(node.value)
            elif node.op == "symbol":
                self.taken.add(stem(node))
                self.templates.add(node.value)
        self.variables: dict[Hashable, Term] = {}
        self.functions: dict[Hashable, str] = {}

    def variable(self, key: Hashable, wish: str) -> Term:
        if key not in self.variables:
            self.variables[key] = fresh(wish, self.taken)
            self.taken.add(self.variables[key].value)
        return self.variables[key]

    def member(self, key: Hashable, wish: str, *args: Term, own: bool = False) -> Term:
        """A member of a new sequence. If `own`, it stands for `wish`, and may keep that name."""
        key = key, len(args)
        if key not in self.functions:
            indices = f"[{','.join('#' * len(args))}]"
            if not re.fullmatch(r"[A-Za-z]\w*", wish):
                wish, own = "u", False
            name = wish if own and wish + indices not in self.templates else fresh(wish, self.taken).value
            self.taken.add(name)
            self.templates.add(name + indices)
            self.functions[key] = name + indices
        return application(self.functions[key], *args)
