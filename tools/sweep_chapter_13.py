"""Make chapter 13's tables: all three, or those named on the command line.

The experiments are the chapter's own cells, tagged `experiment`. Every model tries the same
learning rates on seed 0, and its best is run on the other seeds. Seed 0 is examined on other
text than they are. This takes about half an hour on one thread. Runs that a table holds are not
repeated, so delete it to start afresh.

`bits` is the cost of a hidden word in 13-switches, and of a character in 13-characters. In
13-pairs, `name` is the task trained, and `next` and `order` are the accuracies at that `step`.
"""

import argparse
from collections.abc import Callable, Iterable

import pandas as pd
from chapter_cells import TABLES, definitions

from santafe._utils.resumable_table import ResumableTable, Row

SETTINGS = {"name": str, "rate": float, "seed": int}
RESULTS = {
    "pairs": {"step": int, "next": float, "order": float},
    "switches": {"bits": float},
    "characters": {"bits": float},
}
SEEDS = range(1, 6)
RATES = {
    "pairs": [0.0006, 0.0015, 0.004, 0.01],
    "switches": [0.0015, 0.004, 0.01, 0.025],
    "characters": [0.004, 0.01, 0.025, 0.06],
}

Experiment = Callable[[str, float, int], pd.DataFrame]


def in_bits(run: Callable[..., float]) -> Experiment:
    def experiment(name: str, rate: float, seed: int) -> pd.DataFrame:
        return pd.DataFrame({"bits": [run(name, rate, seed, "test" if seed else "tune")]})

    return experiment


def cost(run: pd.DataFrame, name: str) -> float:
    """Bits, or the error on the task trained, averaged over the learning curve."""
    return run["bits"].mean() if "bits" in run else 1 - run[name].mean()


def sweep(
    table: ResumableTable, experiment: Experiment, names: Iterable[str], rates: list[float]
) -> None:
    def cost_of(name: str, rate: float, seed: int) -> float:
        def run() -> list[Row]:
            result = experiment(name, rate, seed)
            print(f"{name}, rate {rate}, seed {seed}: {cost(result, name):.4f}", flush=True)
            return result.round(4).to_dict("records")

        rows = table.resume({"name": name, "rate": rate, "seed": seed}, run)
        return cost(pd.DataFrame(rows), name)

    for name in names:
        best = rates[pd.Series([cost_of(name, rate, 0) for rate in rates]).idxmin()]
        for seed in SEEDS:
            cost_of(name, best, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(RATES))
    tables = parser.parse_args().tables or list(RATES)
    if unknown := set(tables) - set(RATES):
        parser.error(f"there is no table {unknown.pop()!r}")
    chapter = definitions("13-albert-and-sha-rnn")
    plans = {
        "pairs": (chapter["judge_pairs"], ["next", "order"]),
        "switches": (in_bits(chapter["fill_gaps"]), chapter["encoders"]),
        "characters": (in_bits(chapter["read_plays"]), chapter["readers"]),
    }
    for name in tables:
        path, columns = TABLES / f"13-{name}.csv", SETTINGS | RESULTS[name]
        table = ResumableTable(path, columns, list(SETTINGS), several_rows=name == "pairs")
        sweep(table, *plans[name], RATES[name])


if __name__ == "__main__":
    main()
