"""A reader's own model and narration, in every part that trains or tests."""

import csv
from functools import partial

import numpy as np
import pytest
import torch
from torch import nn

import santafe as sf
from santafe import neural
from santafe.neural import _sources, _sweep

QUICK = {"T": [20, 40], "width": 4, "digits": 1}
NAMES = neural.Encoding(digits=1)


class Cycle(sf.Narration):
    def generate(self, n, start):
        return np.arange(start, start + n) % 10 + 1

    def tail(self, r):
        return np.clip((11 - r) / 10, 0, 1)


class Backwards(Cycle):
    def generate(self, n, start):
        return 11 - super().generate(n, start)


class Lopsided(Cycle):
    def tail(self, r):
        return super().tail(r) ** 2


class Bag(nn.Module):
    """Sums the tokens so far."""

    def __init__(self, width, encoding, bend=torch.tanh, dropout=0.1, spread=1.0, loaded=0.0):
        super().__init__()
        self.table, self.output = nn.Embedding(encoding.vocabulary, width), nn.Linear(width, 2)
        self.bend, self.dropout = bend, nn.Dropout(dropout)
        self.shift = nn.Parameter(torch.from_numpy(np.full(width, loaded, np.float32)))
        nn.init.normal_(self.table.weight, std=spread)

    def forward(self, tokens):
        return self.output(self.dropout(self.bend(self.table(tokens).cumsum(1) + self.shift)))


@pytest.fixture
def table(tmp_path):
    return tmp_path / "runs.csv"


def test_a_network_learns_a_readers_narration():
    process, model = sf.SantaFe(Cycle(), seed=1), neural.network("lstm", 16, NAMES)
    [(inputs, targets)] = neural.SantaFeDataset(process, 4, NAMES, start=8)
    assert (inputs[:, 0] - 2).tolist() == [9, 10, 1, 2]
    assert targets[:, -1].tolist() == process.knowledge([9, 10, 1, 2]).tolist()
    neural.train(model, process, 400, batch_size=10, rate=0.04)
    result = neural.evaluate(model, process, 400)
    assert result.error == result.optimal_error == 0
    assert neural.evaluate(model, process, 4).optimal_error == pytest.approx(0.3)


def test_the_optimum_is_for_the_very_draw_of_a_readers_random_narration():
    class Shifted(Cycle):
        def __init__(self, step=5):
            self.step = step

        def generate(self, n, start):
            return np.arange(start, start + n) // self.step % 10 + 1

        def reseeded(self, seed):
            return Shifted(seed % 3 + 1)

    assert neural.score([0], sf.SantaFe(Shifted()), T=10).optimal_error == pytest.approx(0.4)


def test_a_run_is_the_readers_own_calls_and_spares_the_global_generator():
    state = torch.get_rng_state()
    [run] = neural.sweep(Bag, narration=Cycle(), T=7, seed=3, width=5, digits=1, epochs=2)
    assert torch.equal(torch.get_rng_state(), state)
    torch.manual_seed(3)
    process, model = sf.SantaFe(Cycle(), 3), Bag(5, NAMES)
    neural.train(model, process, 7, NAMES, epochs=2)
    test = neural.evaluate(model, process, 7)
    assert (run.bits, run.N, run.optimal_error) == (
        test.cross_entropy,
        112,
        pytest.approx(0.15),
    )
    assert (run.model, run.c, run.layers, run.rate) == ("Bag", None, None, 0.01)


def test_a_clock_or_its_tokens_as_the_narration_give_the_run_of_its_c():
    clock = sf.Multiperiodic(c=1)
    [usual] = neural.sweep(T=18, width=4, digits=1)
    given, recorded = neural.sweep(narration=[clock, clock.tokens(18)], T=18, width=4, digits=1)
    assert (given.loss, given.bits, given.c) == (usual.loss, usual.bits, 1)
    assert (recorded.bits_stored, recorded.optimal_error) == (usual.bits_stored, 0)


def test_a_narration_is_asked_only_about_facts_that_have_a_name():
    listed = sf.Multiperiodic(periods=list(range(2, 20)))
    [given], [usual] = (
        neural.sweep(narration=listed, T=8, digits=1),
        neural.sweep(T=8, digits=1),
    )
    assert given.bits == pytest.approx(usual.bits)


def test_N_takes_the_nearest_width_of_a_readers_model():
    # It has 22 w + 2 parameters.
    runs = neural.sweep(Bag, T=1, N=[100, 101], digits=1)
    assert [(run.width, run.N) for run in runs] == [(4, 90), (5, 112)]


def test_rare_huge_facts_need_no_name():
    narration, T = sf.IID(c=2, seed=0), 10**4
    digits = _sources.digits_for([_sources.OwnSource("draws", narration)], T, None)
    seen = np.unique(narration.tokens(T))
    shares = narration.frequency(seen)
    lost = [shares[seen > 16**d].sum() / (1 - shares.sum()) for d in (digits, digits - 1)]
    assert 0 < lost[0] < 0.01 < lost[1]


def test_a_table_of_own_runs_resumes_and_grows(table, monkeypatch):
    def options():
        models = ["lstm", partial(Bag, dropout=0)]
        return {"model": models, "narration": {'a "cycle", é': Cycle()}, "table": table}

    runs, written = neural.sweep(**QUICK, **options()), table.read_bytes()
    rows = list(csv.DictReader(written.decode().splitlines()))
    assert {(x["model"], x["layers"], x["c"], x["narration"], x["format"]) for x in rows} == {
        ("lstm", "1", "", 'a "cycle", é', "santafe-train-2"),
        ("Bag", "", "", 'a "cycle", é', "santafe-train-2"),
    }
    with monkeypatch.context() as patch:
        patch.delattr(_sweep, "train")
        assert neural.sweep(**QUICK, **options()) == runs
    more = neural.sweep(**QUICK | {"T": [20, 40, 80]}, **options())
    assert [run for run in more if run.T < 80] == runs
    assert table.read_bytes().startswith(written)
    assert [each.model for each, _ in neural.exponents(more).curves] == ["lstm", "Bag"]


@pytest.mark.slow
def test_another_interpreter_resumes_the_table(table, run_python):
    runs = neural.sweep(Bag, narration=Cycle(), **QUICK, table=table)
    program = f"""
        import runpy
        from santafe import neural
        here = runpy.run_path({__file__!r}, run_name={__name__!r})
        del neural._sweep.train
        options = here["QUICK"] | dict(narration=here["Cycle"](), table={str(table)!r})
        print(neural.sweep(here["Bag"], **options))
    """
    assert run_python(program) == repr(runs)


@pytest.mark.parametrize(
    "change", [{"bend": torch.relu}, {"dropout": 0.2}, {"spread": 0.5}, {"loaded": 1.0}]
)
def test_a_table_is_not_resumed_with_another_model_of_the_same_name(table, change):
    neural.sweep(Bag, **QUICK, table=table)
    before = table.read_bytes()
    with pytest.raises(FileExistsError, match="line 2 has 'model_fingerprint = "):
        neural.sweep(partial(Bag, **change), **QUICK, table=table)
    assert table.read_bytes() == before


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Cycle(), Backwards()),
        (Cycle(), Lopsided()),
        (np.tile([1, 2], 20), np.append(np.tile([1, 2], 19), [2, 1])),
        (sf.IID(c=0.2, seed=0), sf.IID(c=0.2, seed=1)),
    ],
)
def test_a_table_is_not_resumed_with_another_narration_of_the_same_name(table, first, second):
    neural.sweep(narration={"mine": first}, **QUICK, table=table)
    with pytest.raises(FileExistsError, match="has 'narration_fingerprint = "):
        neural.sweep(narration={"mine": second}, **QUICK, table=table)


def test_a_table_knows_a_narration_that_differs_only_in_its_last_token(table):
    class Stutter(Cycle):
        def __init__(self, at):
            self.at = at

        def generate(self, n, start):
            times = np.arange(start + 1, start + n + 1)
            return np.where(times == self.at, 1, super().generate(n, start))

    options = QUICK | {"T": 5000, "batch_size": 5000, "table": table}
    neural.sweep(narration=Stutter(at=5001), **options)
    with pytest.raises(FileExistsError, match="narration_fingerprint"):
        neural.sweep(narration=Stutter(at=5000), **options)


@pytest.mark.parametrize("own", [{"model": {"lstm": Bag}}, {"narration": sf.IID(c=1)}])
def test_neither_format_is_taken_for_the_other(tmp_path, own):
    for name, first, second in ("1.csv", {}, own), ("2.csv", own, {}):
        options = {"T": 8, "width": 4, "digits": 2, "table": tmp_path / name}
        neural.sweep(**first, **options)
        before = options["table"].read_bytes()
        with pytest.raises(FileExistsError, match="not the table of a sweep like this one"):
            neural.sweep(**second, **options)
        assert options["table"].read_bytes() == before


ONE_MODEL = Bag(4, NAMES)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"model": ONE_MODEL}, TypeError, "fresh network for each run, not a Bag"),
        ({"model": nn.Sequential(ONE_MODEL)}, TypeError, "not a Sequential"),
        ({"model": 3}, TypeError, "model must be a name, or a function"),
        ({"model": lambda *_: ONE_MODEL}, ValueError, "new weights at each call"),
        ({"model": lambda *_: None}, TypeError, "returns must be a Module"),
        ({"model": lambda width: None}, TypeError, r"in the call <lambda>\(4, Encoding"),
        ({"model": lambda *_: nn.Identity()}, ValueError, "must return logits of shape"),
        ({"model": [Bag, partial(Bag, dropout=0)]}, ValueError, "called Bag: give a dict"),
        ({"model": {"=1+1": Bag}}, ValueError, "does not begin with ="),
        ({"model": {"two\nlines": Bag}}, ValueError, "a line of text"),
        ({"model": {}}, ValueError, "model must have from 1"),
        ({"model": Bag, "layers": 2}, ValueError, "sets its own depth"),
        ({"narration": Cycle(), "c": 2}, ValueError, "either c or narration"),
        ({"narration": "iid"}, TypeError, "narration must be"),
        ({"narration": [1, 2, 1]}, TypeError, "narration must be"),
        ({"narration": np.array([1, 2, 1])}, ValueError, "has 3 tokens, and 40"),
        ({"narration": np.arange(1, 41)}, ValueError, "40 facts: digits must be at least 2"),
    ],
)
def test_bad_input_writes_nothing(table, options, error, message):
    with pytest.raises(error, match=message):
        neural.sweep(**QUICK, **options, table=table)
    assert not table.exists()


def test_an_attribute_named_c_is_no_power_law():
    narration = Cycle()
    narration.c = 10
    runs = neural.sweep(narration=narration, T=[16, 32], width=4, digits=2)
    assert neural.exponents(runs).gamma_T.theory is None
