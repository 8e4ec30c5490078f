"""The tasks on which BERT and ALBERT are trained."""

import math
from collections.abc import Iterable
from typing import Literal

import torch
from torch import Generator, Tensor
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._albert import Albert
from santafe.neural._model import check_tokens


def masked_token_loss(
    model: Albert,
    tokens: Tensor,
    mask: int,
    *,
    segments: Tensor | None = None,
    rate: float = 0.15,
    generator: Generator | None = None,
) -> Tensor:
    """Hide some tokens, and return the model's cross entropy on them, in bits a token.

    Of the places chosen, 80% show the mask, 10% a random symbol and 10% the true one.

    Parameters
    ----------
    model : Albert
        The encoder.
    tokens : torch.Tensor
        int64 of shape [batch, length].
    mask : int
        The symbol that stands for a hidden token. Words must come before it in the
        vocabulary. Markers come after it: they are never hidden, nor drawn at random.
    segments : torch.Tensor, optional
        As in :meth:`Albert.encode`.
    rate : float
        The share of the batch's words to choose. At least one is.
    generator : torch.Generator, optional
        A CPU generator, in place of PyTorch's global one.

    Returns
    -------
    torch.Tensor
        The loss, a scalar that has a gradient.

    References
    ----------
    Chapter 13 of the book.

    Devlin et al. (2018), *BERT: Pre-training of Deep Bidirectional Transformers for Language
    Understanding*.

    Examples
    --------
    >>> import santafe as sf
    >>> import torch
    >>> model, tokens = sf.neural.Albert(10, 4, 2), torch.randint(9, (8, 6))
    >>> sf.neural.masked_token_loss(model, tokens, mask=9).backward()
    """
    checks.instance(model, Albert, "model")
    check_tokens(tokens, "tokens", model.vocabulary)
    mask = checks.count(mask, "mask", 1)
    if mask >= model.vocabulary:
        raise ValueError(f"mask must be below the vocabulary of {model.vocabulary}, not {mask}")
    rate = checks.chance(rate, "rate")
    words = (tokens.flatten() < mask).nonzero()[:, 0]
    if not len(words):
        raise ValueError(f"tokens hold no word to hide: none is below the mask {mask}")

    n = max(1, round(rate * len(words)))
    chosen = words[torch.randperm(len(words), generator=generator)[:n]]
    truth = tokens.flatten()[chosen]
    draws = torch.rand(n, generator=generator).to(tokens.device)
    strangers = torch.randint(mask, (n,), generator=generator).to(tokens.device)
    disguises = torch.where(draws < 0.8, mask, torch.where(draws < 0.9, strangers, truth))
    shown = tokens.flatten().index_put((chosen,), disguises).view_as(tokens)
    # The output layer is the costliest, so only the chosen places pass through it.
    logits = model.token_logits(model.encode(shown, segments).flatten(0, 1)[chosen])
    return functional.cross_entropy(logits, truth) / math.log(2)


class SentencePairs:
    """A source of pairs of sentences, half of which follow on.

    A sentence is any stretch of text, and all have the same length. The pairs come from
    PyTorch's CPU generator, whose stream may differ between its releases.

    Parameters
    ----------
    documents : iterable of torch.Tensor
        For each document, int64 of shape [sentences, length], with at least two sentences.
    opening : int
        The marker put before each pair. The model gives its answer at that place.

    References
    ----------
    Chapter 13 of the book.

    Lan et al. (2019), *ALBERT: A Lite BERT for Self-supervised Learning of Language
    Representations*.

    Examples
    --------
    >>> import santafe as sf
    >>> import torch
    >>> pairs = sf.neural.SentencePairs([torch.tensor([[1, 2], [3, 4]])], opening=9)
    >>> tokens, segments, labels = pairs.sample(100, "order")
    >>> tokens.unique(dim=0).tolist()
    [[9, 1, 2, 3, 4], [9, 3, 4, 1, 2]]
    """

    def __init__(self, documents: Iterable[Tensor], opening: int) -> None:
        documents = list(documents)
        for document in documents:
            check_tokens(document, "each document", rows="sentences")
        if not documents or min(map(len, documents)) < 2:
            raise ValueError("there must be a document, and two sentences or more in each")
        if len(lengths := {document.shape[1] for document in documents}) > 1:
            raise ValueError(
                f"all sentences must have one length, not {min(lengths)} and {max(lengths)}"
            )
        self._opening = checks.count(opening, "opening")
        self._sentences = torch.cat(documents).cpu()
        sizes = torch.tensor([len(document) for document in documents])
        # For each sentence, the size of its document and where that ends.
        self._sizes = sizes.repeat_interleave(sizes)
        self._ends = sizes.cumsum(0).repeat_interleave(sizes)
        self._followed = (torch.arange(len(self._ends)) + 1 < self._ends).nonzero()[:, 0]

    def sample(
        self,
        n: int,
        task: Literal["next", "order"],
        generator: Generator | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Draw pairs, whose labels are the targets of :meth:`Albert.pair_logits`.

        Parameters
        ----------
        n : int
            The number of pairs.
        task : str
            What label 1 stands for. BERT's ``"next"`` takes the second sentence from another
            document, and ALBERT's ``"order"`` swaps the two.
        generator : torch.Generator, optional
            A CPU generator, in place of PyTorch's global one.

        Returns
        -------
        tokens, segments : torch.Tensor
            For :meth:`Albert.encode`, of shape [n, 1 + 2 × length].
        labels : torch.Tensor
            Of shape [n]: 0 for two consecutive sentences, and otherwise 1.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> pairs = sf.neural.SentencePairs([torch.tensor([[1, 2], [3, 4]])], opening=9)
        >>> tokens, segments, labels = pairs.sample(1, "order")
        >>> segments
        tensor([[0, 0, 0, 1, 1]])
        """
        n = checks.count(n, "n", 1)
        if task not in ("next", "order"):
            raise ValueError(f"task must be 'next' or 'order', not {task!r}")
        first = self._followed[torch.randint(len(self._followed), (n,), generator=generator)]
        labels = torch.randint(2, (n,), generator=generator)
        if task == "order":
            first, second = first + labels, first + 1 - labels
        else:
            second = torch.where(labels == 0, first + 1, self._elsewhere(first, generator))
        opening = torch.full((n, 1), self._opening)
        tokens = torch.cat([opening, self._sentences[first], self._sentences[second]], dim=1)
        segments = torch.zeros_like(tokens)
        segments[:, -self._sentences.shape[1] :] = 1
        return tokens, segments, labels

    def _elsewhere(self, sentences: Tensor, generator: Generator | None) -> Tensor:
        """For each sentence, one drawn evenly from the other documents."""
        total = len(self._sentences)
        if self._sizes[0] == total:
            raise ValueError("the task 'next' needs at least two documents")
        draws = torch.rand(len(sentences), generator=generator, dtype=torch.float64)
        steps = (draws * (total - self._sizes[sentences])).long()
        return (self._ends[sentences] + steps) % total
