"""One stream on its way into one folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from santafe._process import Sampler, SantaFe, sampler_of
from santafe._utils import checks
from santafe.shards import _folder, _formats, _settings

_ROWS_AT_A_TIME = 2**22
_ROWS_COMPARED = 2**10

Report = Callable[[int], object]


class Shard(NamedTuple):
    n: int
    start: int

    @property
    def end(self) -> int:
        return self.start + self.n


@dataclass(frozen=True)
class Run:
    """What every shard of a stream has in common. It travels to the workers."""

    process: SantaFe
    folder: Path
    format: str
    settings: _settings.Settings

    def clear(self) -> None:
        """Remove our files; the settings last, so that they describe whatever is left."""
        for path in _folder.shards_in(self.folder) + _folder.settings_in(self.folder):
            path.unlink()

    def begin(self, plan: dict[str, Shard]) -> set[str]:
        """Claim the folder, and name the shards that it holds. A refusal changes nothing."""
        found = _folder.shards_in(self.folder)
        path = self.folder / _folder.SETTINGS
        if recorded := _folder.settings_in(self.folder):
            if conflict := _settings.conflict(path, self.settings):
                _folder.refuse(conflict)
        elif found:
            _folder.refuse(f"{found[0]} exists, and no {path.name} says what it holds")
        sample = sampler_of(self.process, max((x.end for x in plan.values()), default=0))
        for file in found:
            if file.name not in plan or not self._is_finished(file, plan[file.name], sample):
                _folder.refuse(
                    f"{file} is damaged, or is not a shard of this stream; move it to resume"
                )
        for draft in _folder.drafts_in(self.folder):
            draft.unlink()
        if not recorded:
            with _folder.publishing(
                _folder.draft_of(path, _folder.new_attempt()), path
            ) as settings:
                settings.write(_settings.encode(self.settings))
        return {file.name for file in found}

    def rehearse(self) -> None:
        """Fail now if a worker cannot receive the process, lacks pyarrow or sees no folder."""
        _formats.named(self.format)
        if not self.folder.is_dir():
            raise FileNotFoundError(
                f"a worker cannot see {self.folder}: the folder must be shared by all of them"
            )

    def write(self, shards: dict[str, Shard], attempt: str, report: Report | None) -> int:
        """Write shards in order of time, and return the rows that `report` was not told of."""
        sample = sampler_of(self.process, max(shard.end for shard in shards.values()))
        for name, shard in shards.items():
            draft = _folder.draft_of(self.folder / name, attempt)
            self._write_one(name, shard, draft, sample, report)
        return 0 if report else sum(shard.n for shard in shards.values())

    def _write_one(
        self, name: str, shard: Shard, draft: Path, sample: Sampler, report: Report | None
    ) -> None:
        def chunks() -> _formats.Chunks:
            for n, start in checks.pieces(shard.n, shard.start, _ROWS_AT_A_TIME):
                yield sample(n, start)
                if report:
                    report(n)

        with _folder.publishing(draft, self.folder / name) as file:
            _formats.named(self.format).write(file, shard.n, chunks())
            # A worker can outlive the run that started it, and must not add to a later one.
            path = self.folder / _folder.SETTINGS
            if not (draft.exists() and path.exists()) or _settings.conflict(
                path, self.settings
            ):
                raise FileExistsError(f"another run has taken over {self.folder}")

    def _is_finished(self, path: Path, shard: Shard, sample: Sampler) -> bool:
        rows = min(shard.n, _ROWS_COMPARED)
        k, z = sample(rows, shard.end - rows)
        with path.open("rb") as file:
            return _formats.named(self.format).matches(file, shard.n, k, z)
