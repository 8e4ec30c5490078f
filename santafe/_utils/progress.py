"""The progress bar of every long task."""

from tqdm import tqdm


class Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # tqdm's thread would outlive the call, and make a fork unsafe
