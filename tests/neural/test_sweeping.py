import os
from fractions import Fraction

import pytest

import santafe as sf
from santafe import neural
from santafe._network_registry import NETWORKS
from santafe.neural import _sources, _sweep

QUICK = {"T": [64, 128], "width": 4, "digits": 2, "rate": 0.02}
HEADER = (
    "model,c,N,T,seed,width,layers,digits,epochs,batch_size,rate,"
    "loss,optimal_error,bits,bits_stored,format\n"
)
ROW = "lstm,1,331,64,0,4,1,2,1,64,0.02,0.25,0.03125,0.75,1.5,santafe-train-1\n"


@pytest.fixture
def table(tmp_path):
    return tmp_path / "runs.csv"


def test_a_run_is_the_three_public_calls():
    (run,) = neural.sweep("transformer", c=1.5, T=300, seed=2, width=6, rate=0.03, epochs=2)
    process, encoding = sf.SantaFe(sf.Multiperiodic(1.5), 2), neural.Encoding(3)
    model = neural.network("transformer", 6, encoding, seed=2)
    neural.train(model, process, 300, encoding, rate=0.03, epochs=2)
    test = neural.evaluate(model, process, 300, encoding)
    assert (run.loss, run.bits, run.N) == (test.error, test.cross_entropy, test.parameters)
    assert run.optimal_error == sf.expected_error(process.narration, 10**9, 300)


def test_each_number_of_epochs_has_its_own_runs(table):
    once = neural.sweep(**QUICK, table=table)
    runs = neural.sweep(**QUICK, epochs=[1, 3], table=table)
    assert runs == once + neural.sweep(**QUICK, epochs=3)
    assert [(run.epochs, run.T) for run in runs] == [(1, 64), (1, 128), (3, 64), (3, 128)]
    header, *rows = table.read_text().splitlines(keepends=True)
    assert header == HEADER
    assert [row.split(",")[-1] for row in rows] == 4 * ["santafe-train-1\n"]


def test_a_network_needs_only_its_class_and_a_line_of_the_registry(monkeypatch):
    monkeypatch.setitem(NETWORKS, "bert", "santafe.neural._albert:Bert")
    [run] = neural.sweep("bert", T=8, width=4, digits=1)
    parts = neural.parameters_by_part(neural.network("bert", 4, neural.Encoding(1)))
    assert (run.model, run.layers, run.N) == ("bert", 2, sum(parts.values()))


def test_N_takes_the_nearest_width():
    # An LSTM has 8 w² + 46 w + 19 parameters: 331 at w = 4, and 449 at w = 5.
    sizes = [
        [run.N for run in neural.sweep(T=1, N=N, digits=1)] for N in (385, 386, [331, 340])
    ]
    assert sizes == [[331], [449], [331]]


@pytest.mark.parametrize(("facts", "digits"), [(1, 3), (4096, 3), (4097, 4), (65537, 5)])
def test_every_fact_in_the_data_has_a_name(facts, digits):
    T = sf.Multiperiodic(9).waiting_time(facts)
    assert _sources.digits_for([_sources.ClockSource(Fraction(9))], T, None) == digits


def test_a_table_gives_back_the_very_runs(table, monkeypatch):
    options = QUICK | {"c": [Fraction(1, 3), 1.1], "table": table}
    runs, written = neural.sweep(**options), table.read_bytes()
    assert [line.split(",")[1] for line in table.read_text().split()][1::2] == ["1/3", "1.1"]
    monkeypatch.delattr(_sweep, "train")
    assert neural.sweep(**options) == runs
    assert table.read_bytes() == written


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        HEADER + ROW.rstrip(),
        "\ufeff" + (HEADER + ROW).replace("\n", "\r\n"),
        HEADER + "\n,,,\n" + ROW.replace("lstm", '"lstm"').replace("0.02", "2E-02"),
    ],
)
def test_a_stored_table_is_extended(table, text):
    table.write_bytes(text.encode())
    runs = neural.sweep(**QUICK, table=table)
    assert (runs[0].loss, runs[0].bits_stored) == (0.25, 1.5)
    assert table.read_bytes().startswith(text.encode())
    assert neural.sweep(**QUICK, table=table) == runs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("N,T,loss\n1,2,3\n", "not the table of a sweep"),
        ("\n", "not the table of a sweep"),
        ("\0\x89PNG" + "x" * 200_000, "not the table of a sweep"),
        ((HEADER + ROW).replace(",", ";"), "not the table of a sweep"),
        (HEADER + ROW[:-2], "delete line 2"),
        (HEADER + ROW + ROW, "twice: delete line 3"),
        (HEADER + ROW.replace("0.25", "nan"), "'nan' for loss on line 2"),
        (HEADER + ROW.replace("lstm,1", "lstm,1/0"), "'1/0' for c"),
        (HEADER + ROW.replace("lstm,1", "lstm,1e999999999"), "for c"),
        (
            HEADER + ROW.replace("0.02", "0.5"),
            "'rate = 0.5' where this sweep has 'rate = 0.02'",
        ),
        (HEADER + ROW.replace("lstm,1", "lstm,2"), "'c = 2' where this sweep has 'c = 1'"),
        (HEADER + ROW.replace("64,0,", "64,9,"), "seed = 9"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_any_other_file_is_refused_and_left_alone(table, content, message):
    table.write_bytes(content.encode())
    with pytest.raises(FileExistsError, match=message):
        neural.sweep(**QUICK, table=table)
    assert table.read_bytes() == content.encode()


def test_a_table_that_changes_under_the_sweep_is_left_alone(table, monkeypatch):
    monkeypatch.setattr(_sweep, "train", lambda *_, **__: table.write_text("mine"))
    with pytest.raises(FileExistsError, match="another program"):
        neural.sweep(**QUICK, table=table)
    assert table.read_text() == "mine"


def test_a_full_disk_leaves_only_whole_rows(table, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    table.write_text(HEADER + ROW)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        neural.sweep(**QUICK, table=table)
    assert table.read_text() == HEADER + ROW


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ["lstm", "gru"]}, "one of lstm"),
        ({"T": []}, "T must have"),
        ({"T": [10, 0]}, "T must"),
        ({"seed": range(10**12)}, "seed must have"),
        ({"seed": range(10**3), "T": range(1, 10**3)}, "more than 100,000 runs"),
        ({"width": 4, "N": 300}, "not both"),
        ({"N": 10}, "N must lie between 143 and"),
        ({"digits": 2}, "906 facts: digits must be at least 3"),
        ({"digits": 7}, "at most 6"),
        ({"c": 9, "T": 1e9}, "the most is 16,777,216"),
        ({"rate": 2}, "rate"),
        ({"device": "gpu"}, "device must be"),
        ({"epochs": [1, 0]}, "epochs must"),
        ({"device": "meta"}, "not available"),
        ({"device": "cuda:99"}, "not available"),
    ],
)
def test_bad_settings_write_nothing(table, options, message):
    with pytest.raises(ValueError, match=message):
        neural.sweep(**options, table=table)
    assert not table.exists()
