"""`santafe fit`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from santafe._cli import numbers, output

SUMMARY = "fit a scaling law to a table of training runs, and say how far to trust it"


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "The forms are chinchilla, E + A/N^alpha + B/D^beta; kaplan, "
        "[(N_0/N)^(alpha/beta) + D_0/D]^beta; and maximum, the larger of (N_0/N)^alpha and "
        "(D_0/D)^beta. Columns with usual names, such as params, tokens and val_loss, are "
        "found without flags."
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
        choices=["chinchilla", "kaplan", "maximum"],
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


def run(args: Namespace) -> None:
    from santafe import fit
    from santafe._cli import fit_report, fit_text, fit_warnings

    if args.plot:
        output.figure_format(args.plot)
        if args.plot.exists() and args.plot.samefile(args.table):
            raise ValueError("--plot names the table, and would overwrite it")
    runs = fit.read_runs(
        args.table,
        n=args.n,
        d=args.d,
        compute=args.compute,
        loss=args.loss,
        where=args.where,
        sheet=args.sheet,
    )
    variables = {name: x for name, x in (("N", runs.N), ("D", runs.D)) if x is not None}
    if args.only:
        if args.only not in variables:
            flag = f"--{args.only.lower()}"
            raise ValueError(f"--only {args.only} needs a column of {args.only}; give {flag}")
        variables = {args.only: variables[args.only]}
    if args.budget and len(variables) < 2:
        raise ValueError("--budget needs a law of both N and D")
    law = fit.scaling_law(
        runs.loss,
        N=variables.get("N"),
        D=variables.get("D"),
        form=args.form,
        resamples=args.resamples,
        seed=args.seed,
    )
    report = {
        "runs": runs.loss.size,
        "columns": runs.columns,
        "resamples": args.resamples,
        "seed": args.seed,
        "warnings": fit_warnings.about(law.alone or law, runs, args.only),
        **fit_report.describe(law, runs, args.budget),
    }
    if args.plot:
        from santafe import plots

        plots.fit_report(law.alone or law, runs, report["alone"] or report, args.plot)
    if args.json:
        output.print_json(fit_report.finite(report))
    else:
        fit_text.show(report)
