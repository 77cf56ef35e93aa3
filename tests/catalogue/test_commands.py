import json

import pytest

from boundcalc.cli import main


def run(capsys, line):
    status = main(line.split())
    captured = capsys.readouterr()
    return status, captured.out, captured.err


def test_eval_prints_the_value_first_and_what_was_checked(capsys):
    status, out, _ = run(capsys, "eval ucb_delta.count d=10 Δ=0.1 δ=0.05 --digits 6")
    assert status == 0 and out.startswith("ucb_delta.count = 13273.5\n") and "d/delta >= 2.355" in out


def test_eval_as_json(capsys):
    _, out, _ = run(
        capsys, "eval bai.characteristic_time family=gaussian means=0,-1,-1,-1,-1 --digits 4 --json"
    )
    record = json.loads(out)
    assert (record["value"], record["weights"][:2], record["given"]["sigma2"]) == (
        "18.00",
        ["0.3333", "0.1667"],
        "1",
    )


def test_list_and_show(capsys):
    assert len(run(capsys, "list --json")[1].splitlines()) == 81
    listing = run(capsys, "list ogd")[1]
    assert "ogd.regret_convex" in listing and "(R)" in listing and "tas." not in listing
    page = " ".join(run(capsys, "show tas.lemma18")[1].split())
    assert "c2/c1^alpha > 1 (added: " in page and "the original was not opened" in page and "F1" in page


def test_schedule_sets_its_exit_status(capsys):
    assert run(capsys, "schedule 1/(H*t)")[0] == 0
    status, out, _ = run(capsys, "schedule 1/(H*t) --index before --json")
    assert status == 1 and json.loads(out)["leftover"] == "H*D^2/2"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval bai.lower_bound T=8 delta=0.9", "is false for delta > 1/2"),
        ("eval ogd.step H=1 t", "name=value"),
        ("eval ogd.step H=1 t=1 --digits 1e9", "digits"),
        ("eval ogd.step H=1 t=1 --digits many", "digits"),
        ("eval 1+", "1+"),
        ("show ogd.regrets", "Did you mean ogd.regret"),
        ("show lemma18", "Did you mean tas.lemma18"),
        ("list ogb", "Did you mean ogd"),
        ("audit ucb-delta", "Did you mean ucb_delta"),
        ("audit ogd --work 0", "work"),
        ("audit ogd --jobs 0", "jobs"),
    ],
)
def test_bad_input_is_one_message_and_status_2(capsys, line, message):
    status, out, err = run(capsys, line)
    assert (status, out) == (2, "") and message in err and "Traceback" not in err
