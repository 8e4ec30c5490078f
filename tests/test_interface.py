"""The comparison with the last release sees through the private modules."""

import pytest

from tools.compare_interface import breakages

BASE = "class Narration:\n    def tokens(self, n, start=0): ...\n"
CLOCK = """
from santafe.{home}base import Narration

class Clock(Narration):
    def __init__(self, c, seed):
        self.c, self.seed = c, seed

    def tail(self, r): ...

class Fault(ValueError): ...

def error(N, T=1): ...
"""
ROOT = """
from santafe.{home}clock import Clock, Fault, error

__all__ = ["Clock", "Fault", "error"]
"""


def package(folder, home, old="", new=""):
    files = {"__init__": ROOT, f"{home}base": BASE, f"{home}clock": CLOCK}
    assert old in "".join(files.values())
    for module, text in files.items():
        path = folder / "santafe" / f"{module.replace('.', '/')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        (path.parent / "__init__.py").touch()
        path.write_text(text.replace(old, new).format(home=home))
    return folder


def after_a_move(tmp_path, *edit):
    return breakages(
        package(tmp_path / "old", "_"), package(tmp_path / "new", "_moved.", *edit)
    )


@pytest.mark.parametrize("edit", [(), ("T=1", "T=1, seed=0")])
def test_a_move_or_an_addition_breaks_nothing(tmp_path, edit):
    assert after_a_move(tmp_path, *edit) == []


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (
            ', error\n\n__all__ = ["Clock", "Fault", "error"]',
            '\n__all__ = ["Clock", "Fault"]',
            "error",
        ),
        ("def tail", "def _tail", "tail"),
        ("def tokens", "def _tokens", "tokens"),
        ("n, start=0", "n", "start"),
        ("N, T=1", "N", "T"),
        ("N, T=1", "N, T", "T"),
        ("N, T=1", "N, T=2", "T"),
        ("self, c, seed", "self, c", "seed"),
        ("self.c, ", "self._c, ", "Clock.c"),
        ("ValueError", "Exception", "Fault"),
    ],
)
def test_a_loss_is_caught_behind_a_move(tmp_path, old, new, named):
    (found,) = after_a_move(tmp_path, old, new)
    assert named in found
