import ast
import importlib
import inspect
import rlcompleter

import pytest

import boundcalc as bc


@pytest.mark.parametrize("name", bc.__all__)
def test_help_shows_an_example(name):
    assert ">>>" in inspect.getdoc(getattr(bc, name))


def test_tab_completion_offers_the_public_names_only():
    completer = rlcompleter.Completer({"bc": bc})
    assert {match[3:].rstrip("()") for match in completer.attr_matches("bc.")} == set(bc.__all__)


def test_editors_see_the_same_names():
    imports = [
        node for node in ast.walk(ast.parse(inspect.getsource(bc))) if isinstance(node, ast.ImportFrom)
    ]
    assert {alias.name: node.module for node in imports if node.level for alias in node.names} == bc._HOMES


def test_subpackages_do_not_hide_public_names():
    importlib.import_module("boundcalc.solver.thresholds.threshold")
    importlib.import_module("boundcalc.catalogue")
    assert inspect.isfunction(bc.solve)
    assert "tas.lemma18" in bc.catalog


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="chek"):
        _ = bc.chek
