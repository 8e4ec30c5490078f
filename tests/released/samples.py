"""Public objects, and something to ask of each.

`0.1.0.pickle` maps each name to the pickle that release 0.1.0 wrote of its object. Never write
it again: add a file for a later release.
"""

import math
import operator
from functools import partial

import numpy as np
import torch

import santafe as sf
from santafe import clockwork, fit, measures, neural, occam, text

WORDS = " ".join(f"w{k}" for k in sf.IID(2).tokens(12_000))
N, D = (x.ravel() for x in np.meshgrid(10.0 ** np.arange(5, 9), 10.0 ** np.arange(7, 11)))
LOSS = (1.7 + 400 / N**0.34 + 400 / D**0.28) * (1 + np.sin(np.arange(16)) / 500)
TOKENS = torch.tensor([[3, 4, 5, 2]])


def narrated(narration):
    errors = sf.expected_error(narration, [2, math.inf], 20).tolist()
    chunks = [chunk.tolist() for chunk in narration.chunks(40, 7, size=16)]
    return repr(narration), narration.c, narration.seed, chunks, narration.num_types(30), errors


def law():
    return fit.scaling_law(LOSS, N=N, D=D, resamples=40)


def resampled(found):
    found.intervals()
    return found


def network(name):
    return neural.network(name, 4, neural.Encoding(digits=3))


def logits(model):
    return model(TOKENS).tolist()


NARRATIONS = {
    "aligned": partial(sf.Multiperiodic, 1.1),
    "random": partial(sf.Multiperiodic, 2, hands="random", seed=3),
    "listed": partial(sf.Multiperiodic, periods=[2, 3, 1], hands=[2, 1, 1]),
    "rule": partial(sf.Multiperiodic, periods=partial(operator.add, 1)),
    "listed hands": partial(sf.Multiperiodic, 1, hands=[2, 3] + [1] * 50),
    "listed random": partial(sf.Multiperiodic, periods=[5, 3, 4, 1], hands="random", seed=4),
    "iid": partial(sf.IID, 2, seed=5),
    "zipf": partial(sf.IID, 2, law="zipf", seed=6),
    "probabilities": partial(sf.IID, probabilities=[0.5, 0.25, 0.25], seed=7),
    "tampered": partial(sf.Tampered, 1, correlation=0.5, burst=2, seed=8),
}
SAMPLES = {
    **{name: (make, narrated) for name, make in NARRATIONS.items()},
    "process": (
        lambda: sf.SantaFe(sf.Tampered(1, reset=0.1), seed=9, drift=0.1),
        lambda process: np.array(process.sample(50)).tolist(),
    ),
    "memorizer": (
        lambda: sf.Memorizer(2, keep="first").fit([5, 1, 2], [1, 1, 1]),
        lambda learner: learner.predict([1, 2, 5]).tolist(),
    ),
    "scaling law": (lambda: sf.scaling_law(sf.IID(2)), lambda found: found(10, 100)),
    "function": (
        lambda: partial(sf.expected_error, sf.Multiperiodic(1)),
        lambda function: function(3, 10),
    ),
    "inferred clock": (
        lambda: clockwork.infer(sf.Multiperiodic(1).tokens(50)),
        lambda clock: clock.predict(9).tolist(),
    ),
    "repeat": (lambda: measures.longest_repeat([1, 2, 1, 2]), repr),
    "power law": (lambda: fit.power_law(sf.IID(1).tokens(500)), lambda found: found.xmin),
    "fit": (law, lambda found: [round(x, 3) for x in found.intervals()["alpha"]]),
    "resampled fit": (
        lambda: resampled(law()),
        lambda found: (round(found.predict(1e9, 1e11), 3), len(found.optimal_split(1e20))),
    ),
    "held out": (lambda: law().held_out(), lambda found: found.runs.tolist()),
    "influence": (lambda: law().influential(1)[0], lambda found: found.run),
    "runs": (
        lambda: fit.Runs(N=N, D=D, loss=LOSS, rows=np.arange(16), columns={"N": "N"}),
        lambda runs: (runs.N.tolist(), runs.columns),
    ),
    "counts": (lambda: text.count(WORDS), lambda counts: counts.most_common(5)),
    "exponent": (lambda: text.count(WORDS).heaps(), lambda found: round(found.value, 6)),
    "shared bits": (lambda: text.shared_bits(WORDS), lambda found: found.lengths.tolist()),
    "n-gram": (
        lambda: text.NGram(2).fit("abracadabra"),
        lambda model: round(model.cross_entropy("cab"), 9),
    ),
    "automaton": (
        lambda: occam.infer_dfa(["1", "111"], ["11"]),
        lambda dfa: (repr(dfa), dfa.accepts("11111")),
    ),
    "two parts": (lambda: occam.two_part_length([1, 2], [0, 1], 1), lambda found: found.data),
    "encoding": (
        lambda: neural.Encoding(digits=3),
        lambda names: names.questions([9]).tolist(),
    ),
    "dataset": (
        lambda: neural.SantaFeDataset(sf.SantaFe(sf.Multiperiodic(1)), 20, batch_size=8),
        lambda data: [inputs.tolist() for inputs, _ in data],
    ),
    "evaluation": (
        lambda: neural.score(np.ones(9), sf.SantaFe(sf.Multiperiodic(1)), 10),
        lambda found: round(found.excess_error, 9),
    ),
    **{
        name: (partial(network, name), logits)
        for name in ("lstm", "sha-rnn", "transformer", "albert")
    },
}
