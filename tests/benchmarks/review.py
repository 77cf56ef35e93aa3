"""Times `review` by the clock, with its default settings. From the checkout:

python -m tests.benchmarks.review                   the sample's proofs, 40 and 400 times with other constants
python -m tests.benchmarks.review a/main.tex ...    other documents
"""

import sys
import tempfile
from pathlib import Path

import boundcalc as bc

SAMPLE = Path(__file__).parents[2] / "examples" / "ucb.tex"


def repeated(copies):
    preamble, body = SAMPLE.read_text("utf-8").removesuffix("\\end{document}\n").split("\\begin{document}")
    chapters = (rf"\chapter{{{n}}}" + body.replace("5", str(5 + n)) for n in range(copies))
    return preamble + "\\begin{document}" + "".join(chapters) + "\\end{document}\n"


def timed(name, path):
    review = bc.review(path)
    steps, counts = len(review.steps), {key: count for key, count in review.counts.items() if count}
    seconds = review.seconds
    print(f"{name}: {steps} steps in {seconds:.1f} s, {200 * seconds / steps:.1f} s for 200; {counts}")


def main():
    for name in sys.argv[1:]:
        timed(name, name)
    for copies in () if sys.argv[1:] else (40, 400):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "main.tex")
            path.write_text(repeated(copies), "utf-8")
            timed(f"{copies} chapters", path)


if __name__ == "__main__":
    main()
