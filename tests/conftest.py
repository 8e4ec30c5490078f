import os
import subprocess
import sys
import textwrap
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from manuscript.contents import chapter_number

# The first example of a test may wait for the compiler, so nothing here is timed.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=15)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--network", action="store_true", help="run the tests that download too")


def pytest_collection_modifyitems(config, items):
    # Not by `-m` in the settings, which any `-m` on the command line would replace.
    if not config.getoption("network"):
        config.hook.pytest_deselected(items=list(filter(downloads, items)))
        items[:] = [item for item in items if not downloads(item)]
    if hasattr(config, "workerinput"):
        start_with_the_longest_files(items)


def downloads(item):
    return any(map(item.get_closest_marker, ["network", "pretrained"]))


def start_with_the_longest_files(items):
    """So that the workers finish together. Within a file the order stays."""
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    # Chapters come first, and the later one is, the more it computes.
    items.sort(key=lambda item: (-(chapter_number(item.path) or 0), -slow[item.path]))


@pytest.fixture(scope="session")
def run_python():
    """Run a program in a fresh interpreter, and return what it prints."""

    def run(program, cwd=None, **environment):
        result = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(program)],
            env=os.environ | environment,
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    return run
