"""A model on disk: packed weights in safetensors files, with its shape and vocabulary in JSON. Nothing is pickled."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as serialize

from nlgtui.core.errors import ModelError
from nlgtui.core.folders import read_table, write_table
from nlgtui.neural.int8 import Int8Linear
from nlgtui.neural.packing import pack, unpack
from nlgtui.neural.t5 import T5, Linear, T5Config
from nlgtui.neural.vocabulary import Vocabulary

_NETWORK = "network.json.gz"
_FILE_BYTES = 14 * 2**20


def save(folder: Path, model: T5, vocabulary: Vocabulary) -> None:
    shards: list[dict[str, torch.Tensor]] = [{}]
    for name, tensor in pack(model.state_dict()).items():
        if sum(other.nbytes for other in shards[-1].values()) + tensor.nbytes > _FILE_BYTES:
            shards.append({})
        shards[-1][name] = tensor
    files = [f"weights-{number}.safetensors" for number in range(1, len(shards) + 1)]
    for file, shard in zip(files, shards, strict=True):
        (folder / file).write_bytes(serialize(shard))
    pieces = [(piece, round(score, 3)) for piece, score in vocabulary.pieces]
    write_table(folder / _NETWORK, config=asdict(model.config), files=files, marks=vocabulary.marks, pieces=pieces)


def load(folder: Path, device: torch.device, number_format: torch.dtype) -> tuple[T5, Vocabulary]:
    """Only a float32 model can be trained further."""
    network: dict[str, Any] = read_table(folder / _NETWORK, dict)
    try:
        packed = {name: tensor for file in network["files"] for name, tensor in load_file(folder / file).items()}
        model = T5(T5Config(**network["config"]))
        # A layer at a time, so that the whole model is never in memory as floats.
        for path, module in list(model.named_modules()):
            if "weight" in dict(module.named_parameters(recurse=False)):
                weight = unpack(packed, f"{path}.weight").view(module.weight.shape)
                if isinstance(module, Linear) and number_format == torch.int8:
                    model.set_submodule(path, Int8Linear(weight, non_negative_input=path.endswith("down")))
                else:
                    dtype = number_format if isinstance(module, Linear) else torch.float32
                    module.weight = torch.nn.Parameter(weight.to(device, dtype))
        if number_format == torch.int8:
            model.make_head = Int8Linear
        return model, Vocabulary(network["marks"], network["pieces"])
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"cannot load the model in {folder}: {error}") from error
