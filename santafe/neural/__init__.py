"""Small neural networks, and the means to train them on facts whose size is known."""

try:
    import torch  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError(
        "santafe.neural needs PyTorch: run `pip install torch`, or install santafe with its "
        "`neural` extra"
    ) from error

from santafe.neural._albert import Albert, Bert
from santafe.neural._counts import parameters_by_part
from santafe.neural._data import SantaFeDataset
from santafe.neural._encoding import Encoding
from santafe.neural._evaluation import Evaluation, evaluate, score
from santafe.neural._exponents import Exponent, Exponents, exponents
from santafe.neural._families import network
from santafe.neural._lstm import LSTM, lstm_cell
from santafe.neural._objectives import SentencePairs, masked_token_loss
from santafe.neural._runs import Run
from santafe.neural._sha_rnn import SHARNN
from santafe.neural._sweep import sweep
from santafe.neural._training import memorize, train
from santafe.neural._transformer import Transformer

__all__ = [
    "LSTM",
    "SHARNN",
    "Albert",
    "Bert",
    "Encoding",
    "Evaluation",
    "Exponent",
    "Exponents",
    "Run",
    "SantaFeDataset",
    "SentencePairs",
    "Transformer",
    "evaluate",
    "exponents",
    "lstm_cell",
    "masked_token_loss",
    "memorize",
    "network",
    "parameters_by_part",
    "score",
    "sweep",
    "train",
]
