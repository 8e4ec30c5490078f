"""`fit.scaling_law` against L-BFGS from the 4,500 starts of Hoffmann et al. (2022).

The runs are 240 synthetic ones, or those of a table named on the command line.
"""

import argparse
import itertools
import time

import numpy as np
from scipy import optimize, special

from santafe import fit
from santafe._utils.arrays import Floats

DELTA = 1e-3
RUNS = 240


def synthetic() -> tuple[Floats, Floats, Floats]:
    """Runs near the law of Besiroglu et al. (2024), with heavy-tailed noise."""
    generator = np.random.default_rng(0)
    N, D = 10 ** generator.uniform([7.8, 9], [10.2, 11.5], (RUNS, 2)).T
    exact = 1.817 + 482 / N**0.348 + 2085 / D**0.366
    return N, D, exact * np.exp(0.005 * generator.standard_t(4, RUNS))


def grid_search(N: Floats, D: Floats, loss: Floats) -> Floats:
    """The objective that each start reaches. The gradient is exact, to be fair to the grid."""
    x, y, target = np.log([N, D, loss])

    def objective(point: Floats) -> tuple[float, Floats]:
        a, b, e, alpha, beta = point
        terms = np.array([a - alpha * x, b - beta * y, np.full(x.size, e)])
        predicted = np.logaddexp.reduce(terms)
        gradients = np.exp(terms - predicted) * np.clip(predicted - target, -DELTA, DELTA)
        gradient = np.array([*gradients.sum(axis=1), -gradients[0] @ x, -gradients[1] @ y])
        return special.huber(DELTA, predicted - target).sum(), gradient

    scales, exponents = range(0, 30, 5), np.linspace(0, 2, 5)
    starts = itertools.product(scales, scales, np.linspace(-1, 1, 5), exponents, exponents)
    return np.array(
        [optimize.minimize(objective, x0, jac=True, method="L-BFGS-B").fun for x0 in starts]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?")
    parser.add_argument("--loss")
    parser.add_argument("--where", action="append")
    args = parser.parse_args()
    if args.table:
        runs = fit.read_runs(args.table, loss=args.loss, where=args.where)
        N, D, loss = runs.N, runs.D, runs.loss
    else:
        N, D, loss = synthetic()

    times = []
    for _ in range(5):
        began = time.process_time()
        law = fit.scaling_law(loss, N=N, D=D)
        times.append(time.process_time() - began)
    began = time.process_time()
    reached = grid_search(N, D, loss)
    slow, fast = time.process_time() - began, np.median(times)
    assert reached.min() * (1 - 1e-4) < law.objective < reached.min() * (1 + 1e-8)

    print("| work | against | ratio | objective | the grid's |")
    print("| --- | --- | --- | --- | --- |")
    print(
        f"| Chinchilla's form on {loss.size} runs, {fast:.2f} s "
        f"| L-BFGS from {reached.size:,} starts, {slow:.0f} s | {slow / fast:.0f}× "
        f"| {law.objective:.10f} | {reached.min():.10f} |"
    )


if __name__ == "__main__":
    main()
