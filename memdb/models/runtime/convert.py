"""Fill CTranslate2's encoder from a safetensors file. Its own converter would need PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec
from numpy.typing import NDArray
from safetensors import deserialize

from memdb.models.runtime.supported import ACTIVATIONS

FLOATS = {"F16": "<f2", "F32": "<f4", "F64": "<f8"}

# The two layers that turn a cross-encoder's first state into a score, as XLM-R and BERT name them.
HEADS = [("classifier.dense", "classifier.out_proj"), ("pooler.dense", "classifier")]


def convert(weights_file: Path, config: dict[str, Any], target: Path) -> None:
    weights = _read_weights(weights_file)
    model = specs.TransformerEncoderModelSpec(_encoder(weights, config))
    # The tokenizer hands over ids, so the vocabulary only has to be of the right size.
    model.register_vocabulary([str(token) for token in range(model.get_vocabulary_size())])
    model.config.unk_token = "0"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    for dense, output in HEADS:
        if f"{dense}.weight" in weights and f"{output}.weight" in weights:
            parts = [weights[f"{layer}.{part}"] for layer in (dense, output) for part in ("weight", "bias")]
            np.savez(target / "head.npz", *parts)


def _read_weights(file: Path) -> dict[str, NDArray[np.float32]]:
    weights = {}
    for name, tensor in deserialize(file.read_bytes()):  # type: ignore[no-untyped-call]
        if tensor["dtype"] == "BF16":  # NumPy lacks this type, which is the upper half of a float32.
            numbers = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] in FLOATS:
            numbers = np.frombuffer(tensor["data"], FLOATS[tensor["dtype"]]).astype(np.float32, copy=False)
        else:  # such as the table of position ids
            continue
        weights[name.removeprefix("bert.").removeprefix("roberta.")] = numbers.reshape(tensor["shape"])
    return weights


def _encoder(weights: dict[str, NDArray[np.float32]], config: dict[str, Any]) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation[ACTIVATIONS[config["hidden_act"]]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    # XLM-R counts positions from after its padding token.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first_position:]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    return encoder
