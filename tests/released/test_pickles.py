"""What a release pickled still opens, and answers as a fresh object does."""

import pickle
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SAMPLES = runpy.run_path(str(HERE / "samples.py"))["SAMPLES"]
STORED = pickle.loads((HERE / "0.1.0.pickle").read_bytes())


@pytest.mark.parametrize("name", STORED)
def test_a_pickle_of_the_release_works(name):
    make, ask = SAMPLES[name]
    opened, fresh = pickle.loads(STORED[name]), make()
    assert type(opened) is type(fresh)
    answer = ask(fresh)
    if name in ("lstm", "sha-rnn", "transformer", "albert"):
        # The first weights of a seed depend on the processor, in their last bits.
        fresh.load_state_dict(opened.state_dict())
        answer = ask(fresh)
    assert ask(opened) == answer
    assert ask(pickle.loads(pickle.dumps(opened))) == answer


@pytest.mark.slow
def test_a_pickle_opens_before_the_package_is_imported(run_python):
    program = f"import pickle; print(pickle.loads({STORED['tampered']!r}))"
    assert run_python(program) == repr(SAMPLES["tampered"][0]())
