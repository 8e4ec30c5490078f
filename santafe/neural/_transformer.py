"""A Transformer that predicts the next token, and the two halves of its block."""

from torch import Tensor, nn
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._model import Model, Positions, check_tokens, table


class SelfAttention(nn.Module):
    """softmax(QKᵀ/√d)V in each head, and a matrix that mixes the heads."""

    def __init__(self, width: int, heads: int, *, causal: bool) -> None:
        super().__init__()
        self.heads = checks.count(heads, "heads", 1)
        if width % self.heads:
            raise ValueError(f"heads must divide the width {width}, and {heads} does not")
        self.causal = causal
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)

    def forward(self, x: Tensor, visible: Tensor | None = None) -> Tensor:
        split = self.query_key_value(x).unflatten(-1, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)  # each [batch, head, place, d]
        found = functional.scaled_dot_product_attention(
            query, key, value, attn_mask=visible, is_causal=self.causal
        )
        mixed: Tensor = self.mix(found.transpose(1, 2).flatten(2))
        return mixed


def feed_forward(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width)
    )


class _Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, heads, causal=True)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.feed_forward = feed_forward(width)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(self.attention_norm(x))
        output: Tensor = x + self.feed_forward(self.feed_forward_norm(x))
        return output


class Transformer(Model):
    """A causal Transformer, laid out as GPT-2 but with an output layer of its own.

    ``model(tokens)`` takes int64 of shape [batch, length] to logits of shape
    [batch, length, vocabulary]. Those at a place are for the token after it.

    Parameters
    ----------
    vocabulary
        The number of symbols, which count from 0.
    width
        The length of the vector at each place.
    layers
        The number of blocks.
    heads
        Attention heads in each block. It must divide `width`.
    context
        The longest sequence. Each place costs `width` parameters.
    """

    def __init__(
        self, vocabulary: int, width: int, layers: int, *, heads: int = 1, context: int = 512
    ) -> None:
        super().__init__(vocabulary, width, layers)
        self.embedding = table(self.vocabulary, self.width)
        self.positions = Positions(context, self.width)
        self.blocks = nn.Sequential(*(_Block(self.width, heads) for _ in range(self.layers)))
        self.norm = nn.LayerNorm(self.width)
        self.output = nn.Linear(self.width, self.vocabulary)

    def forward(self, tokens: Tensor) -> Tensor:
        """The logits of each next token."""
        check_tokens(tokens, "tokens", self.vocabulary)
        x = self.blocks(self.positions(self.embedding(tokens)))
        logits: Tensor = self.output(self.norm(x))
        return logits
