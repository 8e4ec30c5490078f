"""Make the table 15-costs, the runs of chapter 15: about half an hour on one thread.

    python tools/sweep_chapter_15.py

Runs that the table holds are not repeated, so delete it to start afresh. Each network is
drilled on more facts than it can keep, and the table records how many bits it kept. The rate is
tuned for each family and width on seed 100, and then used on the seeds from 0 up.
"""

import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

import santafe as sf
from santafe import neural
from santafe._utils.resumable_table import ResumableTable, Row

TABLE = Path(__file__).parent.parent / "santafe" / "book" / "tables" / "15-costs.csv"
SETTINGS = {"design": str, "model": str, "width": int, "rate": float, "seed": int}
RESULTS = dict.fromkeys(["steps", "batch", "digits", "facts", "N", "core"], int) | {
    "bits": float
}

WIDTHS, SEEDS, TUNING_SEED = [4, 8, 16], [0, 1, 2], 100
FACTS_A_PARAMETER = {"lstm": 2, "transformer": 1}
FIRST_RATE = {"lstm": 0.04, "transformer": 0.02}
CORE = ("stack.", "blocks.")


class Design(NamedTuple):
    steps: int = 1000
    batch: int | None = None  # by default it grows with N, so each fact is shown as often
    load: int = 1
    scattered: bool = False


DESIGNS = {
    "standard": Design(),
    "fixed batch": Design(batch=100),
    "long names": Design(scattered=True),
    "twice the facts": Design(load=2),
    "4000 steps": Design(steps=4000),
}


def drill(design: Design, model: str, width: int, rate: float, seed: int) -> list[float]:
    names = neural.Encoding(digits=6 if design.scattered else 4)
    world = sf.SantaFe(sf.Multiperiodic(c=1), seed)
    network = neural.network(model, width, names, seed=seed)
    sizes = {name: weights.numel() for name, weights in network.named_parameters()}
    N = sum(sizes.values())
    core = sum(size for name, size in sizes.items() if name.startswith(CORE))

    count, batch = design.load * FACTS_A_PARAMETER[model] * N, design.batch or N // 4
    facts = 1 + np.arange(count)
    if design.scattered:
        facts = 1 + np.random.default_rng(seed).choice(names.num_facts, count, replace=False)
    neural.memorize(
        network, world, facts, design.steps, names, rate=rate, batch_size=batch, seed=seed
    )

    # `evaluate` asks about the facts 1 to n, which scattered facts are not.
    with torch.no_grad():
        logits = network.eval()(names.questions(facts))[:, -1, :2]
    answers = torch.tensor(world.knowledge(facts), dtype=torch.int64)
    bits = count - F.cross_entropy(logits, answers, reduction="sum").item() / math.log(2)
    return [design.steps, batch, names.digits, count, N, core, round(bits, 1)]


def bits_kept(
    table: ResumableTable, design: str, model: str, width: int, rate: float, seed: int
) -> float:
    """From the table, after adding the run if it is missing."""
    settings = design, model, width, rate, seed

    def run() -> list[Row]:
        results = drill(DESIGNS[design], model, width, rate, seed)
        print(*settings, f"{results[-1]} bits", flush=True)
        return [dict(zip(RESULTS, results, strict=True))]

    return table.resume(dict(zip(SETTINGS, settings, strict=True)), run)[0]["bits"]


def best_rate(table: ResumableTable, model: str, width: int) -> float:
    """Double or halve the rate until it beats both of its neighbours."""
    rate = FIRST_RATE[model]
    while True:
        best = max(
            [rate, rate / 2, rate * 2],
            key=lambda tried: bits_kept(table, "standard", model, width, tried, TUNING_SEED),
        )
        if best == rate:
            return rate
        rate = best


def main() -> None:
    torch.set_num_threads(1)
    table = ResumableTable(TABLE, SETTINGS | RESULTS, list(SETTINGS))
    rates = {shape: best_rate(table, *shape) for shape in itertools.product(FIRST_RATE, WIDTHS)}
    for design, seed, (model, width) in itertools.product(DESIGNS, SEEDS, rates):
        bits_kept(table, design, model, width, rates[model, width], seed)


if __name__ == "__main__":
    main()
