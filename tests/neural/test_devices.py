import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import santafe as sf
from santafe import neural
from santafe._network_registry import NETWORKS
from santafe.neural import _sweep

CLOCK, NAMES = sf.SantaFe(sf.Multiperiodic(c=1)), neural.Encoding(digits=1)
GPUS = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}


class StandInGPU(TorchDispatchMode):
    """Makes the meta device as strict as MPS. What is read back from it is zero."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func is torch.ops.aten._to_copy.default and str(kwargs.get("device")) == "cpu":
            return torch.zeros(args[0].shape, dtype=args[0].dtype)
        result = func(*args, **kwargs)
        tensors = [x for x in tree_leaves([args, kwargs, result]) if torch.is_tensor(x)]
        assert not any(x.is_meta and x.dtype == torch.float64 for x in tensors), func
        if func is not torch.ops.aten._to_copy.default:
            assert len({x.device for x in tensors if x.ndim}) <= 1, func
        return result


@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORKS)
def test_work_stays_on_the_models_device_and_needs_no_float64_there(name):
    model = neural.network(name, 4, NAMES).to("meta")
    with StandInGPU():
        assert neural.train(model, CLOCK, 8).shape == (1,)
        for batch_size in 2, 4:
            neural.memorize(model, CLOCK, 3, 1, weights=[1, 2, 3], batch_size=batch_size)
        assert neural.evaluate(model, CLOCK).error == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("raised", "expected"),
    [
        (torch.cuda.OutOfMemoryError("CUDA out of memory. Tried to allocate"), MemoryError),
        (RuntimeError("MPS backend out of memory (MPS allocated: 8 GB)"), MemoryError),
        (RuntimeError("shapes cannot be multiplied"), RuntimeError),
    ],
)
def test_a_full_device_is_explained(monkeypatch, raised, expected):
    def fail(*args, **options):
        raise raised

    monkeypatch.setattr(_sweep, "train", fail)
    with pytest.raises(expected):
        neural.sweep(T=1, width=4)


@pytest.mark.parametrize("device", GPUS)
@pytest.mark.parametrize("model", NETWORKS)
def test_a_gpu_agrees_with_the_cpu(model, device):
    if not GPUS[device]:
        pytest.skip(f"needs {device}")
    here, there = (neural.sweep(model, T=256, device=name)[0] for name in ("cpu", device))
    assert there.bits == pytest.approx(here.bits, rel=0.05)
