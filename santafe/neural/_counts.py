"""Where a model's parameters are."""

from torch import nn

from santafe.neural._model import Model

_PARTS = "tables", "recurrence", "attention", "feed-forward", "norms and pooler", "output"


def parameters_by_part(model: nn.Module) -> dict[str, int]:
    """How many parameters one of this package's models has in each of its parts.

    A shared parameter counts once, and a table that is also the output layer counts as a table.
    A model built under ``with torch.device("meta")`` takes no memory, whatever its size.

    Parameters
    ----------
    model : torch.nn.Module
        Such as an :class:`Albert`, or what :func:`network` returns.

    Returns
    -------
    dict of str to int
        The counts of ``tables``, ``recurrence``, ``attention``, ``feed-forward``,
        ``norms and pooler`` and ``output``. Published sizes of BERT and ALBERT leave out
        ``output``.

    References
    ----------
    Chapter 13 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> parts = sf.neural.parameters_by_part(sf.neural.LSTM(10, 4, 1))
    >>> parts["tables"], parts["recurrence"], parts["output"]
    (40, 160, 50)
    """
    if not isinstance(model, Model):
        raise TypeError(
            f"model must be one of santafe.neural's own, not a {type(model).__name__}"
        )
    counts = dict.fromkeys(_PARTS, 0)
    for name, parameter in model.named_parameters():
        parts = [model._parts[module] for module in name.split(".") if module in model._parts]
        counts[parts[0] if parts else "norms and pooler"] += parameter.numel()
    return counts
