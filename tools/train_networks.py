"""Make santafe/book/tables/networks.csv, the runs of chapter 14: about an hour on one thread.

    python tools/train_networks.py [EXPERIMENT ...]

Runs that the table holds are not repeated, so delete it to start afresh. The clock has c = 1.
Rates are tried on the seeds from 100 up, and the best is then used on the seeds from 0 up.
"""

import itertools
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn import functional as F

import santafe as sf
from santafe import neural
from santafe._utils.resumable_table import ResumableTable, Row, float_or_nan

TABLE = Path(__file__).parent.parent / "santafe" / "book" / "tables" / "networks.csv"
SETTINGS = {"experiment": str, "model": str, "width": int, "T": int, "rate": float, "seed": int}
RESULTS = dict.fromkeys(
    ["N", "loss", "bits", "bits_stored", "loss_alone", "name_bits"], float_or_nan
)

CAUSAL = ["lstm", "sha-rnn", "transformer"]
MODELS = [*CAUSAL, "albert"]
CLOCK, NAMES = sf.Multiperiodic(c=1), neural.Encoding(digits=3)
SEEDS, TUNING_SEEDS = [0, 1, 2], [100, 101]
TIMES = [4**power for power in range(5, 10)]
RATES = [0.00125 * 2**power for power in range(7)]
DRILL_BATCH, EXAM = 512, 2**16
CONTEXTS = {"stream_8": 8, "stream_7": 7}  # statements in a row
SOURCES = {f"source_{K}": K for K in (16, 64, 256, 1024)}  # facts in a finite language


def results(test: neural.Evaluation) -> Row:
    measured = test.parameters, test.error, test.cross_entropy, test.bits_stored
    return dict(zip(RESULTS, measured, strict=False))


def one_pass(model: torch.nn.Module, world: sf.SantaFe, T: int, rate: float) -> Row:
    neural.train(model, world, T, NAMES, rate=rate)
    return results(neural.evaluate(model, world, T, NAMES))


def size(model: torch.nn.Module, world: sf.SantaFe, T: int, rate: float) -> Row:
    """Drill on every fact with a name, drawn in proportion to the root of its frequency."""
    facts = np.arange(1, NAMES.num_facts + 1)
    options = {
        "rate": rate,
        "batch_size": DRILL_BATCH,
        "weights": CLOCK.frequency(facts) ** 0.5,
    }
    neural.memorize(model, world, facts, T // DRILL_BATCH, NAMES, **options)
    return results(neural.evaluate(model, world, encoding=NAMES))


def capacity(model: torch.nn.Module, world: sf.SantaFe, T: int, rate: float) -> Row:
    """Drill on two facts for each parameter, all alike."""
    facts = 2 * sum(weights.numel() for weights in model.parameters())
    options = {"rate": rate, "batch_size": DRILL_BATCH}
    neural.memorize(model, world, facts, T // DRILL_BATCH, NAMES, **options)
    return results(neural.evaluate(model, world, encoding=NAMES, depth=facts))


def source(model: torch.nn.Module, world: sf.SantaFe, T: int, rate: float, K: int) -> Row:
    """One pass over a clock that ends at fact K. Here `bits` is the mean loss in training."""
    finite = sf.SantaFe(sf.Multiperiodic(periods=[*range(2, K + 1), 1]), world.seed)
    losses = neural.train(model, finite, T, NAMES, rate=rate)
    return results(neural.evaluate(model, finite, T, NAMES, depth=K)) | {"bits": losses.mean()}


def stream(model: torch.nn.Module, world: sf.SantaFe, T: int, rate: float, context: int) -> Row:
    """Predict every token, and sit an exam on a distant stretch of the stream."""
    layout = {"context": context, "next_token": True}
    neural.train(model, world, T, NAMES, rate=rate, batch_size=64 // context, **layout)
    alone = neural.evaluate(model, world, T, NAMES)
    exam = neural.SantaFeDataset(world, EXAM, NAMES, batch_size=256, start=10**9, **layout)
    right = asked = answer_nats = name_nats = 0.0
    for inputs, targets in exam:
        with torch.no_grad():
            logits = model(inputs)
        answers = (targets == 0) | (targets == 1)
        nats = F.cross_entropy(logits.mT, targets, reduction="none")
        right += (logits[answers][:, :2].argmax(1) == targets[answers]).sum().item()
        asked += answers.sum().item()
        answer_nats += nats[answers].sum().item()
        name_nats += nats[~answers].sum().item()
    unnamed = EXAM - asked
    return results(alone) | {
        "loss": 1 - (right + unnamed / 2) / EXAM,
        "bits": (answer_nats / math.log(2) + unnamed) / EXAM,
        "loss_alone": alone.error,
        "name_bits": name_nats / math.log(2) / EXAM,
    }


def best_rate(table: ResumableTable, experiment: str, model: str) -> list[float]:
    """The one with the least geometric mean of the loss on the tuning seeds."""
    runs = pd.DataFrame(table.rows(), columns=[*SETTINGS, *RESULTS])
    tried = runs.query("experiment == @experiment and model == @model and seed >= 100")
    if tried.empty:
        sys.exit(f"run the experiment {experiment} first: it chooses the rate")
    return [np.log(tried.loss).groupby(tried.rate).mean().idxmin()]


def plan(table: ResumableTable, experiment: str) -> Iterator[tuple[str, int, int, float, int]]:
    """Model, width, T, rate and seed. It is lazy, since the rate awaits the tuning."""
    grid, drill, best = itertools.product, [1000 * DRILL_BATCH], partial(best_rate, table)
    for model in CAUSAL if experiment in CONTEXTS else MODELS:
        if experiment == "one_pass":
            yield from grid([model], [32], [4**6, 4**8], RATES, TUNING_SEEDS)
            yield from grid([model], [32], TIMES, best(experiment, model), SEEDS)
        elif experiment in CONTEXTS:
            yield from grid([model], [32], [4**8], RATES[2:], TUNING_SEEDS[:1])
            yield from grid([model], [32], TIMES, best(experiment, model), SEEDS)
        elif experiment in SOURCES:
            yield from grid([model], [32], [2**17], best("one_pass", model), SEEDS)
        elif experiment == "size":
            yield from grid([model], [8], drill, RATES[2:], TUNING_SEEDS[:1])
            yield from grid([model], [4, 8, 12], drill, best("size", model), SEEDS)
        else:
            yield from grid([model], [8], [2 * drill[0]], best("size", model), SEEDS)


EXPERIMENTS: dict[str, Callable[..., Row]] = {
    "one_pass": one_pass,
    "size": size,
    "capacity": capacity,
    **{name: partial(source, K=K) for name, K in SOURCES.items()},
    **{name: partial(stream, context=context) for name, context in CONTEXTS.items()},
}


def run(experiment: str, model: str, width: int, T: int, rate: float, seed: int) -> list[Row]:
    network = neural.network(
        model, width, NAMES, context=CONTEXTS.get(experiment, 1), seed=seed
    )
    row = EXPERIMENTS[experiment](network, sf.SantaFe(CLOCK, seed), T, rate)
    print(experiment, model, width, T, rate, seed, f"loss {row['loss']:.3g}", flush=True)
    return [{name: f"{value:.6g}" for name, value in row.items()}]


def main(experiments: list[str]) -> None:
    if set(experiments) - set(EXPERIMENTS):
        sys.exit(f"the experiments are {', '.join(EXPERIMENTS)}")
    torch.set_num_threads(1)
    table = ResumableTable(TABLE, SETTINGS | RESULTS, list(SETTINGS))
    for experiment in experiments:
        for values in plan(table, experiment):
            settings = dict(zip(SETTINGS, [experiment, *values], strict=True))
            table.resume(settings, partial(run, **settings))


if __name__ == "__main__":
    main(sys.argv[1:] or list(EXPERIMENTS))
