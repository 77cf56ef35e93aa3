"""Answers questions with the boundcalc of another checkout: one JSON line in, and one out.

python -m tests.benchmarks.checkout DIRECTORY LIMIT
"""

import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path


def main(directory, limit):
    sys.path.insert(0, directory)
    found = Path(import_module("boundcalc").__file__).resolve().parents[1]
    if found != Path(directory).resolve():
        sys.exit(f"{directory} is not a checkout of boundcalc")
    ours = import_module(".claims", __package__).ours
    with tempfile.TemporaryDirectory() as folder:
        for line in sys.stdin:
            print(json.dumps(ours(float(limit), Path(folder, "proof.json"), *json.loads(line))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
