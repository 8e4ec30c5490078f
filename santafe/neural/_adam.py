"""The optimiser of `train` and `memorize`."""

import torch
from torch import nn
from torch.optim.adam import adam

_FUSED_ON = {"cpu", "cuda", "mps", "xpu"}


class Adam:
    """PyTorch's own step, without the class `torch.optim.Adam` around it.

    That class takes seconds to import a compiler, and then a tenth of a small network's time.
    """

    def __init__(self, model: nn.Module) -> None:
        trainable = [weights for weights in model.parameters() if weights.requires_grad]
        if not trainable:
            raise ValueError("model has no parameters to train")
        self._fused = all(weights.device.type in _FUSED_ON for weights in trainable)
        # Each parameter, the averages of its gradient and of the square, and its steps.
        self._states = [
            (
                weights,
                torch.zeros_like(weights),
                torch.zeros_like(weights),
                torch.zeros(
                    (), dtype=torch.float32, device=weights.device if self._fused else "cpu"
                ),
            )
            for weights in trainable
        ]

    def step(self, loss: torch.Tensor, rate: float) -> None:
        for weights, *_ in self._states:
            weights.grad = None
        loss.backward()
        used = [(*state, grad) for state in self._states if (grad := state[0].grad) is not None]
        parameters, means, squares, counts, grads = ([x[i] for x in used] for i in range(5))
        with torch.no_grad():
            adam(
                parameters,
                grads,
                means,
                squares,
                [],
                counts,
                fused=self._fused,
                amsgrad=False,
                beta1=0.9,
                beta2=0.99,
                lr=rate,
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )
