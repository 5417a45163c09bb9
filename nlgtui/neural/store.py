"""A model on disk: packed weights in safetensors files, with its shape and vocabulary in JSON. Nothing is pickled."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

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

Small = TypeVar("Small", bound=torch.nn.Module)
Tables = dict[str, Any]


def write_weights(folder: Path, weights: Mapping[str, torch.Tensor], bits: int, **tables: object) -> None:
    shards: list[dict[str, torch.Tensor]] = [{}]
    for name, tensor in pack(weights, bits).items():
        if sum(other.nbytes for other in shards[-1].values()) + tensor.nbytes > _FILE_BYTES:
            shards.append({})
        shards[-1][name] = tensor
    files = [f"weights-{number}.safetensors" for number in range(1, len(shards) + 1)]
    for file, shard in zip(files, shards, strict=True):
        (folder / file).write_bytes(serialize(shard))
    write_table(folder / _NETWORK, files=files, **tables)


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Callable[[str], torch.Tensor], Tables]]:
    """Gives each weight by its name, and the tables. Whatever does not fit inside the block is the folder's fault."""
    tables: Tables = read_table(folder / _NETWORK, dict)
    try:
        packed = {name: tensor for file in tables["files"] for name, tensor in load_file(folder / file).items()}
        yield lambda name: unpack(packed, name), tables
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"cannot load the model in {folder}: {error}") from error


def save_small(folder: Path, network: Any, **tables: object) -> None:
    write_weights(folder, network.state_dict(), 8, config=asdict(network.config), **tables)


def load_small(folder: Path, make: Callable[..., Small], device: torch.device) -> tuple[Small, Tables]:
    """`make` takes the fields of the network's config."""
    with opened(folder) as (weight, tables):
        network = make(**tables["config"])
        network.load_state_dict({name: weight(name) for name in network.state_dict()})
    return network.to(device).eval().requires_grad_(False), tables


def spelling_of(model: T5, vocabulary: Vocabulary) -> Tables:
    pieces = [(piece, round(score, 3)) for piece, score in vocabulary.pieces]
    return {"config": asdict(model.config), "marks": vocabulary.marks, "pieces": pieces}


def save(folder: Path, model: T5, vocabulary: Vocabulary) -> None:
    write_weights(folder, model.state_dict(), 5, **spelling_of(model, vocabulary))


def assemble(
    config: T5Config, weight_of: Callable[[str], torch.Tensor], device: torch.device, number_format: torch.dtype
) -> T5:
    """A layer at a time, so that the whole model is never in memory as floats. Only float32 can be trained."""
    model = T5(config)
    for path, module in list(model.named_modules()):
        if "weight" in dict(module.named_parameters(recurse=False)):
            weight = weight_of(f"{path}.weight").view(module.weight.shape)
            if isinstance(module, Linear) and number_format == torch.int8:
                model.set_submodule(path, Int8Linear(weight, non_negative_input=path.endswith("down")))
            else:
                dtype = number_format if isinstance(module, Linear) else torch.float32
                module.weight = torch.nn.Parameter(weight.to(device, dtype))
    if number_format == torch.int8:
        model.make_head = Int8Linear
    return model


def load(folder: Path, device: torch.device, number_format: torch.dtype) -> tuple[T5, Vocabulary]:
    with opened(folder) as (weight, tables):
        model = assemble(T5Config(**tables["config"]), weight, device, number_format)
        return model, Vocabulary(tables["marks"], tables["pieces"])
