"""A BERT of a few kilobytes, with random weights that bfloat16 and float16 both hold exactly."""

import json
import struct

import numpy as np

WORDS = ["[UNK]", "[CLS]", "[SEP]", "cats", "purr", "ships", "sail"]
WIDTH = 16
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "layer_norm_eps": 1e-12,
    "max_position_embeddings": 32,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
    "type_vocab_size": 2,
}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {word: number for number, word in enumerate(WORDS)},
    },
}
AS_BYTES = {
    "F32": lambda numbers: numbers.astype("<f4").tobytes(),
    "F16": lambda numbers: numbers.astype("<f2").tobytes(),
    "BF16": lambda numbers: b"".join(struct.pack("<f", number)[2:] for number in numbers.flat),
}


def tiny_model(folder, dtype="F32"):
    """It serves as an embedder and as a reranker."""
    layer = "encoder.layer.0"
    shapes = {
        f"embeddings.{table}_embeddings.weight": (rows, WIDTH)
        for table, rows in [("word", len(WORDS)), ("token_type", 2), ("position", 32)]
    }
    for part in ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"):
        shapes |= {f"{layer}.{part}.weight": (WIDTH, WIDTH), f"{layer}.{part}.bias": (WIDTH,)}
    for part in (f"{layer}.intermediate.dense", f"{layer}.output.dense", "pooler.dense", "classifier"):
        shapes |= {f"{part}.weight": (WIDTH, WIDTH), f"{part}.bias": (WIDTH,)}
    for part in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{part}.LayerNorm.weight": (WIDTH,), f"{part}.LayerNorm.bias": (WIDTH,)}

    header, data, random = {}, b"", np.random.default_rng(0)
    for name, shape in shapes.items():
        tensor = AS_BYTES[dtype](random.integers(-64, 64, shape) / 64)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [len(data), len(data) + len(tensor)]}
        data += tensor
    described = json.dumps(header).encode()
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(described)) + described + data)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    return folder
