import pytest
import torch

from santafe.neural import Albert, Bert

LAYER = "albert.encoder.albert_layer_groups.0.albert_layers.0"
THEIR_NAMES = {
    "embedding": "albert.embeddings.word_embeddings",
    "positions": "albert.embeddings.position_embeddings",
    "segments": "albert.embeddings.token_type_embeddings",
    "embedding_norm": "albert.embeddings.LayerNorm",
    "widen": "albert.encoder.embedding_hidden_mapping_in",
    "blocks.0.attention.mix": f"{LAYER}.attention.dense",
    "blocks.0.attention_norm": f"{LAYER}.attention.LayerNorm",
    "blocks.0.feed_forward.0": f"{LAYER}.ffn",
    "blocks.0.feed_forward.2": f"{LAYER}.ffn_output",
    "blocks.0.feed_forward_norm": f"{LAYER}.full_layer_layer_norm",
    "pooler": "albert.pooler",
    "token_head": "predictions",
    "token_head.narrow.0": "predictions.dense",
    "token_head.narrow.2": "predictions.LayerNorm",
    "pair_head": "sop_classifier.classifier",
}


def our_copy(theirs):
    config, weights = theirs.config, theirs.state_dict()
    model = Albert(
        config.vocab_size,
        config.hidden_size,
        config.num_hidden_layers,
        embedding=config.embedding_size,
        heads=config.num_attention_heads,
    )

    def fetch(module, kind):
        if module.endswith("query_key_value"):
            parts = ["query", "key", "value"]
            return torch.cat([weights[f"{LAYER}.attention.{part}.{kind}"] for part in parts])
        return weights[f"{THEIR_NAMES[module]}.{kind}"]

    model.load_state_dict({name: fetch(*name.rsplit(".", 1)) for name in model.state_dict()})
    return model


@pytest.mark.slow
def test_every_output_agrees_with_transformers_on_random_weights():
    import transformers  # here, since it takes seconds

    torch.manual_seed(0)
    config = transformers.AlbertConfig(
        vocab_size=20,
        embedding_size=6,
        hidden_size=12,
        intermediate_size=48,
        num_hidden_layers=3,
        num_attention_heads=3,
    )
    theirs = transformers.AlbertForPreTraining(config).double().eval()
    for parameter in theirs.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    ours = our_copy(theirs.float()).double()
    tokens, segments = torch.randint(20, (3, 7)), torch.randint(2, (3, 7))
    padding = torch.arange(7) >= torch.tensor([[7], [4], [1]])
    expected = theirs.double()(tokens, attention_mask=~padding, token_type_ids=segments)
    vectors = ours.encode(tokens, segments, padding)
    torch.testing.assert_close(ours(tokens, segments, padding), expected.prediction_logits)
    torch.testing.assert_close(ours.pair_logits(vectors), expected.sop_logits)


@pytest.mark.slow
@pytest.mark.pretrained
@torch.no_grad()
def test_the_published_weights_give_the_published_models_states():
    import transformers

    name = "albert/albert-base-v2"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    theirs = transformers.AlbertForPreTraining.from_pretrained(name).eval()
    ours = our_copy(theirs)
    batch = tokenizer(
        ["The capital of France is [MASK].", "Is a smaller model better?"],
        ["It lies on the Seine, in the north of the country.", "Sometimes."],
        padding=True,
        return_token_type_ids=True,
        return_tensors="pt",
    )
    padding = batch.attention_mask == 0
    assert padding.any()
    assert batch.token_type_ids.any()
    vectors = ours.encode(batch.input_ids, batch.token_type_ids, padding)
    expected = theirs.albert(**batch).last_hidden_state
    torch.testing.assert_close(vectors, expected, atol=1e-4, rtol=0)
    guess = ours.token_logits(vectors[batch.input_ids == tokenizer.mask_token_id]).argmax()
    assert tokenizer.decode(guess).strip() == "paris"


def test_sharing_is_bert_with_equal_blocks():
    torch.manual_seed(0)
    shared, bert = Albert(10, 8, 3, factorised=False), Bert(10, 8, 3)
    bert.load_state_dict(shared.state_dict(), strict=False)
    tokens = torch.randint(10, (2, 5))
    for block in bert.blocks[1:]:
        assert not torch.allclose(bert(tokens), shared(tokens))
        block.load_state_dict(shared.blocks[0].state_dict())
    assert torch.equal(bert(tokens), shared(tokens))


def test_factorising_is_bert_with_a_table_of_low_rank():
    torch.manual_seed(0)
    model = Albert(50, 16, 1, embedding=3)
    assert torch.linalg.matrix_rank(model.widen(model.embedding.weight) - model.widen.bias) == 3


def test_padding_is_not_seen():
    torch.manual_seed(0)
    model, tokens = Albert(10, 8, 2), torch.randint(10, (2, 6))
    padding = (torch.arange(6) >= 4).expand(2, -1)
    torch.testing.assert_close(model(tokens, padding=padding)[:, :4], model(tokens[:, :4]))


@pytest.mark.parametrize(
    ("marks", "error", "message"),
    [
        ({"segments": torch.tensor([[0, 2]])}, ValueError, "from 0 to 1, not 2"),
        ({"segments": torch.tensor([[0]])}, ValueError, r"shape of tokens, \[1, 2\]"),
        ({"segments": [[0, 1]]}, TypeError, "segments must be a Tensor"),
        # The masks of `transformers` are whole numbers, and mean the opposite.
        ({"padding": torch.tensor([[1, 0]])}, TypeError, "padding must hold torch.bool"),
    ],
)
def test_bad_marks_are_refused(marks, error, message):
    with pytest.raises(error, match=message):
        Albert(10, 4, 1)(torch.tensor([[1, 2]]), **marks)


def test_only_a_factorised_table_has_its_own_width():
    with pytest.raises(ValueError, match="width of a factorised table"):
        Albert(10, 4, 1, factorised=False, embedding=2)
