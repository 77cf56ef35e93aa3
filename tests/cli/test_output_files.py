"""Output never destroys anything, and a failure never passes for a verdict."""

import json
import os
import signal
import stat
import subprocess
import sys

import pytest

import boundcalc as bc
from boundcalc.cli import main
from boundcalc.kernel.files import write_whole

DISPLAY = "\\[ \\log(1+x) \\le x \\]\n"
PAPER = "\\documentclass{article}\n\\begin{document}\nText.\n\\end{document}\n"
CHECK = ["check", "x^2 >= 0", "--certificate"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "boundcalc", *arguments], timeout=120, **options)


@pytest.mark.parametrize("target", ["p.tex", "./p.tex", "link.json"])
def test_a_certificate_never_replaces_its_input(folder, capsys, target):
    (folder / "p.tex").write_text(DISPLAY)
    (folder / "link.json").symlink_to("p.tex")
    assert main(["check", "p.tex", "--where", "x > 0", "--certificate", target]) == 2
    assert "read as input" in capsys.readouterr().err
    assert (folder / "p.tex").read_text() == DISPLAY


@pytest.mark.parametrize(
    ("arguments", "name", "content"),
    [
        (CHECK, "notes.txt", b"mine"),
        (CHECK, "data.json", b'{"mine": 1}'),
        (CHECK, "claims.toml", b'[[claim]]\nstatement = "x > 0"'),
        (["plot", "1/n", "n=1..9:3", "-o"], "paper.pdf", b"%PDF-1.5\n%\xd0\xd4\xc5\xd8\n"),
    ],
)
def test_a_file_of_another_kind_is_kept(folder, capsys, arguments, name, content):
    (folder / name).write_bytes(content)
    assert main([*arguments, name]) == 2
    assert "is not replaced" in capsys.readouterr().err
    assert [path.read_bytes() for path in folder.iterdir()] == [content]


@pytest.mark.parametrize("name", ["f.pdf", "f.svg", "f.png"])
def test_a_picture_replaces_an_earlier_one(name):
    assert [main(["plot", formula, "n=1..9:3", "-o", name]) for formula in ("1/n", "n")] == [0, 0]


def test_an_export_replaces_neither_a_paper_nor_a_source(folder):
    (folder / "paper.tex").write_text(PAPER)
    (folder / "steps.tex").write_text(DISPLAY)
    result = bc.Derivation("steps.tex", where="x > 0")
    for name, cause in (("paper.tex", "holds a LaTeX document"), ("steps.tex", "read as input")):
        with pytest.raises(bc.InputError, match=cause):
            result.export(name)
    result.export("lemma.tex")
    result.export("lemma.tex")
    assert ((folder / "paper.tex").read_text(), (folder / "steps.tex").read_text()) == (PAPER, DISPLAY)


def test_a_certificate_is_an_input_for_one_command_only():
    bc.check("x^2 >= 0").certificate.save("c.json")
    assert main(["verify", "c.json", "--reprove", "c.json"]) == 2
    bc.verify("c.json").certificate.save("c.json")


@posix_only
def test_a_replaced_file_keeps_its_mode_and_its_links(folder):
    main([*CHECK, "c.json"])
    (folder / "c.json").chmod(0o640)
    (folder / "link.json").symlink_to("c.json")
    assert main(["check", "x^4 >= 0", "--certificate", "link.json"]) == 0
    assert (folder / "link.json").is_symlink()
    assert stat.S_IMODE((folder / "c.json").stat().st_mode) == 0o640
    assert "x^4" in repr(bc.verify("c.json"))


@posix_only
def test_a_pipe_stays_a_pipe(folder):
    os.mkfifo("pipe")
    assert main([*CHECK, "pipe"]) == 2  # nothing reads it
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert main([*CHECK, "pipe"]) == 0
        assert bc.verify(bc.Certificate.loads(reader.read())).valid
    assert (folder / "pipe").is_fifo()


def test_a_failed_write_leaves_the_old_file(folder, monkeypatch):
    def no_room(descriptor):
        raise OSError(28, "No space left on device")

    write_whole("a.txt", "old")
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(bc.InputError, match="No space"):
        write_whole("a.txt", "new")
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_a_json_export_is_one_object_and_jsonl_one_a_row(folder):
    result = bc.sweep("1/n", {"n": [1, 2, 4]})
    result.export("x.json")
    result.export("x.jsonl")
    rows = list(map(json.loads, (folder / "x.jsonl").read_text().splitlines()))
    assert json.loads((folder / "x.json").read_text()) == {"rows": rows} and len(rows) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "~paper.toml"],
        [*CHECK, "~nobody-here/c.json"],
        [*CHECK, "."],
        ["simulate", "ucb", "means=0.5,0.4", "sigma2=1e400"],
        ["simulate", "ucb", "means=0.5,1e400"],
        ["simulate", "ucb", "means=0.5,0.4", "horizon=1e400"],
        ["simulate", "ucb", "means=0.5,0.4", "sigma2=log(0)"],
    ],
)
def test_odd_input_is_bad_input(arguments):
    assert main(arguments) == 2


@pytest.mark.parametrize("error", [RuntimeError("oops"), MemoryError(), RecursionError()])
def test_a_crash_is_no_verdict(monkeypatch, error):
    def crash(args):
        raise error

    monkeypatch.setattr("boundcalc.cli.parse.run", crash)
    assert main(["parse", "x"]) == 4


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_no_verdict():
    with open("/dev/full", "w") as full:
        assert command("parse", "x", stdout=full, stderr=full).returncode == 4


def test_a_code_page_that_lacks_a_letter(folder):
    (folder / "g.toml").write_text('[[claim]]\nname = "δ-lemma"\nstatement = "x^2 >= 0"\n', encoding="utf-8")
    run = command("check", "g.toml", env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert run.returncode == 0 and rb"\u03b4-lemma" in run.stdout


@posix_only
@pytest.mark.parametrize("signal_", [signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)])
def test_workers_end_with_their_parent(signal_):
    """The worker shares its parent's standard error, so that pipe closes only once both have ended."""
    busy = "import sys, time; print('busy', file=sys.stderr, flush=True); time.sleep(600)"
    script = f"from boundcalc.api.batch.workers import Workers; Workers().call(600, exec, {busy!r})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"busy\n"
        parent.send_signal(signal_)
        assert parent.communicate(timeout=120)[1] == b""
