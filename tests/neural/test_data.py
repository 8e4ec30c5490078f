import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils.data import DataLoader

import santafe as sf
from santafe.neural import Encoding, SantaFeDataset, _data

CLOCK = sf.SantaFe(sf.Multiperiodic(c=1), seed=3)
DRAWS = sf.SantaFe(sf.IID(c=2, seed=1), seed=4)


def listed(batches):
    return [(inputs.tolist(), targets.tolist()) for inputs, targets in batches]


def plain(process, T, start, batch_size, context, next_token):
    """The batches for two decimal digits, one statement at a time."""
    tokens, targets = [], []
    for k, z in zip(*process.sample(T, start), strict=True):
        spelled = [3 + int(digit) for digit in f"{k - 1:02}"] + [2, int(z)]
        tokens += spelled if k <= 100 else [2] * 4
        targets += [-100] * 4 if k > 100 else spelled if next_token else [-100] * 3 + [int(z)]
    length = 4 * context
    tokens += [2] * (-len(tokens) % length)
    targets += [-100] * (-len(targets) % length)
    rows = range(0, len(tokens), length)
    inputs = [tokens[i : i + length - 1] for i in rows]
    following = [targets[i + 1 : i + length] for i in rows]
    batches = range(0, len(rows), batch_size)
    return [(inputs[i : i + batch_size], following[i : i + batch_size]) for i in batches]


@pytest.mark.parametrize(("digits", "base"), [(1, 2), (9, 2), (3, 16), (2, 37)])
def test_no_two_facts_share_a_name(digits, base):
    encoding = Encoding(digits, base)
    names = encoding.questions(np.arange(1, base**digits + 1))
    assert len(names.unique(dim=0)) == encoding.num_facts == base**digits
    assert names.max() == encoding.vocabulary - 1
    with pytest.raises(ValueError, match="more digits"):
        encoding.questions([1, base**digits + 1])


def test_the_largest_fact_is_spelled_exactly():
    assert (Encoding(16).questions(2**63 - 1)[:-1] - 3).tolist() == [7, *[15] * 14, 14]


@pytest.mark.slow
@given(
    process=st.sampled_from([CLOCK, DRAWS]),
    T=st.integers(0, 200),
    start=st.integers(0, 10**6),
    batch_size=st.integers(1, 9),
    context=st.integers(1, 5),
    next_token=st.booleans(),
    world_size=st.integers(1, 4),
    at_a_time=st.sampled_from([1, 50, 2**16]),
)
def test_ranks_take_turns_at_the_plain_batches(process, T, world_size, at_a_time, **options):
    expected = plain(process, T, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_data, "_STATEMENTS_AT_A_TIME", at_a_time)
        for rank in range(world_size):
            data = SantaFeDataset(
                process, T, Encoding(2, 10), rank=rank, world_size=world_size, **options
            )
            assert listed(data) == expected[rank::world_size]
            assert len(data) == len(expected[rank::world_size])


# Neither concerns these workers, which are few and use no threads of the parent's.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:.*use of fork")
@pytest.mark.parametrize(
    ("workers", "T", "world_size"), [(2, 1000, 1), (3, 1000, 2), (3, 70, 1)]
)
def test_workers_deliver_each_batch_once_and_in_order(workers, T, world_size):
    data = SantaFeDataset(DRAWS, T, rank=world_size - 1, world_size=world_size)
    expected = listed(data)
    loader = DataLoader(data, batch_size=None, num_workers=workers, timeout=120)
    assert listed(loader) == expected


@pytest.mark.slow
def test_a_stream_is_read_in_one_pass(monkeypatch):
    process, reads = sf.SantaFe(sf.Multiperiodic(c=2, hands="random")), []
    expected = plain(process, 100, 7, 4, 1, False)[1::3]
    chunks = process.chunks
    monkeypatch.setattr(process, "chunks", lambda *span: reads.append(span) or chunks(*span))
    monkeypatch.setattr(_data, "_STATEMENTS_AT_A_TIME", 8)
    options = {"batch_size": 4, "start": 7, "rank": 1, "world_size": 3}
    assert listed(SantaFeDataset(process, 100, Encoding(2, 10), **options)) == expected
    assert len(reads) == 1


def test_arrays_are_spelled_as_their_process_is():
    k, z = DRAWS.sample(300)
    options = {"encoding": Encoding(2, 10), "batch_size": 7, "context": 2, "start": 20}
    with pytest.warns(UserWarning, match=f"^{(k[20:] > 100).sum()} of the 280 .* are blanked"):
        data = SantaFeDataset((k, z), **options)
    assert listed(data) == plain(DRAWS, 280, 20, 7, 2, False)


def test_the_answer_is_not_in_the_input():
    inputs, targets = next(iter(SantaFeDataset(CLOCK, 64)))
    assert inputs.dtype == targets.dtype == torch.int64
    assert inputs.min() == 2
    assert targets[:, -1].tolist() == CLOCK.sample(64)[1].tolist()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Encoding(0), ValueError, "digits"),
        (lambda: Encoding(17), ValueError, "more than any fact needs"),
        (lambda: Encoding(10**18), ValueError, "more than any fact needs"),
        (lambda: Encoding(base=1), ValueError, "base"),
        (lambda: Encoding().questions(0), ValueError, "k must"),
        (lambda: SantaFeDataset(CLOCK.narration, 5), TypeError, "process"),
        (lambda: SantaFeDataset(CLOCK, 1.5), ValueError, "T must"),
        (lambda: SantaFeDataset(CLOCK, 5, 3), TypeError, "encoding"),
        (lambda: SantaFeDataset(CLOCK, 5, batch_size=0), ValueError, "batch_size"),
        (lambda: SantaFeDataset(CLOCK, 5, rank=2, world_size=2), ValueError, "rank"),
        (lambda: SantaFeDataset(CLOCK, 1e15, batch_size=1e15), MemoryError, "batch"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
