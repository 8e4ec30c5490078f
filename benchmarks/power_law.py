"""`santafe.fit.power_law` against PyPI's `powerlaw`, on a million counts."""

import time
import warnings
from importlib.metadata import version

import numpy as np
import powerlaw

from santafe.fit import power_law

SIZE = 10**6


def main() -> None:
    rng = np.random.default_rng(0)
    # With a flat head, xmin is a real choice.
    counts = np.append(rng.zipf(2, SIZE // 2), rng.integers(1, 10, SIZE // 2))

    ours = []
    for _ in range(5):
        start = time.process_time()
        fit = power_law(counts)
        ours.append(time.process_time() - start)

    with warnings.catch_warnings(action="ignore"):
        start = time.process_time()
        other = powerlaw.Fit(counts, discrete=True, estimate_discrete=False, verbose=0)
        alpha = other.power_law.alpha
        theirs = time.process_time() - start

    assert fit.xmin == other.xmin, (fit.xmin, other.xmin)
    assert abs(fit.alpha - alpha) < 1e-3, (fit.alpha, alpha)

    print("| work | against | ratio | CPU seconds |")
    print("| --- | --- | --- | --- |")
    print(
        f"| `power_law`, 1e6 counts, {np.unique(counts).size:,} distinct "
        f"| `powerlaw` {version('powerlaw')} | {theirs / np.median(ours):,.0f} × "
        f"| {np.median(ours):.3f} and {theirs:.1f} |"
    )


if __name__ == "__main__":
    main()
