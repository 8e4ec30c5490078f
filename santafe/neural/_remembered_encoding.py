"""A model remembers how its facts were spelled, since other names get guesses for answers."""

import warnings
from dataclasses import astuple

from torch import nn

from santafe._utils import checks
from santafe.neural._encoding import USUAL, Encoding

# Attributes of a module. Each is a plain (digits, base), which unpickles without this package.
TRAINED_WITH, BUILT_FOR = "_santafe_trained_with", "_santafe_built_for"


def remember(model: nn.Module, attribute: str, encoding: Encoding) -> None:
    """In every part, so that a wrapper such as DataParallel can come and go."""
    for part in model.modules():
        vars(part)[attribute] = astuple(encoding)


def encoding_for(model: nn.Module, given: Encoding, *, testing: bool = False) -> Encoding:
    """The encoding that was given, or else the model's own.

    A conflict is only a warning: the weights may have been changed where no record is kept.
    """
    checks.instance(model, nn.Module, "model")
    checks.instance(given, Encoding, "encoding")
    trained = _recall(model, TRAINED_WITH)
    if given is not USUAL:  # only a default argument is that very object
        if trained and trained != given:
            warnings.warn(
                f"model was trained with {trained}, but encoding is {given}, which gives the "
                "facts other names: leave encoding out to use the model's own",
                stacklevel=3,
            )
        return given
    chosen = trained or _recall(model, BUILT_FOR) or USUAL
    loaded = any(getattr(part, "_santafe_loaded", False) for part in model.modules())
    if (testing or loaded) and not trained:
        warnings.warn(
            f"model has no record of the encoding that it was trained with, so {chosen} is "
            "assumed: give encoding to be sure",
            stacklevel=3,
        )
    return chosen


def _recall(model: nn.Module, attribute: str) -> Encoding | None:
    records = (vars(part).get(attribute) for part in model.modules())
    return next((Encoding(*record) for record in records if record), None)
