"""PHVM's planner and writer, as the shared search drives them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from nlgtui.neural.layers import Stepping
from nlgtui.neural.t5 import END, pad
from nlgtui.systems.phvm.network import BREAK, LATENT, NEXT, Items, Phvm, Script

_PATIENCE = 35
"""After so many words without a step, the writer is pushed to take one."""
_TOKENS_PER_STEP = 6


def noise_for(seeds: Sequence[int], rows: int, device: torch.device) -> Tensor:
    """[B, rows, Z]. Seed 0 gives the priors' means."""
    blocks = [torch.zeros(rows, LATENT) for _ in seeds]
    for block, seed in zip(blocks, seeds, strict=True):
        generator = torch.Generator().manual_seed(seed)
        for row in block if seed else ():
            row.normal_(generator=generator)
    return torch.stack(blocks).to(device)


class Planning(Stepping):
    """Many draws for one source, a hypothesis each."""

    def __init__(self, network: Phvm, items: Items, seeds: Sequence[int]) -> None:
        items = Items(*(part.expand(len(seeds), *part.shape[1:]) for part in items))
        gist = network.gist_of(items, noise_for(seeds, 1, network.device)[:, 0])
        super().__init__(network, torch.arange(END, items.due.shape[1], device=network.device), *items, gist)
        self._network, self.per_hypothesis = network, [torch.zeros_like(items.due)]

    def step(self, tokens: Tensor) -> Tensor:
        (*items, gist), (said, *past) = self.per_source, self.per_hypothesis
        said = said | functional.one_hot(tokens[:, 0], said.shape[1]).bool()
        state = (past[0], past[1]) if past else None
        logits, state = self._network.plan_logits(Items(*items), gist, tokens, said[:, None], state)
        self.per_hypothesis = [said, *state]
        return logits[:, :, END:].clone()


@dataclass(frozen=True)
class Brief:
    items: Sequence[int]
    plan: Sequence[int]
    seed: int

    def __len__(self) -> int:
        return _TOKENS_PER_STEP * len(self.plan)


@dataclass(frozen=True)
class PhvmWriter:
    network: Phvm
    enders: Sequence[int]
    lightness = 10

    @property
    def device(self) -> torch.device:
        return self.network.device

    def decoding(self, sources: Sequence[Brief], longest: int, writable: Sequence[int]) -> "_Writing":
        return _Writing(self.network, sources, torch.tensor(writable, device=self.device), self.enders)


class _Writing(Stepping):
    """Keeps to the plan: a sentence ends only where the plan has a break, and the text only after the last."""

    def __init__(self, network: Phvm, briefs: Sequence[Brief], writable: Tensor, enders: Sequence[int]) -> None:
        items, plans = network.read_items([b.items for b in briefs]), pad([b.plan for b in briefs], network.device)
        noise = noise_for([b.seed for b in briefs], 1 + int((plans == BREAK).sum(1).max()), network.device)
        script, _, _ = network.script(items, network.gist_of(items, noise[:, 0]), plans, noise[:, 1:])
        super().__init__(network, writable, *script, plans)
        self._network, self._bias, self._enders = network, network.bias[writable], torch.tensor(enders).to(writable)
        marks = torch.tensor([END, NEXT, *enders]).to(writable)
        self._marks, self._is_end, self._is_next = torch.searchsorted(writable, marks), marks == END, marks == NEXT

    def step(self, tokens: Tensor) -> Tensor:
        *script, plans = self.per_source
        cursors, waited, *past = self.per_hypothesis or [torch.zeros_like(tokens).flatten()] * 2
        has_stepped = tokens == NEXT
        cursors = (cursors.view_as(tokens) + has_stepped).clamp(max=plans.shape[1] - 1)
        waited = (waited.view_as(tokens) + 1) * ~has_stepped
        states, state = self._network.write(Script(*script), tokens, cursors, (past[0], past[1]) if past else None)
        self.per_hypothesis = [cursors.flatten(), waited.flatten(), *state]

        ahead, has_ended = plans.gather(1, cursors)[:, :, None], torch.isin(tokens, self._enders)[:, :, None]
        at_break, at_end = ahead == BREAK, ahead == END
        barred = torch.where(at_break, self._is_next, ~self._is_next) | self._is_end
        barred = torch.where(at_end, ~self._is_end, torch.where(has_ended, ~self._is_next, barred))
        logits = functional.linear(states, self.head, self._bias)
        marks = logits[:, :, self._marks] + (waited[:, :, None] - _PATIENCE).clamp(min=0)
        logits.masked_fill_(at_end | has_ended, -torch.inf)[:, :, self._marks] = marks.masked_fill(barred, -torch.inf)
        return logits
