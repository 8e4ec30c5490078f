"""Make the table 11-intervals from chapter 11's cells: about 15 minutes on one thread.

Runs that the table holds are not repeated, so delete it to start afresh.
"""

import itertools
from functools import partial

import numpy as np
from chapter_cells import TABLES, definitions

from santafe._utils.resumable_table import ResumableTable, Row, float_or_nan

SETTINGS = {"study": str, "seed": int}
RESULTS = dict.fromkeys(["value", "low", "high"], float_or_nan)
REPEATS = 200


def main() -> None:
    chapter = definitions("11-fitting")

    def run(study: str, seed: int) -> list[Row]:
        return [dict(zip(RESULTS, np.round(chapter["interval"](study, seed), 6), strict=True))]

    table = ResumableTable(TABLES / "11-intervals.csv", SETTINGS | RESULTS, list(SETTINGS))
    for study, seed in itertools.product(chapter["studies"], range(REPEATS)):
        table.resume({"study": study, "seed": seed}, partial(run, study, seed))


if __name__ == "__main__":
    main()
