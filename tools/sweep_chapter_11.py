"""Make the table 11-intervals from chapter 11's cells: about 15 minutes on one thread."""

import itertools

import pandas as pd
from chapter_cells import TABLES, definitions

REPEATS = 200


def main() -> None:
    chapter = definitions("11-fitting")
    plan = itertools.product(chapter["studies"], range(REPEATS))
    rows = [(study, seed, *chapter["interval"](study, seed)) for study, seed in plan]
    table = pd.DataFrame(rows, columns=["study", "seed", "value", "low", "high"])
    table.round(6).to_csv(TABLES / "11-intervals.csv", index=False)


if __name__ == "__main__":
    main()
