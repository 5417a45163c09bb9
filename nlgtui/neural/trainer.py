"""The one training loop: length-sorted batches, a falling rate, and checkpoints to resume from."""

import hashlib
import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional

from nlgtui.core.errors import ModelError
from nlgtui.core.system import Progress, Schedule
from nlgtui.neural.devices import fast_format
from nlgtui.neural.t5 import PAD, pad

Example = tuple[Sequence[Any], Sequence[Any]]
"""A source and a target: token ids, or whatever an objective takes that JSON can hold."""
Objective = Callable[[Sequence[Example], float], torch.Tensor]
"""From a batch and the share of the run that is done, the loss summed over the targets' tokens."""

_WARM_UP_STEPS = 40
_SECONDS_BETWEEN_CHECKPOINTS = 180


def _batches(examples: Sequence[Example], epochs: int, batch_tokens: int, seed: int) -> list[list[Example]]:
    rng = random.Random(seed)
    batches = []
    for _ in range(epochs):
        epoch: list[list[Example]] = [[]]
        shuffled = rng.sample(examples, len(examples))
        for source, target in sorted(shuffled, key=lambda pair: (len(pair[1]), len(pair[0]))):
            full = len(epoch[-1]) * (len(source) + len(target)) >= batch_tokens
            if full or (epoch[-1] and len(source) < len(epoch[-1][-1][0]) / 2):
                epoch.append([])
            epoch[-1].append((source, target))
        batches += rng.sample(epoch, len(epoch))
    return batches


class _Checkpoint:
    """Weights, optimiser moments and place in the data, in one safetensors file."""

    def __init__(self, path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, data: object) -> None:
        self.path, self.model, self.optimizer = path, model, optimizer
        self.fingerprint = hashlib.sha256(json.dumps(data).encode()).hexdigest()

    def save(self, step: int, seconds: float) -> None:
        tensors = {f"model/{name}": weight for name, weight in self.model.state_dict().items()}
        for number, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": moment for name, moment in moments.items()}
        unfinished = self.path.with_suffix(".partial")
        save_file(tensors, unfinished, {"data": self.fingerprint, "step": str(step), "seconds": str(seconds)})
        unfinished.replace(self.path)

    def restore(self) -> tuple[int, float]:
        if not self.path.exists():
            return 0, 0.0
        with safe_open(self.path, "pt") as file:
            place = file.metadata()
        if place["data"] != self.fingerprint:
            raise ModelError(f"{self.path} is from a run with other data or settings; remove it to start anew")
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for key, tensor in load_file(self.path).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor
        self.model.load_state_dict(groups.pop("model"))
        moments = {int(number): state for number, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        return int(place["step"]), float(place["seconds"])


def _cross_entropy(model: nn.Module, batch: Sequence[Example], _: float) -> torch.Tensor:
    device = next(model.parameters()).device
    sources, targets = (pad(side, device) for side in zip(*batch, strict=True))
    with torch.autocast(device.type, torch.bfloat16, enabled=fast_format(device) == torch.bfloat16):
        logits = model(sources, targets)
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=PAD, reduction="sum")


def train(
    model: nn.Module,
    examples: Sequence[Example],
    schedule: Schedule,
    seed: int,
    checkpoint_path: Path,
    report: Callable[[Progress], None] = lambda _: None,
    objective: Objective | None = None,
) -> None:
    """Trains in place, from the checkpoint if there is one. The usual objective is for `model(sources, targets)`."""
    objective, epochs, rate = objective or partial(_cross_entropy, model), schedule.epochs, schedule.rate
    assert epochs and rate, "the system fills these in"
    model.train()
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    batches = _batches(examples, epochs, schedule.batch_tokens, seed)
    size = schedule.batches_per_step
    steps = [batches[start : start + size] for start in range(0, len(batches), size)]
    checkpoint = _Checkpoint(checkpoint_path, model, optimizer, [examples, len(steps), seed])
    warm_up = min(_WARM_UP_STEPS, 1 + len(steps) // 10)
    first, spent = checkpoint.restore()
    started, saved = time.monotonic() - spent, time.monotonic()

    for step in range(first, len(steps)):
        spent = time.monotonic() - started
        done = max(step / len(steps), spent / (60 * schedule.minutes) if schedule.minutes else 0)
        if done >= 1:
            break
        if time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.save(step, spent)
            saved = time.monotonic()
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / warm_up, 1 - done)
        tokens = sum(len(target) for batch in steps[step] for _, target in batch)
        total = 0.0
        for batch in steps[step]:
            loss = objective(batch, done)
            torch.autograd.backward(loss / tokens)
            total += loss.item() / tokens
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        report(Progress(done, step + 1, total))
    checkpoint.save(len(steps), time.monotonic() - started)
    model.eval()
