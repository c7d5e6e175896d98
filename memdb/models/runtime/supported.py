"""Which models can run here. Their small files tell, so the others are refused before any weights are fetched."""

from collections.abc import Callable
from typing import Any, TypeAlias

from memdb.errors import ModelError

# Gives one of a model's JSON files by its name.
Describe: TypeAlias = Callable[[str], Any]

ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "gelu_pytorch_tanh": "GELUTanh", "relu": "RELU"}
POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max"}
HINT = "Serve it behind an OpenAI-compatible endpoint, or pass an embedder object of your own."


def check_architecture(config: dict[str, Any]) -> None:
    family, positions = config.get("model_type"), config.get("position_embedding_type", "absolute")
    if family not in ("bert", "xlm-roberta") or positions != "absolute" or config["hidden_act"] not in ACTIVATIONS:
        raise ModelError(f"a model of type {family!r} cannot run locally: only plain BERT and XLM-R can", HINT)


def read_pooling(model: str, describe: Describe) -> str:
    """How an embedder makes one vector of its tokens' states."""
    modules = {module["type"].rpartition(".")[2] for module in describe("modules.json")}
    config = describe("1_Pooling/config.json")
    flags = [flag for flag, on in config.items() if flag.startswith("pooling_mode_") and on]
    pooling = config.get("pooling_mode") or "+".join(POOLINGS.get(flag, flag) for flag in flags) or "mean"
    unsupported = sorted(modules - {"Transformer", "Pooling", "Normalize"})
    if pooling not in POOLINGS.values():
        unsupported.append(f"{pooling} pooling")
    if unsupported:
        raise ModelError(f"the model {model} needs {', '.join(unsupported)}, which cannot run locally", HINT)
    return str(pooling)
