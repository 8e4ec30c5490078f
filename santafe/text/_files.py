"""Files, folders and standard input, read a block at a time."""

import encodings
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from santafe._utils.progress import Bar
from santafe.text._counts import Counts
from santafe.text._tokens import BLOCK, TOKENIZERS, cut_between_tokens, tokenizer_name

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

STANDARD_INPUT = "-"
_SHARD_SETTINGS = "_santafe.json"


def count_files(
    paths: Paths, tokens: str | None = None, *, encoding: str = "utf-8", progress: bool = False
) -> Counts:
    """Count the tokens of files as one text, in memory that grows only with the vocabulary.

    Parameters
    ----------
    paths : path or list
        A folder stands for the files in it and below it, in the order of their names, except
        hidden ones. ``"-"`` is standard input. No token runs from one file into the next.
    tokens : str, optional
        A tokeniser of :func:`tokenize`, or ``"ids"`` for arrays of whole numbers in ``.npy``
        files. By default it is ``"ids"`` for those, and ``"words"`` for all others.
    encoding : str
        That of the text files. A byte-order mark is dropped, and every line ending is one
        character.
    progress : bool
        Show a bar on standard error.

    Returns
    -------
    Counts
        :meth:`Counts.zipf` and :meth:`Counts.heaps` fit the laws to it.

    References
    ----------
    Chapter 2 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> from pathlib import Path
    >>> _ = Path("line.txt").write_text("To be, or not to be")
    >>> sf.text.count_files("line.txt")
    <Counts: 6 tokens, 4 types (words)>
    """
    corpus = Corpus(paths, tokens, encoding)
    return Counts(corpus.blocks(progress), corpus.tokenizer)


class Corpus:
    """The files to be read, all found before the first is opened."""

    def __init__(self, paths: Paths, tokens: str | None, encoding: str, keep: int = 0) -> None:
        self.files = list_files(paths)
        self.tokenizer = _tokenizer(self.files, tokens)
        # Not codecs.lookup: future-typing, where it is installed, answers to any name.
        codec = encodings.search_function(encoding.lower())
        if codec is None or not codec._is_text_encoding:
            raise ValueError(f"{encoding!r} is not an encoding; try cp1252 or utf-16")
        self._encoding, self._keep = encoding, keep
        #: The first `keep` characters.
        self.opening = ""
        #: The characters read so far.
        self.characters = 0

    def blocks(self, progress: bool) -> Iterator[list[Any]]:
        sized = all(name != STANDARD_INPUT and os.path.isfile(name) for name in self.files)
        total = sum(map(os.path.getsize, self.files)) if sized else None
        with Bar(
            total=total, unit="B", unit_scale=True, disable=not progress, leave=False
        ) as bar:
            for name in self.files:
                if self.tokenizer == "ids":
                    yield from _ids(name, bar)
                else:
                    pieces = cut_between_tokens(self._text(name, bar), self.tokenizer)
                    yield from map(TOKENIZERS[self.tokenizer].split, pieces)

    def _text(self, name: str, bar: Bar) -> Iterator[str]:
        with ExitStack() as stack:
            if name == STANDARD_INPUT:
                name, raw = "standard input", sys.stdin.buffer
            else:
                raw = stack.enter_context(open(name, "rb"))
            file = io.TextIOWrapper(raw, self._encoding)
            stack.callback(file.detach)
            done = 0
            try:
                while block := file.read(BLOCK):
                    if "\0" in block:
                        raise UnicodeError("it holds a null character")
                    position = raw.tell() if raw.seekable() else done + len(block.encode())
                    block = block if done else block.removeprefix("\ufeff")
                    bar.update(position - done)
                    done = position
                    self.characters += len(block)
                    self.opening += block[: self._keep - len(self.opening)]
                    yield block
            except UnicodeError as error:
                raise ValueError(
                    f"{name} is not {self._encoding} text ({getattr(error, 'reason', error)}). "
                    "Name its encoding, such as encoding='cp1252' or 'utf-16'; a compressed "
                    "file, PDF or Word document must be turned into plain text first"
                ) from None


def list_files(paths: Paths) -> list[str]:
    """The files that these paths stand for, in the order in which they are read."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not (files := [file for path in listed for file in _files(os.fspath(path))]):
        raise ValueError("paths must name at least one file")
    return files


def _files(path: str) -> Iterable[str]:
    if path == STANDARD_INPUT:
        return [path]
    if not os.path.isdir(path):
        os.stat(path)  # a missing file is reported before hours are spent on the others
        return [path]
    found = []
    for folder, folders, names in os.walk(path, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (
            name for name in names if not name.startswith(".") and name != _SHARD_SETTINGS
        )
        found += [os.path.join(folder, name) for name in visible]
    if not found:
        raise ValueError(f"the folder {path} holds no files")
    return sorted(found, key=lambda file: Path(file).parts)


def _raise(error: OSError) -> None:
    raise error


def _tokenizer(files: list[str], tokens: str | None) -> str:
    arrays = [name for name in files if name.lower().endswith(".npy")]
    texts = [name for name in files if not name.lower().endswith(".npy")]
    if arrays and texts:
        raise ValueError(f"{arrays[0]} holds token ids and {texts[0]} does not; give one kind")
    if tokens is None:
        return "ids" if arrays else "words"
    if tokens == "ids":
        if texts:
            raise ValueError(f"token ids are read from .npy files, and {texts[0]} is none")
        return tokens
    if arrays:
        raise ValueError(f"{arrays[0]} holds token ids, which cannot be cut into {tokens}")
    return tokenizer_name(tokens)


def open_npy(name: str | os.PathLike[str]) -> NDArray[Any]:
    """The array in a .npy file, unread. Nothing is ever unpickled."""
    try:
        return np.lib.format.open_memmap(name, mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(
            f"{name} is not an array of numbers from numpy.save: {error}"
        ) from None


def _ids(name: str, bar: Bar) -> Iterator[list[int]]:
    def column() -> NDArray[Any]:
        array = open_npy(name)
        return array["k"] if array.dtype.names == ("k", "z") else array

    if (array := column()).dtype.kind not in "iu":
        raise ValueError(f"{name} must hold integers to be token ids, not {array.dtype}")
    for start in range(0, array.size, BLOCK):
        # Mapped afresh, so that the pages already read are let go.
        block = column().flat[start : start + BLOCK].tolist()
        bar.update(os.path.getsize(name) * len(block) // array.size)
        yield block
