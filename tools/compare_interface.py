"""Fail if code that uses the public interface of the last release could no longer run."""

import ast
import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import griffe

from manuscript import ROOT

RELEASE = "a3c254d"


class _AllAttributes(griffe.Extension):
    """griffe overlooks attributes that are assigned together, as in `self.a, self.b = ...`."""

    def on_class_members(self, *, node: Any, cls: griffe.Class, **others: Any) -> None:
        for each in ast.walk(node):
            match each:
                case ast.Attribute(ast.Name("self"), name, ast.Store()) if (
                    name not in cls.members
                ):
                    cls.set_member(name, griffe.Attribute(name))


def breakages(old: Path, new: Path) -> list[str]:
    """`old` and `new` are folders that hold the package."""
    before, after = _load(old), _load(new)
    public = [before, *(x for x in before.modules.values() if not x.name.startswith("_"))]
    exported = {str(name) for module in public for name in module.exports or []}
    return [
        found.explain(griffe.ExplanationStyle.MARKDOWN)
        for found in griffe.find_breaking_changes(before, after)
        if _matters(found, exported)
    ]


def _load(folder: Path) -> Any:
    return griffe.load(
        "santafe",
        search_paths=[folder],
        try_relative_path=False,
        allow_inspection=False,
        extensions=griffe.load_extensions(_AllAttributes),
    )


def _matters(breakage: griffe.Breakage, exported: set[str]) -> bool:
    if breakage.kind is griffe.BreakageKind.CLASS_REMOVED_BASE:
        # griffe knows a base by its private path, and so takes one that has moved for lost.
        (base,), family = breakage.old_value, [breakage.obj, *breakage.obj.mro()]
        kept = {_name(each) for member in family for each in member.bases}
        ours = getattr(base, "canonical_path", base).startswith("santafe.")
        return _name(base) not in kept and (_name(base) in exported or not ours)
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
