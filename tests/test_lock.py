"""The lock holds versions and nothing else, and agrees with what is asked for."""

import re
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from manuscript import LOCK, ROOT


def requirements(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith(("#", "."))]


def test_every_line_of_the_lock_is_a_version():
    assert "://" not in LOCK.read_text(encoding="utf-8")
    for pin in requirements(LOCK):
        assert re.fullmatch(r"==[\w.]+", str(pin.specifier)), pin
        assert not pin.name.startswith(("nvidia", "cuda", "triton", "future-typing"))


def test_the_lock_has_all_that_is_asked_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    asked = [Requirement(line) for group in groups for line in group]
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in requirements(LOCK)}
    for each in [*asked, *requirements(ROOT / "requirements.in")]:
        version = locked.get(canonicalize_name(each.name))
        assert version, f"{each} is missing; run `make lock`"
        assert each.specifier.contains(version, prereleases=True), "run `make lock`"
