"""The tools take turns on each claim, each in a fresh fork.

Our time includes parsing and checking; a peer's does not. A right verdict that came quickly is timed
again with the page faults of the fork counted.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import boundcalc as bc

from .cold import cold
from .corpus import OTHER, ROOT, entries
from .forking import cpu_seconds

QUICK = 0.2  # seconds; past this the page faults hardly show


def rows(options):
    with ExitStack() as stack:
        tools = {tool: start(tool, options.limit, stack) for tool in options.tools if is_installed(tool)}
        if options.against:
            tools[OTHER] = served(stack, "checkout", options.against.resolve(), options.limit)
        for row, question in entries(options, "claim"):
            for tool, decide in tools.items():
                answer = decide(question, paged_in=True)
                if answer["verdict"] == row["expect"] and answer["seconds"] < QUICK:
                    answer["with page faults"] = decide(question, paged_in=False)["seconds"]
                yield {"tool": tool} | row | answer


def is_installed(tool):
    if find_spec(tool) is None:
        print(f"{tool} is not installed; pip install -e '.[bench]' adds the peers", file=sys.stderr)
        return False
    return True


def start(tool, limit, stack):
    if tool == "boundcalc":
        return partial(ours, limit, Path(stack.enter_context(tempfile.TemporaryDirectory()), "proof.json"))
    return served(stack, "peers", tool, limit)


def served(stack, module, *arguments):
    command = [sys.executable, "-m", f"{__package__}.{module}", *map(str, arguments)]
    peer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT)
    return partial(theirs, stack.enter_context(peer))


def theirs(peer, question, paged_in):
    print(json.dumps([question, paged_in]), file=peer.stdin, flush=True)
    return json.loads(peer.stdout.readline())


def ours(limit, path, question, paged_in):
    row = {"verdict": "unknown"} | cold(partial(check, question, limit, path), limit, paged_in=paged_in)
    if row["verdict"] != "unknown" and paged_in:
        replay = cold(lambda: {"valid": bc.verify(path).valid}, paged_in=True)
        row |= {"verify": replay["seconds"], "valid": replay.get("valid", False)}
    return row


def check(question, limit, path):
    started = cpu_seconds()
    result = bc.check(**question, timeout=limit)
    seconds = cpu_seconds() - started
    if result.certificate:
        result.certificate.save(path)
    return {"verdict": result.verdict, "seconds": seconds}
