"""Every measure of a text at once, from a string, tokens or files."""

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import regex
from numpy.typing import ArrayLike

from santafe import measures
from santafe._utils import checks
from santafe.text._codes import shared_bits
from santafe.text._counts import Counts
from santafe.text._exponents import Exponent, NoExponent
from santafe.text._files import Corpus, Paths, open_npy
from santafe.text._ngram import NGram, gram_length
from santafe.text._report import TextReport
from santafe.text._surprisal import cross_entropy
from santafe.text._tokens import Text, blocks_of, numbered, tokenize

Range = int | tuple[int, int] | None
LogProbabilities = ArrayLike | os.PathLike[str] | None

_TOKEN_ORDER, _CHARACTER_ORDER = 3, 5
_FEWEST_TO_PREDICT = 1000
_REPEAT_SHOWN = 12
# So many opening characters are searched for a script without spaces.
_SCRIPT_SAMPLE = 10_000
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}]{6,}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20,}"
)


def report(
    text: Text,
    tokens: str = "words",
    *,
    zipf: Range = None,
    heaps: Range = None,
    limit: int = 10**6,
    order: int | None = None,
    log_probabilities: LogProbabilities = None,
    top: int = 10,
) -> TextReport:
    """Measure the laws of Zipf, Heaps and Hilberg, and cross entropy, as ``santafe text`` does.

    A measure for which the text is too short is None, with the reason in the report's `notes`.

    Parameters
    ----------
    text : str, list or array
        A string, or tokens that are already cut, as for :func:`count`.
    tokens : str
        The tokeniser of a string; see :func:`tokenize`.
    zipf, heaps : int or tuple, optional
        Where the fit starts, or ``(start, stop)``: ranks for :meth:`Counts.zipf`, and numbers
        of tokens for :meth:`Counts.heaps`.
    limit : int
        The opening tokens that Hilberg's law, the longest repeat and the n-gram models use, at
        about 200 bytes each. 0 skips those measures.
    order : int, optional
        That of the n-gram model and of the code: by default 3, or 5 for characters.
    log_probabilities : array or path, optional
        The natural logarithm of the probability that your model gave each of its own tokens,
        or a ``.npy`` file of them. Those tokens must cover the whole text.
    top : int
        How many of the commonest types to list.

    Returns
    -------
    TextReport
        Print it, take :meth:`TextReport.to_dict`, or draw it with
        :func:`santafe.plots.text_report`.

    References
    ----------
    Chapters 1 and 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> report = sf.text.report(sf.Multiperiodic(c=1).tokens(20_000), heaps=100, limit=0)
    >>> round(report.heaps.value, 2), report.notes["hilberg"]
    (0.51, 'skipped, as limit is 0')
    """
    blocks, tokenizer = blocks_of(text, tokens)
    survey = _Survey(tokenizer, zipf, heaps, limit, order, log_probabilities, top)
    counts = survey.count(blocks)
    if isinstance(text, str):
        return survey.report(counts, files=0, characters=len(text), opening=text)
    return survey.report(counts, files=0, characters=None, opening="")


def report_files(
    paths: Paths,
    tokens: str | None = None,
    *,
    encoding: str = "utf-8",
    progress: bool = False,
    zipf: Range = None,
    heaps: Range = None,
    limit: int = 10**6,
    order: int | None = None,
    log_probabilities: LogProbabilities = None,
    top: int = 10,
) -> TextReport:
    """The :func:`report` of files, which are read once, a block at a time.

    Parameters
    ----------
    paths : path or list
        Files, folders or ``"-"``, as for :func:`count_files`.
    tokens : str, optional
        The tokeniser: by default ``"ids"`` for ``.npy`` files, and ``"words"`` for all others.
    encoding : str
        That of the text files.
    progress : bool
        Show a bar on standard error.
    zipf, heaps : int or tuple, optional
        Where each fit starts, or ``(start, stop)``.
    limit, order, top : int
        As for :func:`report`.
    log_probabilities : array or path, optional
        As for :func:`report`.

    Returns
    -------
    TextReport
        Its :meth:`TextReport.to_dict` is what ``santafe text --json`` prints.

    References
    ----------
    Chapters 1 and 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> from pathlib import Path
    >>> _ = Path("line.txt").write_text("To be, or not to be")
    >>> report = sf.text.report_files("line.txt")
    >>> report.counts.types, report.longest_repeat["begins"]
    (4, ['to', 'be'])
    """
    keep = max(checks.count(limit, "limit"), _SCRIPT_SAMPLE)
    corpus = Corpus(paths, tokens, encoding, keep)
    survey = _Survey(corpus.tokenizer, zipf, heaps, limit, order, log_probabilities, top)
    counts = survey.count(corpus.blocks(progress))
    characters = None if corpus.tokenizer == "ids" else corpus.characters
    return survey.report(counts, len(corpus.files), characters, corpus.opening)


class _Survey:
    """One report in the making. It checks its settings before a long text is read."""

    def __init__(
        self,
        tokenizer: str,
        zipf: Range,
        heaps: Range,
        limit: int,
        order: int | None,
        log_probabilities: LogProbabilities,
        top: int,
    ) -> None:
        self.tokenizer = tokenizer
        self.zipf, self.heaps = _ends(zipf, "zipf"), _ends(heaps, "heaps")
        self.limit, self.top = checks.count(limit, "limit"), checks.count(top, "top")
        usual = _CHARACTER_ORDER if tokenizer == "characters" else _TOKEN_ORDER
        self.order = usual if order is None else gram_length(order, "order")
        self.model = None if log_probabilities is None else _score(log_probabilities)
        #: The first `limit` tokens.
        self.head: list[Any] = []
        self.notes: dict[str, str] = {}

    def count(self, blocks: Iterable[list[Any]]) -> Counts:
        return Counts(self._keep_head(blocks), self.tokenizer)

    def report(
        self, counts: Counts, files: int, characters: int | None, opening: str
    ) -> TextReport:
        """`opening` is the start of the text as characters, or empty if it has none."""
        shared = shared_bits(self.head, order=self.order)._replace(tokenizer=self.tokenizer)
        zipf = self._exponent("zipf", counts.zipf, *self.zipf)
        heaps = self._exponent("heaps", counts.heaps, *self.heaps)
        hilberg = self._exponent("hilberg", shared.hilberg)
        ngram = character_ngram = _held_out(self.head, self.order)
        if not ngram:
            needed = f"{_FEWEST_TO_PREDICT:,} tokens"
            self.notes["ngram"] = f"not enough text: a model needs {needed}"
        if not self.limit:
            skipped = "hilberg", "longest_repeat", "ngram"
            self.notes |= dict.fromkeys(skipped, "skipped, as limit is 0")
        if self.tokenizer != "characters":
            letters = tokenize(opening[: self.limit], "characters")
            character_ngram = _held_out(letters, _CHARACTER_ORDER)
            if _lacks_spaces(opening[:_SCRIPT_SAMPLE]):
                self.notes["tokenizer"] = (
                    "this script has no spaces, so a token is a whole phrase: use "
                    "tokens='characters', or put spaces between the words first"
                )
        if self.model and characters:
            bits = self.model["bits_per_token"] * self.model["tokens"]
            self.model["bits_per_character"] = bits / characters
        return TextReport(
            counts=counts,
            shared=shared,
            files=files,
            characters=characters,
            zipf=zipf,
            heaps=heaps,
            hilberg=hilberg,
            tokens_held=len(self.head),
            order=self.order,
            longest_repeat=_longest_repeat(self.head) if self.limit else None,
            ngram=ngram,
            character_ngram=character_ngram,
            model=self.model,
            most_common=counts.most_common(self.top),
            notes=self.notes,
        )

    def _keep_head(self, blocks: Iterable[list[Any]]) -> Iterator[list[Any]]:
        """Pass the blocks on, and keep their first tokens, with one copy of each type."""
        copies: dict[Any, Any] = {}
        for block in blocks:
            kept = block[: self.limit - len(self.head)]
            self.head += map(copies.setdefault, kept, kept)
            yield block

    def _exponent(self, name: str, fit: Callable[..., Exponent], *ends: int) -> Exponent | None:
        try:
            return fit(*ends)
        except NoExponent as reason:
            self.notes[name] = str(reason)
            return None


def _ends(value: Range, name: str) -> list[int]:
    """The arguments `start` and `stop` of a fit, as far as they are given."""
    if value is None:
        return []
    given = checks.counts(value, name, 1)
    ends: list[int] = given.ravel().tolist()
    if given.shape not in [(), (1,), (2,)] or (len(ends) == 2 and ends[1] < 10 * ends[0]):
        raise ValueError(
            f"{name} must be a start, or (start, stop) with stop at least ten times start, "
            f"not {reprlib.repr(value)}"
        )
    return ends


def _longest_repeat(head: list[Any]) -> dict[str, Any]:
    repeat = measures.longest_repeat(numbered(head)[1])
    begins = head[repeat.first : repeat.first + min(repeat.length, _REPEAT_SHOWN)]
    return {**repeat._asdict(), "begins": begins}


def _held_out(tokens: list[Any], order: int) -> dict[str, Any] | None:
    """Train an n-gram model on nine tenths of the tokens, and test it on the rest."""
    if len(tokens) < _FEWEST_TO_PREDICT:
        return None
    cut = len(tokens) * 9 // 10
    model = NGram(order, alphabet=len(set(tokens))).fit(tokens[:cut])
    bits = model.cross_entropy(tokens[cut:])
    return {"order": order, "trained_on": cut, "tested_on": len(tokens) - cut, "bits": bits}


def _score(given: Any) -> dict[str, Any]:
    """The cross entropy of the user's model, from an array or from its file."""
    if isinstance(given, str | os.PathLike):
        source, logs = os.fspath(given), open_npy(given)
        try:
            bits = cross_entropy(logs)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{source}: {error}") from None
    else:
        source, logs, bits = "log_probabilities", np.asarray(given), cross_entropy(given)
    if bits == math.inf:
        raise ValueError(
            f"{source} gives token {logs.argmin() + 1:,} the probability 0, so the cross "
            "entropy is infinite"
        )
    return {"tokens": logs.size, "bits_per_token": bits, "bits_per_character": None}


def _lacks_spaces(sample: str) -> bool:
    return 10 * sum(map(len, _UNSPACED.findall(sample))) > len(sample)
