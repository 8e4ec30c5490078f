import pytest
import torch


@pytest.fixture(autouse=True)
def _one_thread():
    """These networks are too small for more, and a thread that waits for a busy core spins."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
