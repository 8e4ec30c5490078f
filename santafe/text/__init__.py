"""The laws of Zipf, Heaps and Hilberg, and cross entropy, measured on real text."""

from santafe.text._codes import SharedBits, shared_bits
from santafe.text._counts import Counts, count
from santafe.text._exponents import Exponent, NoExponent
from santafe.text._files import count_files
from santafe.text._ngram import NGram
from santafe.text._report import TextReport
from santafe.text._reporting import report, report_files
from santafe.text._shakespeare import shakespeare
from santafe.text._surprisal import bits_per_character, cross_entropy
from santafe.text._tokens import tokenize

__all__ = [
    "Counts",
    "Exponent",
    "NGram",
    "NoExponent",
    "SharedBits",
    "TextReport",
    "bits_per_character",
    "count",
    "count_files",
    "cross_entropy",
    "report",
    "report_files",
    "shakespeare",
    "shared_bits",
    "tokenize",
]
