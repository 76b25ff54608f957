"""The examples of the manual and of the docstrings."""

import doctest
from pathlib import Path

import pytest

import antipodes

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["python.md", "python-rules.md"])
def test_the_examples_of_the_manual_run(page):
    results = doctest.testfile(str(DOCS / page), module_relative=False)
    assert results.failed == 0 and results.attempted > 10


def test_the_example_of_the_package_runs():
    results = doctest.testmod(antipodes)
    assert results.failed == 0 and results.attempted > 0


def test_all_that_is_public_has_a_docstring():
    for name in set(antipodes.__all__) - {"State"}:
        item = getattr(antipodes, name)
        members = [own for key, own in vars(item).items() if not key.startswith("_")]
        methods = [own for own in members if callable(own) or isinstance(own, property)]
        assert all(own.__doc__ for own in [item, *methods]), name
