"""The examples in the README and the manual are run, and must print what they show.

A `pycon` block is a doctest. In a `console` block, each `$ boundcalc` line is run; `...` matches any text.
A block whose first line is a comment with a file name is saved under that name for the examples after it.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import boundcalc
from boundcalc.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def run_python(source, names, page):
    test = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), 0)
    messages = []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=messages.append, clear_globs=False)
    names.update(test.globs)
    assert not outcome.failed, "".join(messages)


def run_commands(source, capsys):
    for example in re.split(r"^\$ ", source.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program != "boundcalc":
            continue
        status = main(arguments)
        printed = "".join(capsys.readouterr())
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), FLAGS), printed
        else:
            assert status != 2, printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    names = {"bc": boundcalc}
    for language, source in blocks(page):
        if language == "pycon":
            run_python(source, names, page)
        elif language == "console":
            run_commands(source, capsys)
        elif file := re.match(r"[#%] ([\w-]+\.\w+)\n", source):
            Path(file[1]).write_text(source, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
