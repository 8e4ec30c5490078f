"""`santafe generate`."""

from argparse import ArgumentParser, Namespace

from santafe import shards
from santafe._cli import narration, numbers
from santafe.shards._formats import FORMATS

SUMMARY = "write statements (k, z) to a folder, in shards; run it again to resume"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="where the shards go; made if need be")
    add("--n", type=numbers.count, required=True, help="how many statements, such as 1e6")
    add("--start", type=numbers.count, default=0, help="how many to skip (default: 0)")
    add("--format", choices=list(FORMATS), default="npy", help="(default: npy)")
    add(
        "--shard-size",
        type=numbers.positive_count,
        default=shards._SHARD_SIZE,
        metavar="ROWS",
        help="statements in a shard (default: %(default)s)",
    )
    add("--overwrite", action="store_true", help="remove the folder's shards and start afresh")
    add("--quiet", action="store_true", help="show no progress bar and no summary")
    narration.add_process_flags(parser)


def run(args: Namespace) -> None:
    try:
        paths = shards.write(
            narration.process(args),
            args.n,
            args.folder,
            start=args.start,
            format=args.format,
            shard_size=args.shard_size,
            overwrite=args.overwrite,
            progress=not args.quiet,
        )
    except FileExistsError as error:
        if error.errno:
            raise
        raise FileExistsError(str(error).replace("overwrite=True", "--overwrite")) from None
    if not args.quiet:
        print(
            f"{args.folder}: {args.n:,} rows in {len(paths):,} shard{'s' * (len(paths) != 1)}"
        )
