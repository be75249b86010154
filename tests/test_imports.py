"""The contracts on imports catch what they are there to catch."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import ROOT

pytestmark = pytest.mark.slow

PLANTED = {
    "accounts to games": ("minesweeper_site.accounts.forms", "games.models"),
    "the ground floor to accounts": ("minesweeper_site.common.pages", "minesweeper_site.accounts"),
    "games to hosting": ("games.views.menu", "minesweeper_site.hosting.locks"),
    "the core to a feature app": ("games.views.menu", "games.demo.bot"),
    "the core to a new feature app": ("games.services.saves", "games.rooms"),
    "the solver to Django": ("games.solver.hints", "django"),
}


@pytest.fixture
def source(tmp_path):
    """A copy of the source, with an empty feature app added."""
    for package in ("games", "minesweeper_site"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "games/rooms").mkdir(exist_ok=True)
    (tmp_path / "games/rooms/__init__.py").touch()
    return tmp_path


def lint(source):
    program = shutil.which("lint-imports", path=Path(sys.executable).parent)
    return subprocess.run([program, "--no-cache"], cwd=source, capture_output=True, text=True)


def test_the_source_keeps_every_contract(source):
    result = lint(source)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("importer", "imported"), PLANTED.values(), ids=PLANTED)
def test_an_import_that_runs_the_wrong_way_is_caught(source, importer, imported):
    with (source / f"{importer.replace('.', '/')}.py").open("a") as module:
        module.write(f"import {imported}\n")
    result = lint(source)
    assert result.returncode == 1
    assert f"{importer} -> {imported}" in " ".join(result.stdout.split())
