"""Make chapter 13's tables: all three, or those named on the command line.

The experiments are the chapter's own cells, tagged `experiment`. Every model tries the same
learning rates on seed 0, and its best is run on the other seeds. Seed 0 is examined on other
text than they are. This takes about half an hour on one thread.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator

import pandas as pd
from chapter_cells import TABLES, definitions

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
    experiment: Experiment, names: Iterable[str], rates: list[float]
) -> Iterator[pd.DataFrame]:
    def run(name: str, rate: float, seed: int) -> pd.DataFrame:
        result = experiment(name, rate, seed)
        print(f"{name}, rate {rate}, seed {seed}: {cost(result, name):.4f}", flush=True)
        return pd.DataFrame({"name": name, "rate": rate, "seed": seed, **result})

    for name in names:
        trials = [run(name, rate, 0) for rate in rates]
        best = rates[pd.Series([cost(trial, name) for trial in trials]).idxmin()]
        yield from trials
        yield from (run(name, best, seed) for seed in SEEDS)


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
    for table in tables:
        runs = pd.concat(sweep(*plans[table], RATES[table]))
        runs.round(4).to_csv(TABLES / f"13-{table}.csv", index=False)


if __name__ == "__main__":
    main()
