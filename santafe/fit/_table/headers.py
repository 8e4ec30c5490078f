"""Which row is the header, which column is which, and in what unit."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from santafe.fit._table.numbers import MULTIPLES, parse_number, with_e_notation
from santafe.fit._table.sheets import Row, Sheet, listed, quoted
from santafe.fit._wording import argument

Names = Mapping[str, str | None]

MEANINGS = {"N": "model size", "D": "tokens", "compute": "compute", "loss": "loss"}

_SI_PREFIXES = {"g": 9, "t": 12, "p": 15, "e": 18, "z": 21} | {
    "giga": 9, "tera": 12, "peta": 15, "exa": 18, "zetta": 21
}  # fmt: skip
_FLOPS = re.compile(rf"\b({'|'.join(_SI_PREFIXES)}) ?f(?:lops?)?(?: s)?( days?)?\b")
_TIME_WORDS = {
    "hour",
    "hours",
    "h",
    "hrs",
    "day",
    "days",
    "s",
    "sec",
    "seconds",
    "minutes",
    "gpu",
}
_POWER = re.compile(r"(?<![a-z\d.])x?(1e\+?\d\d?|1(?:[, ]?000)+)(?![a-z\d])")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_FILLER_WORDS = {
    *("n", "d", "c", "num", "number", "no", "nr", "of", "in", "count", "total", "model"),
    *("train", "training", "trained", "seen", "consumed", "processed", "trainable", "active"),
    *("nonembedding", "budget", "input", "config", "cfg"),
}
_WITHOUT_EMBEDDINGS = re.compile(r"\b(non?|excl|excluding|without) ?emb[a-z]*")
# The usual names, then those that count only when no usual one is there.
_USUAL_NAMES = {
    "N": {"n", "params", "parameters", "model size"},
    "D": {"d", "tokens", "dataset size", "data size"},
    "compute": {"compute", "flops", "flop"},
    "loss": {"loss"},
}
_LIKELY_NAMES = {
    "N": {"param", "parameter", "nparams", "numparams", "modelsize"},
    "D": {"token", "toks", "ntokens", "numtokens", "set size", "examples", "samples"},
    "compute": {"compute flops", "compute flop"},
    "loss": {"error", "ce"},
}
# These mean something else beside any other word: embedding size, n_t.
_WHOLE_NAMES = {
    "N": {"size", "n total", "n active", "n nonembedding"},
    "D": {"t", "train size", "training size"},
    "compute": {"c"},
    "loss": {"l"},
}
_LOSS_WORDS = re.compile(r"loss\b|\b(cross entropy|nll|bpc|bpb)\b")
_DERIVED_WORDS = {
    *("log", "log2", "log10", "ln", "std", "stderr", "sd", "se", "err"),
    *("scale", "weight", "fn", "function"),
}


def _words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", header)
    return re.findall(r"[^\W_]+", spaced.casefold())


def _words_without_unit(header: str) -> list[str]:
    """The words of a header without its unit."""
    text = _BRACKETS.sub(" ", header)
    if _POWER.search(plain := with_e_notation(text)):
        text = _POWER.sub(" ", plain)
    words = _words(text)
    is_subscript = len(words) == 2 and len(words[0]) == 1 and words[1] in ("k", "t", "g")
    if len(words) > 1 and words[-1] in MULTIPLES and not is_subscript:
        words.pop()
    name = _WITHOUT_EMBEDDINGS.sub("nonembedding", " ".join(words))
    return _FLOPS.sub("flops", name).split()


def _rank(header: str, role: str) -> int:
    """2 for a usual name of the role, 1 for a likely one, and otherwise 0."""
    words = _words(header)
    if _DERIVED_WORDS & set(words) or (role != "loss" and "per" in words):
        return 0
    if role == "loss" and _LOSS_WORDS.search(" ".join(words)):
        return 2 if words == ["loss"] else 1
    words = _words_without_unit(header)
    name, core = " ".join(words), " ".join(w for w in words if w not in _FILLER_WORDS)
    if name in _USUAL_NAMES[role]:
        return 2
    return int(name in _WHOLE_NAMES[role] or core in _USUAL_NAMES[role] | _LIKELY_NAMES[role])


def header_unit(header: str, role: str | None) -> Decimal:
    """What a bare number under this header is multiplied by."""
    words = _words(header)
    if role == "loss":
        return Decimal(1)
    scale = Decimal(1)
    if role == "compute":
        if flops := _FLOPS.search(" ".join(words)):
            scale = Decimal(10) ** _SI_PREFIXES[flops[1]] * (86400 if flops[2] else 1)
        elif _TIME_WORDS & set(words):
            raise ValueError(f"{quoted(header)} is not in FLOPs, so it gives no token count")
    if power := _POWER.search(with_e_notation(header)):
        return scale * Decimal(re.sub("[, ]", "", power[1]))
    # A single letter is a unit only at the end or in brackets: "T" alone is a name.
    unit_words = words[1:][-1:] + _words(" ".join(_BRACKETS.findall(header)))
    unit_words += [word for word in words if len(word) > 3]
    return scale * next((MULTIPLES[word] for word in unit_words if word in MULTIPLES), 1)


def columns_called(headers: list[str], name: str) -> list[int]:
    """The columns of this name; case and punctuation count only where they tell two apart."""
    words = _words(name)
    exact = [i for i, header in enumerate(headers) if header and header == name.strip()]
    return exact or [i for i, header in enumerate(headers) if words and _words(header) == words]


def _candidates(headers: list[str], role: str, names: Names) -> list[int]:
    if (name := names[role]) is not None:
        return columns_called(headers, name)
    taken = {
        i for name in names.values() if name is not None for i in columns_called(headers, name)
    }
    ranks = [0 if i in taken else _rank(header, role) for i, header in enumerate(headers)]
    best = max(ranks)
    return [i for i, rank in enumerate(ranks) if rank == best > 0]


def sole_column(headers: list[str], found: list[int], name: str) -> int:
    """The one column that the user named."""
    if not found:
        raise ValueError(
            f"no column is called {name!r}; there are {listed(filter(None, headers))}"
        )
    if len(found) > 1:
        raise ValueError(
            f"columns {found[0] + 1} and {found[1] + 1} are both called {name!r}; rename one"
        )
    return found[0]


def _column(headers: list[str], role: str, names: Names) -> int | None:
    found = _candidates(headers, role, names)
    if (name := names[role]) is not None:
        return sole_column(headers, found, name)
    if len({headers[i] for i in found}) > 1:
        raise ValueError(
            f"the {MEANINGS[role]} could be any of {listed(headers[i] for i in found)}; "
            f"choose one with {argument(role.lower())}"
        )
    return sole_column(headers, found, headers[found[0]]) if found else None


def assign_roles(headers: list[str], names: Names) -> dict[str, int]:
    """The column of each role that the table has. Compute only stands in for tokens."""
    found = {role: _column(headers, role, names) for role in ("N", "loss")}
    if names["compute"] is None:
        found["D"] = _column(headers, "D", names)
    if found.get("D") is None:
        found["compute"] = _column(headers, "compute", names)
    chosen = {role: i for role in MEANINGS if (i := found.get(role)) is not None}
    among = f"among {listed(filter(None, headers))}"
    if "loss" not in chosen:
        raise ValueError(f"no loss column {among}; name it with {argument('loss')}")
    if "N" not in chosen and "compute" in chosen:
        raise ValueError(
            f"compute gives tokens only with the model size, which is not {among}; "
            f"name it with {argument('n')}"
        )
    if len(chosen) == 1:
        remedy = f"name them with {argument('n')} and {argument('d')}"
        raise ValueError(f"no model size or tokens {among}; {remedy}")
    if len(set(chosen.values())) < len(chosen):
        raise ValueError("one column is named for two purposes")
    return chosen


class _HeaderScore(NamedTuple):
    """How much a row looks like the header. A title may mention the loss too."""

    complete: bool = False  # it names the loss and another role
    numbers_below: int = 0
    roles: int = 0
    words: int = 0


def _score(row: Row, below: Row, names: Names) -> _HeaderScore:
    words = [text for text in row.texts if text and not parse_number(text)]
    if len(words) < 2:
        return _HeaderScore()
    roles = {role for role in MEANINGS if _candidates(words, role, names)}
    numbers_below = min(2, sum(bool(parse_number(cell)) for cell in below.cells))
    return _HeaderScore(roles > {"loss"}, numbers_below, len(roles), len(words))


def _possible_headers(sheet: Sheet, names: Names) -> Iterator[tuple[_HeaderScore, Row]]:
    for row, below in pairwise([*sheet.top, Row(0, [])]):
        yield (score := _score(row, below, names)), row
        if score.complete and score.numbers_below == 2:
            return


def find_header(sheets: list[Sheet], names: Names) -> tuple[Sheet, Row]:
    """The sheet or delimiter under which there is a header, and that header."""
    best = [(*found, sheet) for sheet in sheets for found in _possible_headers(sheet, names)]
    if not best:
        raise ValueError("the file is empty")
    tables = {
        sheet.name
        for score, _, sheet in best
        if sheet.name is not None and score.complete and score.numbers_below
    }
    if len(tables) > 1:
        remedy = f"choose one with {argument('sheet')}"
        raise ValueError(f"the sheets {listed(sorted(tables))} all hold runs; {remedy}")
    score, header, sheet = max(best, key=lambda entry: entry[0])
    if not any(score):
        raise ValueError(
            "found no header; put a row such as N,D,loss above the runs, and separate the "
            "columns by commas, semicolons or tabs"
        )
    return sheet, header
