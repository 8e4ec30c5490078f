"""The flags that choose a narration, for every subcommand that needs one."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from fractions import Fraction
from typing import Any

from santafe._cli import numbers
from santafe._frequencies.distributions import Zipf
from santafe._narrations.base import Narration
from santafe._narrations.iid import IID
from santafe._narrations.multiperiodic import Multiperiodic
from santafe._narrations.tampered import Tampered
from santafe._process import SantaFe

_KINDS = "aligned", "random", "iid", "zipf"
# Each way of tampering, and the value that leaves the clock alone.
_UNTAMPERED = {"reset": 0, "correlation": 0, "burst": 1}


def add_flags(parser: ArgumentParser, *, several: bool = False) -> _ArgumentGroup:
    """The flags that `several` reads."""
    group = parser.add_argument_group("narration")
    many: dict[str, Any] = {"nargs": "+", "action": "extend"} if several else {"nargs": 1}
    group.add_argument(
        "--c",
        type=numbers.ratio,
        help="type r has the period ceil(c*r) + 1; exact, as in 2, 1.1 or 1/3 (default: 1)",
        **many,
    )
    group.add_argument(
        "--narration",
        choices=_KINDS,
        metavar="KIND",
        help="aligned or random hands; iid: independent draws with the clock's frequencies; "
        "zipf: independent draws with the exponent 1 + 1/c (default: aligned)",
        **many,
    )
    add = parser.add_argument_group("tampering, which implies --narration random").add_argument
    add("--reset", type=numbers.chance, metavar="P", help="chance of new hands after a token")
    add("--correlation", type=numbers.chance, metavar="RHO", help="of two hands, up to 0.99")
    add("--burst", type=numbers.positive_count, metavar="B", help="tokens that a level takes")
    return group


def add_process_flags(parser: ArgumentParser) -> None:
    """The flags that `process` reads."""
    add_flags(parser).add_argument(
        "--narration-seed",
        type=numbers.whole,
        metavar="SEED",
        help="chooses the tokens k of a random narration (default: the value of --seed)",
    )
    add = parser.add_argument_group("knowledge").add_argument
    add("--seed", type=numbers.whole, default=0, help="chooses the facts z (default: 0)")
    add(
        "--drift",
        type=numbers.chance,
        default=0,
        metavar="P",
        help="chance that a fact is drawn afresh before a token (default: 0)",
    )


def several(args: Namespace, seed: int = 0) -> list[Narration]:
    """One narration for each kind and each c."""
    tampering = {key: x for key in _UNTAMPERED if (x := getattr(args, key)) is not None}
    kinds = dict.fromkeys(args.narration or ["random" if tampering else "aligned"])
    if tampering and (others := [kind for kind in kinds if kind != "random"]):
        raise ValueError(
            f"--{next(iter(tampering))} tampers with random hands, "
            f"and cannot be combined with --narration {' '.join(others)}"
        )
    slopes = dict.fromkeys(args.c or [Fraction(1)])
    return [_build(kind, c, tampering, seed) for kind in kinds for c in slopes]


def process(args: Namespace) -> SantaFe:
    given = args.narration_seed is not None
    (narration,) = several(args, args.narration_seed if given else args.seed)
    if given and narration.seed is None:
        raise ValueError(
            "--narration-seed needs --narration random, iid or zipf: aligned hands have no seed"
        )
    return SantaFe(narration, seed=args.seed, drift=args.drift)


def name(narration: Narration) -> str:
    """The kind and any tampering, in one word: iid, or random+reset=0.01."""
    if isinstance(narration, IID):
        return "zipf" if isinstance(narration._law, Zipf) else "iid"
    if isinstance(narration, Tampered):
        values = {key: getattr(narration, f"_{key}") for key in _UNTAMPERED}
        changes = (f"+{key}={x}" for key, x in values.items() if x != _UNTAMPERED[key])
        return "random" + "".join(change.removesuffix(".0") for change in changes)
    return "aligned" if narration.seed is None else "random"


def spell_c(narration: Narration) -> str:
    """c as one would type it, and still exact: 8.71, but 1/3."""
    c = narration.c
    assert c is not None
    decimal = repr(float(c)).removesuffix(".0")
    return decimal if Fraction(decimal) == c else str(c)


def _build(kind: str, c: Any, tampering: dict[str, Any], seed: int) -> Narration:
    if kind == "aligned":
        return Multiperiodic(c)
    if kind != "random":
        return IID(c, law="zipf" if kind == "zipf" else "clock", seed=seed)
    # Tampering that changes nothing keeps the formula, and needs no simulation.
    if _UNTAMPERED | tampering == _UNTAMPERED:
        return Multiperiodic(c, hands="random", seed=seed)
    return Tampered(c, **tampering, seed=seed)
