import math
from collections import Counter

import pytest
import torch

from santafe.neural import Albert, SentencePairs, masked_token_loss

WORDS, MASK, OPENING = 50, 50, 51
# Sentence s of document d is [d, s].
SIZES = [2, 5, 3]
DOCUMENTS = [torch.tensor([[d, s] for s in range(size)]) for d, size in enumerate(SIZES)]


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def is_near(count, n, chance):
    return abs(count - n * chance) <= 4 * math.sqrt(n * chance * (1 - chance))


class Copyist(Albert):
    """Keeps what it is shown, and bets half of its probability on that."""

    def __init__(self):
        super().__init__(WORDS + 2, 2, 1)

    def encode(self, tokens, segments=None, padding=None):
        self.shown, self.marks = tokens, segments
        return tokens[..., None]

    def token_logits(self, vectors):
        self.asked = vectors[:, 0]
        return math.log(WORDS + 1) * (vectors == torch.arange(WORDS + 2))


def test_words_are_hidden_by_berts_recipe():
    model, tokens = Copyist(), torch.full((2000, 21), 7)
    tokens[:, 0] = OPENING
    before, segments = tokens.clone(), torch.ones_like(tokens)
    loss = masked_token_loss(model, tokens, MASK, segments=segments, generator=seeded())
    assert torch.equal(tokens, before)
    assert model.marks is segments
    assert torch.equal(model.shown == OPENING, tokens == OPENING)
    n, true = len(model.asked), int((model.asked == 7).sum())
    assert n == 0.15 * 2000 * 20
    assert (model.shown != tokens).sum() == n - true
    assert is_near((model.asked == MASK).sum(), n, 0.8)
    assert is_near(true, n, 0.1 + 0.1 / WORDS)
    assert set(model.asked.tolist()) == set(range(WORDS + 1))
    assert loss.item() == pytest.approx(1 + (1 - true / n) * math.log2(WORDS + 1), rel=1e-5)


def test_a_generator_fixes_the_masks_and_spares_the_global_stream():
    model, tokens = Albert(WORDS + 2, 4, 1), torch.arange(40).view(4, 10).T
    state = torch.get_rng_state()
    a, b, c = (masked_token_loss(model, tokens, MASK, generator=seeded(s)) for s in (0, 0, 1))
    assert a == b != c
    assert torch.equal(torch.get_rng_state(), state)


def test_a_single_word_still_gives_a_loss():
    assert masked_token_loss(Copyist(), torch.tensor([[OPENING, 3]]), MASK).isfinite()


@pytest.mark.slow
def test_an_encoder_learns_to_fill_in_a_gap():
    torch.manual_seed(0)
    model, tokens = Albert(5, 16, 1), torch.arange(4).repeat(16)[:, None].expand(-1, 8)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(100):
        optimiser.zero_grad()
        masked_token_loss(model, tokens, 4).backward()
        optimiser.step()
    gapped = tokens.index_fill(1, torch.tensor(3), 4)
    assert torch.equal(model(gapped)[:, 3].argmax(-1), tokens[:, 3])


@pytest.mark.slow
@pytest.mark.parametrize("task", ["next", "order"])
def test_pairs_have_exactly_the_right_distribution(task):
    n = 40_000
    tokens, segments, labels = SentencePairs(DOCUMENTS, OPENING).sample(n, task, seeded())
    assert (tokens[:, 0] == OPENING).all()
    assert (segments == torch.tensor([0, 0, 0, 1, 1])).all()
    sentences = [(d, s) for d, size in enumerate(SIZES) for s in range(size)]
    followed = [(d, s) for d, s in sentences if (d, s + 1) in sentences]
    expected = {}
    for d, s in followed:
        expected[d, s, d, s + 1, 0] = half = 0.5 / len(followed)
        if task == "order":
            expected[d, s + 1, d, s, 1] = half
        else:
            others = [other for other in sentences if other[0] != d]
            expected |= {(d, s, *other, 1): half / len(others) for other in others}
    found = Counter(map(tuple, torch.column_stack([tokens[:, 1:], labels]).tolist()))
    assert found.keys() == expected.keys()
    assert all(is_near(found[pair], n, chance) for pair, chance in expected.items())


@pytest.mark.parametrize(
    ("documents", "task", "message"),
    [
        ([], "order", "there must be a document"),
        ([DOCUMENTS[0][:1]], "order", "two sentences or more"),
        ([DOCUMENTS[0], DOCUMENTS[1][:, :1]], "order", "one length, not 1 and 2"),
        ([torch.arange(9)], "order", r"each document must have the shape \[sentences, length"),
        (DOCUMENTS[:1], "next", "at least two documents"),
        (DOCUMENTS, "previous", "'next' or 'order', not 'previous'"),
    ],
)
def test_bad_documents_are_refused(documents, task, message):
    with pytest.raises(ValueError, match=message):
        SentencePairs(documents, OPENING).sample(5, task)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mask": 52}, "below the vocabulary of 52"),
        ({"mask": 3}, "no word to hide"),
        ({"mask": MASK, "rate": 15}, "rate must be a number from 0 to 1"),
    ],
)
def test_bad_masking_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        masked_token_loss(Copyist(), torch.tensor([[3, 4]]), **options)
