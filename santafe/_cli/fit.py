"""`santafe fit`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from santafe import fit
from santafe._cli import numbers, output
from santafe.fit._forms import FORMS
from santafe.fit._wording import arguments_spelled

SUMMARY = "fit a scaling law to a table of training runs, and say how far to trust it"


def configure(parser: ArgumentParser) -> None:
    *others, last = (f"{name}, {form.formula(['N', 'D'])}" for name, form in FORMS.items())
    parser.epilog = (
        f"The forms are {'; '.join(others)}; and {last}. Columns with usual names, such as "
        "params, tokens and val_loss, are found without flags."
    )
    parser.add_argument("table", type=Path, metavar="RUNS", help="a CSV, TSV or xlsx file")
    for flag, meaning in [
        ("--n", "parameters"),
        ("--d", "training tokens"),
        ("--compute", "compute, 6 N D, in place of tokens"),
        ("--loss", "losses"),
    ]:
        parser.add_argument(flag, metavar="COLUMN", help=f"the column of {meaning}")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.add_argument(
        "--where",
        action="append",
        metavar="TEST",
        help="keep only rows that pass, such as kept=1 or 'N>=70M'; may be repeated",
    )
    parser.add_argument(
        "--form",
        type=str.lower,
        choices=list(FORMS),
        default="chinchilla",
        help="the form of the law (default: chinchilla)",
    )
    parser.add_argument(
        "--only", type=str.upper, choices=["N", "D"], help="fit with this variable alone"
    )
    parser.add_argument(
        "--budget",
        type=_flops,
        action="append",
        metavar="FLOPS",
        help="compute to split between N and D; may be repeated (default: the largest run's)",
    )
    parser.add_argument(
        "--resamples", type=numbers.count, default=1000, help="of the bootstrap (default: 1000)"
    )
    parser.add_argument(
        "--seed", type=numbers.whole, default=0, help="of the bootstrap (default: 0)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw: .png, .svg, .pdf")


def _flops(text: str) -> float:
    if not 1 <= (budget := numbers.ratio(text)) <= 10**100:
        raise ArgumentTypeError(f"must lie between 1 and 1e100, not {text}")
    return float(budget)


def _as_flag(name: str, value: str | None) -> str:
    if value is None:
        return f"--{name}"
    return f"--{name} {value if value.isalnum() else repr(value)}"


def run(args: Namespace) -> None:
    if args.plot:
        output.figure_format(args.plot)
        if args.plot.exists() and args.plot.samefile(args.table):
            raise ValueError("--plot names the table, and would overwrite it")
    with arguments_spelled(_as_flag):
        runs = fit.read_runs(
            args.table,
            n=args.n,
            d=args.d,
            compute=args.compute,
            loss=args.loss,
            where=args.where,
            sheet=args.sheet,
        )
        report = fit.report(
            runs,
            form=args.form,
            only=args.only,
            budget=args.budget,
            resamples=args.resamples,
            seed=args.seed,
        )
    if args.plot:
        _plot(report, args.plot)
    if args.json:
        output.print_json(report.to_dict())
    else:
        print(report)


def _plot(report: fit.FitReport, path: Path) -> None:
    from santafe import plots

    with output.figure(path, (7, 6)) as figure:
        plots.fit_report(report, figure)
