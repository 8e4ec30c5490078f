import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from santafe.text import tokenize
from santafe.text._tokens import TOKENIZERS, cut_between_tokens

AWKWARD = "aA1 \n\r'’.-=ΣßİΙ한\u1112\u1161\u11ab\u0301\u0323\u0338\u0345\u00ad\u200c\x1c\xa0"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("To be, or NOT to-be_", "to be or not to be"),
        ("'Tis o’er; the kings' don't", "tis o'er the kings don't"),
        ("In 1623, B2B rose 3.5%", "in 1623 b2b rose 3 5"),
        ("Zażółć GĘŚLĄ", "zażółć gęślą"),
        ("Война и МИР", "война и мир"),
        ("हिन्दी भाषा। ४२", "हिन्दी भाषा ४२"),
        ("اَلْعَرَبِيَّة، می\u200cخواهم", "اَلْعَرَبِيَّة می\u200cخواهم"),
        ("Straße STRASSE ΟΔΟΣ οδος", "strasse strasse οδοσ οδοσ"),
        ("hy\u00adphen \u2764\ufe0f", "hyphen"),
        ("你好，世界。", "你好 世界"),
    ],
)
def test_words(text, words):
    assert tokenize(text) == unicodedata.normalize("NFC", words).split()


@pytest.mark.parametrize("tokens", ["words", "characters"])
def test_composed_and_decomposed_text_agree(tokens):
    text = "Café Tiếng Việt 한국어 ᾴ"
    assert tokenize(unicodedata.normalize("NFD", text), tokens) == tokenize(text, tokens)


def test_whitespace_cuts_where_python_does():
    every = "".join(map(chr, range(sys.maxunicode + 1)))
    assert set(TOKENIZERS["whitespace"].last_cut.findall(every)) == set(
        filter(str.isspace, every)
    )
    assert tokenize("To be,\xa0to  BE\n", "whitespace") == ["To", "be,", "to", "BE"]


@pytest.mark.slow
@pytest.mark.parametrize("tokens", TOKENIZERS)
@settings(derandomize=True, deadline=None, max_examples=200)
@given(blocks=st.lists(st.text(AWKWARD, max_size=4), max_size=12))
def test_the_blocks_of_a_read_leave_no_trace(tokens, blocks):
    pieces = cut_between_tokens(blocks, tokens)
    assert [x for piece in pieces for x in tokenize(piece, tokens)] == tokenize(
        "".join(blocks), tokens
    )


def test_bad_input():
    with pytest.raises(ValueError, match="one of 'words', 'whitespace', 'characters'"):
        tokenize("a", "bpe")
    with pytest.raises(TypeError, match="text must be a str"):
        tokenize(b"a")
