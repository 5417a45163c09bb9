"""The planning-based hierarchical variational model (Shao et al., 2019).

A plan is a row of steps: items, with a break after each sentence. The writer's `NEXT` takes the next step.
Shapes: as in `layers`, with N items, P steps, G sentences and Z latent dimensions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nlgtui.neural.layers import BothWays, Lstm, Network, State, attention, mean, pick, shifted
from nlgtui.neural.t5 import END, PAD, pad
from nlgtui.neural.trainer import Example

BREAK, FIRST_ITEM = 2, 3
"""Among a plan's tokens."""
NEXT = 3
"""Among a text's."""
FEATURES = 8
LATENT = 32


@dataclass(frozen=True)
class PhvmConfig:
    vocabulary: int
    written: int
    """The ids from here on are features of items."""
    width: int = 192
    dropout: float = 0.15


class Items(NamedTuple):
    vectors: Tensor
    """[B, 3 + N, D], by the plan's token"""
    due: Tensor
    """[B, 3 + N]"""
    summary: Tensor
    """[B, D]"""


class Script(NamedTuple):
    """All that the writer sees of a plan."""

    steps: Tensor
    """[B, P, D]: each step's own vector"""
    memory: Tensor
    """[B, P, D]: each step in its place, with its sentence's latent"""
    sentence_of: Tensor
    """[B, P], or -1 for padding"""


def _sample(gaussian: Tensor, noise: Tensor) -> Tensor:
    centre, log_variance = gaussian.chunk(2, -1)
    return centre + noise * (log_variance / 2).exp()


def _divergence(posterior: Tensor, prior: Tensor) -> Tensor:
    (centre, log_variance), (prior_centre, prior_log_variance) = posterior.chunk(2, -1), prior.chunk(2, -1)
    gap = log_variance - prior_log_variance
    return (gap.exp() + (centre - prior_centre).square() / prior_log_variance.exp() - 1 - gap).sum(-1) / 2


def _hidden(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, outputs))


class Phvm(Network):
    def __init__(self, **config: Any) -> None:
        self.config = PhvmConfig(**config)
        width, half = self.config.width, self.config.width // 2
        super().__init__(self.config.vocabulary, width, self.config.dropout)
        self.item_reader, self.text_reader = BothWays(width, width), BothWays(width, half)
        self.plan_marks = nn.Parameter(torch.randn(FIRST_ITEM, width))
        self.global_prior = _hidden(width, half, 2 * LATENT)
        self.global_posterior = nn.Linear(width + half, 2 * LATENT)
        self.gist = nn.Linear(width + LATENT, width)

        self.unsaid, self.planner = nn.Linear(width, width), Lstm(width, width)
        self.pointer = nn.Linear(width, width + FIRST_ITEM + 2)

        self.plan_reader = BothWays(width, width)
        self.sentences = Lstm(width + LATENT, half)
        self.local_prior, self.local_posterior = _hidden(half, half, 2 * LATENT), nn.Linear(2 * half, 2 * LATENT)
        self.setting, self.bag = nn.Linear(half + LATENT, width), _hidden(width, half, width)

        self.writer = Lstm(2 * width, 2 * width - width // 4)
        self.ask = nn.Linear(self.writer.hidden_size, width)
        self.out = nn.Linear(self.writer.hidden_size + 2 * width, width)
        self.bias = nn.Parameter(torch.zeros(self.config.written))

    def read_items(self, rows: Sequence[Sequence[int]]) -> Items:
        """Each item is `FEATURES` ids, then 1 if it is due."""
        given = pad(rows, self.device).view(len(rows), -1, FEATURES + 1)
        mask, vectors = given[:, :, 0] != PAD, self.embed_features(given[:, :, :FEATURES])
        vectors = vectors + self.item_reader(vectors, mask)
        everything = torch.cat([self.plan_marks.expand(len(rows), -1, -1), vectors], 1)
        due = functional.pad(given[:, :, FEATURES] > 0, (FIRST_ITEM, 0))
        return Items(everything, due, mean(vectors, mask[:, None])[:, 0])

    def gist_of(self, items: Items, noise: Tensor, gaussian: Tensor | None = None) -> Tensor:
        """The input and the global latent, drawn from the prior unless another Gaussian is given: [B, D]"""
        latent = _sample(self.global_prior(items.summary) if gaussian is None else gaussian, noise)
        return cast(Tensor, self.gist(torch.cat([items.summary, latent], -1)))

    def plan_logits(
        self, items: Items, gist: Tensor, previous: Tensor, said: Tensor, state: State | None
    ) -> tuple[Tensor, State]:
        """The last steps [B, P], and the items said so far [B, P, 3 + N] -> the next steps' logits"""
        unsaid = items.due[:, None] & ~said
        given = pick(items.vectors, previous) + gist[:, None] + self.unsaid(mean(items.vectors, unsaid))
        states, state = self.planner.run(given, state)
        query, marks, again, in_order = self.pointer(self.drop(states)).split([self.config.width, FIRST_ITEM, 1, 1], -1)
        is_first = unsaid & (unsaid.cumsum(-1) == 1)
        logits = query @ items.vectors.mT * self.config.width**-0.5 + 3 * (again * said + in_order * is_first)
        marks = marks.masked_fill(unsaid.any(-1, keepdim=True) & (torch.arange(FIRST_ITEM).to(previous) == END), -1e4)
        return torch.cat([3 * marks, logits.masked_fill(~items.due[:, None], -1e4)[:, :, FIRST_ITEM:]], -1), state

    def plan_losses(self, items: Items, gist: Tensor, plans: Tensor) -> Tensor:
        """[B, P] -> [B]"""
        said = functional.one_hot(shifted(plans), items.due.shape[1]).cumsum(1) > 0
        logits, _ = self.plan_logits(items, gist, shifted(plans), said, None)
        return functional.cross_entropy(logits.mT, plans, ignore_index=PAD, reduction="none").sum(1)

    def script(
        self, items: Items, gist: Tensor, plans: Tensor, noise: Tensor, readings: Tensor | None = None
    ) -> tuple[Script, Tensor, Tensor]:
        """With noise [B, G, Z] and, in training, a reading of each sentence -> also the settings and divergences."""
        sentence_of = (shifted(plans) == BREAK).cumsum(1).masked_fill(plans == PAD, -1)
        steps = pick(items.vectors, plans)
        in_place = self.plan_reader(steps, plans != PAD)
        groups = mean(steps + in_place, sentence_of[:, None] == torch.arange(noise.shape[1]).to(plans)[:, None])
        latent, state = torch.zeros_like(noise[:, 0]), None
        drawn, gaussians = [], []
        for number, group in enumerate((groups + gist[:, None]).unbind(1)):
            _, state = self.sentences.run(torch.cat([group, latent], -1)[:, None], state)
            if readings is None:
                gaussians.append(self.local_prior(state[0]))
            else:
                gaussians.append(self.local_posterior(torch.cat([state[0], readings[:, number]], -1)))
            latent = _sample(gaussians[-1], noise[:, number])
            drawn.append(torch.cat([state[0], latent], -1))
        joined = torch.stack(drawn, 1)
        settings = self.setting(joined)
        divergences = _divergence(torch.stack(gaussians, 1), self.local_prior(joined[:, :, :-LATENT]))
        memory = steps + in_place + pick(settings, sentence_of.clamp(0, noise.shape[1] - 1))
        return Script(steps, memory, sentence_of), settings, divergences

    def embed_text(self, steps: Tensor, tokens: Tensor, cursors: Tensor) -> Tensor:
        """A `NEXT` is read as the step that it took."""
        return self.embed(tokens) + (tokens == NEXT)[:, :, None] * pick(steps, (cursors - 1).clamp(min=0))

    def write(self, script: Script, previous: Tensor, cursors: Tensor, state: State | None) -> tuple[Tensor, State]:
        """[B, T] in training, or [B, K] with a state for each hypothesis -> the states to score words with"""
        ahead = pick(script.memory, cursors)
        given = torch.cat([self.embed_text(script.steps, previous, cursors), ahead], -1)
        states, state = self.writer.run(given if self.training else given.flatten(0, 1)[:, None], state)
        states = states.view(*previous.shape, -1) if not self.training else self.drop(states)
        own_group = script.sentence_of[:, None] == script.sentence_of.gather(1, cursors)[:, :, None]
        seen = attention(self.ask(states), script.memory, own_group) @ script.memory
        return 2 * self.out(torch.cat([states, seen, ahead], -1)).tanh(), state

    def loss(self, batch: Sequence[Example], done: float) -> Tensor:
        """An example's source is its items and its plan. The divergences are phased in, the local ones first."""
        items = self.read_items([source[0] for source, _ in batch])
        plans, texts = pad([source[1] for source, _ in batch], self.device), pad([t for _, t in batch], self.device)
        is_word, cursors = texts != PAD, (shifted(texts) == NEXT).cumsum(1)
        sentence_of = (shifted(plans) == BREAK).cumsum(1).gather(1, cursors)
        counts = (plans == BREAK).sum(1, keepdim=True)
        numbers = torch.arange(int(counts.max()), device=self.device)
        shares = (sentence_of[:, None] == numbers[:, None]) & (texts > END)[:, None]  # [B, G, T]

        read = self.text_reader(self.embed_text(pick(items.vectors, plans), shifted(texts), cursors), is_word)
        posterior = self.global_posterior(torch.cat([items.summary, mean(read, is_word[:, None])[:, 0]], -1))
        noise = torch.randn(len(batch), 1 + len(numbers), LATENT, device=self.device)
        gist = self.gist_of(items, noise[:, 0], posterior)
        script, settings, divergences = self.script(items, gist, plans, noise[:, 1:], mean(read, shares))

        table = self.embedding.weight[: self.config.written]
        states, _ = self.write(script, shifted(texts), cursors, None)
        words = functional.cross_entropy(
            functional.linear(states[is_word], table, self.bias), texts[is_word], reduction="sum"
        )
        bags = functional.linear(self.bag(settings), table, self.bias).log_softmax(-1)
        bag = -(bags.gather(2, texts[:, None].expand_as(shares)) * shares).sum()
        local = (divergences * (numbers < counts)).sum() * min(1, 3 * done)
        overall = _divergence(posterior, self.global_prior(items.summary)).sum() * min(1, 1.5 * done)
        return words + self.plan_losses(items, gist, plans).sum() + bag / 2 + local + overall
