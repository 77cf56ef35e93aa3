"""`review` through Python and the command line, with its reports."""

import json
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pytest

import boundcalc as bc
from boundcalc.cli import main
from boundcalc.paper.review.rounds import Rounds

SAMPLE = Path(__file__).parents[2] / "examples" / "ucb.tex"
PATIENT = ["--timeout", "30"]


@pytest.fixture(scope="module")
def sample():
    return bc.review(SAMPLE, timeout=30)


def test_the_sample_has_one_slip(sample):
    assert [step.standing for step in sample.steps].count("suspect") == 1
    assert not {"unknown", "unread"} & {step.standing for step in sample.steps}
    (suspect,) = sample.suspects
    assert "4\\log T" in SAMPLE.read_text("utf-8").splitlines()[suspect.line - 1]
    assert (suspect.result.verdict, suspect.repair.verdict) == ("refuted", "proved")
    assert (bool(sample), sample.exit_status) == (False, 1)
    assert str(sample).startswith(f"{SAMPLE}:{suspect.line}: suspect")


def test_its_certificate_verifies_after_saving(sample, tmp_path):
    sample.certificate.save(tmp_path / "review.json")
    assert bc.verify(tmp_path / "review.json").valid


def test_markdown_for_a_referee_and_a_notebook(sample):
    assert f"ucb.tex:{sample.suspects[0].line}" in sample.markdown()
    assert "suspect" in sample._repr_markdown_()


def test_a_counterexample_names_the_terms_as_they_were_written(tmp_path):
    (tmp_path / "main.tex").write_text(
        r"So \[ 1 = (\det(A + B) + 1)^2 = \det(A + B)^2 + 1 + \det(A + B) \]", "utf-8"
    )
    (suspect,) = bc.review(tmp_path / "main.tex", timeout=30).suspects
    ((name, _),) = json.loads(suspect.json())["witness"].items()
    assert f"{name} is `\\det (A + B)`" in str(suspect)


def test_a_report_says_what_a_proof_took_for_granted(tmp_path):
    (tmp_path / "main.tex").write_text(
        "So \\[ w \\le (p + q)^2\n \\le p^2 + q^2 \\le 9 (p^2 + q^2). \\]\n"
        r"So \[ \mathbb E[X Y] = Y \mathbb E[X]. \] So \[ A \subseteq B. \]",
        "utf-8",
    )
    report = " ".join(str(bc.review(tmp_path / "main.tex", timeout=30).in_full()).split())
    assert "still follows (proved from line 1" in report
    assert "random X not random Y" in report
    assert r"the sign \subseteq is not understood" in report


def test_json_gives_each_step_at_its_file_and_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "parts").mkdir()
    (tmp_path / "main.tex").write_text("\\input{parts/a}\n\\input{gone}\n\\[ 1 < 2 \\]", "utf-8")
    (tmp_path / "parts" / "a.tex").write_text("\n\\[ 2 < 3\n< 4 \\]", "utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["review", "main.tex", "--json", *PATIENT]) == 0
    printed = capsys.readouterr()
    rows = [(row["file"], row["line"], row["standing"]) for row in map(json.loads, printed.out.splitlines())]
    assert rows == [("parts/a.tex", 2, "proved"), ("parts/a.tex", 3, "proved"), ("main.tex", 3, "proved")]
    assert "gone" in printed.err


def test_an_entry_file_that_cannot_be_read(tmp_path, capsys):
    assert main(["review", str(tmp_path / "none.tex")]) == 2
    assert "none.tex" in capsys.readouterr().err


def test_no_output_replaces_a_file_of_the_paper(tmp_path):
    (tmp_path / "main.tex").write_text(r"\input{page.html}", "utf-8")
    (tmp_path / "page.html").write_text("words", "utf-8")
    assert main(["review", str(tmp_path / "main.tex"), "--html", str(tmp_path / "page.html")]) == 2
    assert (tmp_path / "page.html").read_text("utf-8") == "words"


def test_the_page_keeps_the_text_of_a_paper_as_text(tmp_path):
    path = tmp_path / "<img>.tex"
    path.write_text(
        r"\input{<script>} \[ \text{<script>a()</script>} \le \href{http://localhost/}{x} \]"
        r"\[ \style{position:fixed}{x} \le \text{&lt;iframe&gt;} \] \[ 1 < 2 \]",
        "utf-8",
    )
    tags, attributes = [], set()

    class Parser(HTMLParser):
        def handle_starttag(self, tag, pairs):
            tags.append(tag)
            attributes.update(name for name, _ in pairs)

    review = bc.review(path, timeout=30)
    Parser().feed(review.html())
    assert tags.count("details") == len(review.steps) > 2
    assert "math" in tags
    assert not {"script", "img", "iframe", "a", "link"} & set(tags)
    assert not {"href", "src", "style"} & attributes


def test_any_executor(tmp_path):
    (tmp_path / "main.tex").write_text(r"So \[ 1 < 2 < 3 \]", "utf-8")
    with ThreadPoolExecutor(1) as pool:
        assert bc.review(tmp_path / "main.tex", executor=pool, timeout=30).counts["proved"] == 2


def test_ctrl_c_keeps_the_results_so_far(tmp_path, monkeypatch):
    (tmp_path / "main.tex").write_text(r"So \[ 1 < 2 < 3 \]", "utf-8")
    record = Rounds.record

    def interrupted(*arguments):
        record(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Rounds, "record", interrupted)
    review = bc.review(tmp_path / "main.tex", jobs=1, timeout=30)
    assert sorted(step.standing for step in review.steps) == ["proved", "unknown"]
    assert (review.interrupted, bool(review), review.exit_status) == (True, False, 130)
