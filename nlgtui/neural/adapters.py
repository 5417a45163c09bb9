"""Low-rank adapters (Hu et al., 2021) on the published T5-small, so that a model is a few megabytes of our own."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from nlgtui.core.errors import ModelError
from nlgtui.neural import store
from nlgtui.neural.pretrained import BASE, BASE_REVISION, base_weights
from nlgtui.neural.t5 import T5, Linear, T5Config
from nlgtui.neural.vocabulary import Vocabulary

_RANK = 20


class _Adapted(nn.Module):
    weight: Tensor
    gain: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight.detach(), persistent=False)
        self.register_buffer("gain", _gain(weight.detach()), persistent=False)
        self.inward = nn.Parameter(torch.randn(_RANK, weight.shape[1]) * weight.shape[1] ** -0.5)
        self.outward = nn.Parameter(torch.zeros(len(weight), _RANK))

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight) + functional.linear(
            functional.linear(x, self.inward), self.outward * self.gain
        )


def _gain(weight: Tensor) -> Tensor:
    """For each row. T5's projections, of 512 rows, differ a hundredfold in scale, yet share one learning rate."""
    return 4 * weight.view(-1, 512, weight.shape[1]).abs().mean((1, 2)).repeat_interleave(512)[:, None]


def _own(model: T5) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def _vocabulary(tables: store.Tables) -> Vocabulary:
    if (tables["base"], tables["revision"]) != (BASE, BASE_REVISION):
        raise ModelError(
            f"the adapter rests on {tables['base']} at {tables['revision']}, which this nlgtui does not use"
        )
    return Vocabulary(tables["marks"], tables["pieces"])


def trainable(vocabulary: Vocabulary) -> T5:
    """The base, with only the adapter, the norms and the position biases left to learn."""
    model = T5.from_weights(T5Config(len(vocabulary)), base_weights(vocabulary))
    model.embedding.requires_grad_(False)
    for path, module in list(model.named_modules()):
        if isinstance(module, Linear):
            model.set_submodule(path, _Adapted(module.weight))
    return model


def resumed(folder: Path) -> tuple[T5, Vocabulary]:
    with store.opened(folder) as (weight, tables):
        model = trainable(vocabulary := _vocabulary(tables))
        model.load_state_dict({name: weight(name) for name in _own(model)}, strict=False)
    return model, vocabulary


def save(folder: Path, model: T5, vocabulary: Vocabulary) -> None:
    store.write_weights(
        folder, _own(model), 8, base=BASE, revision=BASE_REVISION, **store.spelling_of(model, vocabulary)
    )


def _merged(base: dict[str, Tensor], own: Callable[[str], Tensor], name: str) -> Tensor:
    if name == "embedding.weight":
        return base.pop(name)
    if "norm" in name or "bias" in name:
        return own(name)
    path, weight = name.removesuffix("weight"), base.pop(name)
    return weight.addmm(own(f"{path}outward") * _gain(weight), own(f"{path}inward"))


def load(folder: Path, device: torch.device, number_format: torch.dtype) -> tuple[T5, Vocabulary]:
    with store.opened(folder) as (own, tables):
        base = base_weights(vocabulary := _vocabulary(tables))
        return store.assemble(
            T5Config(len(vocabulary)), lambda name: _merged(base, own, name), device, number_format
        ), vocabulary
