import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from santafe._kernels import interleaved_tokens

LEVELS = st.integers(1, interleaved_tokens.LONGEST_PERIOD).flatmap(
    lambda period: st.tuples(st.just(period), st.integers(0, period - 1))
)


@given(st.lists(LEVELS, max_size=8), st.integers(0, 300), st.integers(0, 600))
def test_interleaving_equals_the_sieve_and_stays_in_its_buffers(levels, before, size):
    sieved = np.zeros(before + size, dtype=np.int64)
    for level, (period, offset) in enumerate(levels, start=1):
        sieved[np.flatnonzero(sieved == 0)[offset::period]] = level
    periods, offsets = np.array(levels, dtype=np.int64).reshape(-1, 2).T.copy()
    steps = np.empty((len(levels), 2), dtype=np.int64)
    passed, free = interleaved_tokens.plan(periods, offsets, before, size, steps)
    assert passed == np.count_nonzero(sieved[:before] == 0)

    expected = sieved[before:]
    expected[expected == 0] = fillers = 1000 + np.arange(free)
    room = size + interleaved_tokens.PADDING
    buffers = np.full((2, room + 64), -7)
    buffers[0, :free], buffers[:, room:] = fillers, -1
    result = interleaved_tokens.interleave(1, periods, steps, *buffers)
    assert result[:size].tolist() == expected.tolist()
    assert (buffers[:, room:] == -1).all()
