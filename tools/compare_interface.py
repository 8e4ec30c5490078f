"""Fail if code that uses the public interface of the last release could no longer run."""

import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import griffe

from manuscript import ROOT

RELEASE = "a3c254d"


def breakages(old: Path, new: Path) -> list[str]:
    """`old` and `new` are folders that hold the package."""
    before, after = (
        griffe.load(
            "santafe", search_paths=[x], try_relative_path=False, allow_inspection=False
        )
        for x in (old, new)
    )
    found = griffe.find_breaking_changes(before, after)
    return [each.explain(griffe.ExplanationStyle.MARKDOWN) for each in found if _matters(each)]


def _matters(breakage: griffe.Breakage) -> bool:
    if breakage.kind is griffe.BreakageKind.CLASS_REMOVED_BASE:
        # griffe knows a base by its private path, and so takes one that has moved for lost.
        family = [breakage.obj, *breakage.obj.mro()]
        kept = {_name(base) for member in family for base in member.bases}
        return any(_name(x) not in kept and _name(x)[0] != "_" for x in breakage.old_value)
    # This kind compares the text of assignments, such as those in __init__.
    return breakage.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE


def _name(base: object) -> str:
    return str(base).partition("[")[0].rpartition(".")[2]


def main() -> int:
    command = ["git", "archive", "--format=zip", RELEASE, "santafe"]
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        print(f"the comparison needs a clone whose history holds {RELEASE}", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as release:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(release)
        found = breakages(Path(release), ROOT)
    print(*found, f"breaking changes since {RELEASE}: {len(found)}", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
