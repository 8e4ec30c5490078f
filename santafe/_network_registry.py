"""The networks that go by a name. The first is the default.

It lies outside `santafe.neural` so that the command can list them without loading PyTorch.
"""

NETWORKS = {
    "lstm": "santafe.neural._lstm:LSTM",
    "sha-rnn": "santafe.neural._sha_rnn:SHARNN",
    "transformer": "santafe.neural._transformer:Transformer",
    "albert": "santafe.neural._albert:Albert",
}
