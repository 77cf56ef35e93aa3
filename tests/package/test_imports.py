import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import boundcalc

PACKAGE = Path(boundcalc.__file__).parent
LAYERS = [
    "cli",
    "api",
    "report",
    "paper",
    "experiments",
    "catalogue",
    "solver",
    "search",
    "numerics",
    "syntax",
    "kernel",
]


def imported_names(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def upward_imports(source, package):
    allowed = [*LAYERS[LAYERS.index(package.split(".")[1]) :], "__version__"]
    ours = (name for name in imported_names(source, package) if name.split(".")[0] == "boundcalc")
    return [name for name in ours if (name + ".").split(".")[1] not in allowed]


def test_every_subpackage_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
        assert upward_imports(path.read_text(encoding="utf-8"), package) == [], path


@pytest.mark.parametrize(
    "source", ["from ..search import decide", "def f():\n  from .. import check", "import boundcalc"]
)
def test_an_upward_import_is_seen(source):
    assert upward_imports(source, "boundcalc.kernel")


def test_no_modules_import_each_other_in_a_circle():
    paths = {".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}
    graph = {}
    for module, path in paths.items():
        source = re.sub(r"(?m)^if TYPE_CHECKING:.*\n(    .*\n|\n)+", "", path.read_text(encoding="utf-8"))
        names = set(imported_names(source, module.rpartition(".")[0]))
        graph[module] = (names | {name.rpartition(".")[0] for name in names}) & paths.keys()
    # The catalogue is made of bounds, and the formula of a user's bound may cite the catalogue.
    graph["boundcalc.catalogue.bound"].discard("boundcalc.catalogue.registry")
    assert set(TopologicalSorter(graph).static_order()) == paths.keys()


def libraries_loaded_by(*arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "boundcalc", *arguments], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-2000:]
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    return loaded & {"flint", "matplotlib", "mpmath", "numpy", "rich", "sympy"}


@pytest.mark.parametrize("command", [[], ["check"], ["solve"], ["eval"], ["audit"], ["simulate"], ["plot"]])
def test_help_loads_no_library(command):
    assert libraries_loaded_by(*command, "--help") == set()


def test_check_and_verify_load_only_what_they_need(tmp_path):
    proof = str(tmp_path / "proof.json")
    checking = libraries_loaded_by("check", "log(1+x) <= x", "--where", "x > -1", "--certificate", proof)
    assert checking <= {"flint", "numpy"}
    assert libraries_loaded_by("verify", proof) == {"flint"}
