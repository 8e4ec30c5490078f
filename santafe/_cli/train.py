"""`santafe train`."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from santafe._cli import numbers, output
from santafe._network_registry import NETWORKS

if TYPE_CHECKING:
    from santafe.neural import Exponent, Exponents, Run

SUMMARY = "train small networks on Santa Fe data, and measure their scaling exponents"

_SETTINGS = "model", "c", "seed", "layers", "digits", "epochs", "batch_size", "rate"
_MOST_THREADS = 1024


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Each run trains a fresh network. T, N and width take counts such as 1e5, and ranges "
        "with even ratios: LOW:HIGH has a point for each factor of ten, and LOW:HIGH:POINTS "
        "as many as you say. No file is written without --out. Needs PyTorch."
    )
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    swept = parser.add_argument_group("swept: one value or several")
    add = swept.add_argument
    add("--model", choices=NETWORKS, metavar="NAME", help=_listed([*NETWORKS]), **many)
    add("--c", type=numbers.ratio, help="of the clock, as in 2 or 1/3 (default: 1)", **many)
    add("--T", type=numbers.count_or_range, help="statements (default: 1024:262144:9)", **many)
    add("--seed", type=numbers.count, help="of facts and first weights (default: 0)", **many)
    add("--epochs", type=numbers.positive_count, help="passes (default: 1)", **many)
    add = swept.add_mutually_exclusive_group().add_argument
    add("--width", type=numbers.count_or_range, help="of the network (default: 32)", **many)
    add("--N", type=numbers.count_or_range, help="parameters: takes the nearest width", **many)

    add = parser.add_argument_group("the same for every run").add_argument
    add("--layers", type=numbers.positive_count, help="(default: the model's own, mostly 1)")
    add("--digits", type=numbers.positive_count, help="in a fact's name (default: enough)")
    add("--batch-size", type=numbers.positive_count, metavar="B", help="(default: 64)")
    add("--rate", type=numbers.chance, help="highest learning rate (default: the model's own)")

    add = parser.add_argument
    add("--device", default="cpu", help="such as cuda, cuda:1 or mps (default: cpu)")
    add("--threads", type=numbers.positive_count, default=1, help="of the CPU (default: 1)")
    add(
        "--out", type=Path, metavar="FILE", help="keep the runs in this CSV file, and resume it"
    )
    add("--json", action="store_true", help="print JSON in place of the tables")
    add("--quiet", action="store_true", help="show no progress bar")


def run(args: Namespace) -> None:
    given = {name: x for name in _SETTINGS if (x := getattr(args, name)) is not None}
    given |= {
        name: _counts(x, name) for name in ("T", "width", "N") if (x := getattr(args, name))
    }
    if args.threads > _MOST_THREADS:
        raise ValueError(f"--threads must be at most {_MOST_THREADS:,}, not {args.threads:,}")

    from santafe import neural  # first, since it says how to get PyTorch

    # isort: split
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(args.threads)
    try:
        runs = neural.sweep(
            **given, device=args.device, table=args.out, progress=not args.quiet
        )
    finally:
        torch.set_num_threads(threads)

    found = neural.exponents(runs)
    if args.json:
        output.print_json(_as_json(found, runs))
    else:
        _print_means(found.means)
        print(f"\n{found}")


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names)} (default: {names[0]})"


def _counts(axis: Sequence[float | numbers.Range], name: str) -> list[float]:
    if math.inf in axis:
        raise ValueError(f"--{name} must be finite")
    groups = (x.values(1) if isinstance(x, numbers.Range) else [x] for x in axis)
    return sorted({value for group in groups for value in group})


def _as_json(found: "Exponents", runs: Sequence["Run"]) -> dict[str, Any]:
    def keys(exponent: "Exponent") -> dict[str, Any]:
        details = "standard_error", "standard_error_from", "theory", "note"
        named = {f"{exponent.name}_{detail}": getattr(exponent, detail) for detail in details}
        return {exponent.name: exponent.value} | named

    def filled(row: dict[str, Any]) -> dict[str, Any]:
        return {key: x for key, x in row.items() if x is not None} | {"c": float(row["c"])}

    both = [keys(by_data) | keys(by_size) for by_data, by_size in found.curves]
    curves = [
        filled({"model": first.model, "c": first.c, "epochs": first.epochs}) | exponents
        for (first, _), exponents in zip(found.curves, both, strict=True)
    ]
    headline = both[0] if len(both) == 1 else dict.fromkeys(both[0])
    return headline | {"curves": curves, "runs": [filled(asdict(each)) for each in runs]}


def _print_means(means: Sequence[dict[str, Any]]) -> None:
    epochs = ["epochs"] if any(mean["epochs"] > 1 for mean in means) else []
    counts, measures = [*epochs, "N", "T"], ["loss", "optimal_error", "bits", "bits_stored"]

    def cells(mean: dict[str, Any]) -> list[str]:
        place = [mean["model"], f"{float(mean['c']):g}", *(f"{mean[x]:,}" for x in counts)]
        return place + [f"{mean[name]:.4g}" for name in measures]

    output.print_table(["model", "c", *counts, *measures], map(cells, means))
    if (seeds := means[0]["seeds"]) > 1:
        print(f"Means of {seeds} seeds.")
