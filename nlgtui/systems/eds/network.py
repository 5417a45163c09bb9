"""One reading of the graph, for two tasks: to weigh a run's choices, and to turn lemmas into words.

Shapes: N nodes of all the batch's graphs, B graphs, T lemmas, D width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nlgtui.neural.layers import BothWays, Network
from nlgtui.neural.trainer import Example
from nlgtui.systems.eds.templates import LABELS, ONLY_LEMMA

FEATURES = 22
PART_KINDS = 6
_ROUNDS, _EMBEDDED, _KEY = 3, 80, 48

Encoded = Sequence[Sequence[Any]]
"""A graph: each node's features, each node's parent, and (from, to, link) for each edge in each direction."""


@dataclass(frozen=True)
class EdsConfig:
    vocabulary: int
    classes: Sequence[int]
    """For each field of a tag."""
    width: int = 176
    dropout: float = 0.1


class _Round(nn.Module):
    """Each node hears from its neighbours, each through a gate that its edge's role sets."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.gate = nn.LayerNorm(width), nn.Linear(_EMBEDDED, width)
        self.send, self.own, self.out = (nn.Linear(width, width) for _ in range(3))

    def forward(self, x: Tensor, edges: Tensor, links: Tensor) -> Tensor:
        normed = self.norm(x)
        messages = self.send(normed).index_select(0, edges[:, 0]) * self.gate(links)
        return cast(Tensor, self.out(self.own(normed).index_add(0, edges[:, 1], messages).relu()))


class EdsNetwork(Network):
    def __init__(self, **config: Any) -> None:
        self.config = EdsConfig(**config)
        width = self.config.width
        super().__init__(self.config.vocabulary, _EMBEDDED, self.config.dropout)
        self.widen, self.norm = nn.Linear(_EMBEDDED, width), nn.LayerNorm(width)
        self.rounds = nn.ModuleList(_Round(width) for _ in range(_ROUNDS))
        self.states = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 2 * len(LABELS)))
        self.part, self.host, self.keys = nn.Linear(width, width), nn.Linear(width, width), nn.Linear(width, 2 * _KEY)
        self.kinds = nn.Parameter(torch.randn(PART_KINDS, width) / 2)
        self.lemma = nn.Linear(3 * width, width)
        self.readers = nn.ModuleList(BothWays(width, width) for _ in range(2))
        self.hidden, self.tags = nn.Linear(2 * width, width), nn.Linear(width, sum(self.config.classes))

    def _long(self, rows: Sequence[Any], columns: int) -> Tensor:
        return torch.tensor(rows, dtype=torch.long, device=self.device).view(-1, columns)

    def read(self, graphs: Sequence[Encoded]) -> tuple[Tensor, Tensor, list[int]]:
        """-> nodes [N, D], their parents [N], and where each graph starts"""
        starts = [0, *accumulate(len(graph[0]) for graph in graphs)][:-1]
        placed = list(zip(graphs, starts, strict=True))
        edges = self._long([(a + at, b + at, link) for graph, at in placed for a, b, link in graph[2]], 3)
        x = self.widen(self.embed_features(self._long([row for graph in graphs for row in graph[0]], FEATURES)))
        links = self.embed(edges[:, 2])
        for layer in self.rounds:
            x = x + self.drop(layer(x, edges, links))
        return self.norm(x), self._long([p + at for graph, at in placed for p in graph[1]], 1)[:, 0], starts

    def state_logits(self, nodes: Tensor, parents: Tensor) -> Tensor:
        """[N, 2 * labels]: with one variable, then with two"""
        return cast(Tensor, self.states(torch.cat([nodes, nodes.index_select(0, parents)], -1)))

    def part_keys(self, nodes: Tensor, parents: Tensor, parts: Tensor) -> tuple[Tensor, ...]:
        """For (node, kind) rows. The odds that a comes before b are `early[a] . late[b] - early[b] . late[a]`."""
        owners, kinds = parts.unbind(1)
        hosts = torch.where(kinds < ONLY_LEMMA, parents[owners], owners)
        mixed = self.part(nodes).index_select(0, owners) + self.host(nodes).index_select(0, hosts) + self.kinds[kinds]
        return cast(Tensor, self.keys(mixed.relu()) * _KEY**-0.25).chunk(2, -1)

    def tag_logits(self, nodes: Tensor, rows: Sequence[Sequence[Sequence[int]]], starts: Sequence[int]) -> Tensor:
        """A row has, for each lemma: its node, and the largest subtrees that open and that close before it."""
        places = [self._long(row, 3) + start for row, start in zip(rows, starts, strict=True)]
        padded = nn.utils.rnn.pad_sequence(places, batch_first=True, padding_value=-1)
        mask = padded[:, :, 0] >= 0
        given = nodes.index_select(0, padded.clamp(min=0).flatten()).view(*mask.shape, -1)
        is_last = functional.one_hot(mask.sum(1) - 1, mask.shape[1])[:, :, None]
        x = given = self.lemma(given) + is_last * self.kinds[-1]
        for reader in self.readers:
            x = x + 2 * self.drop(reader(x, mask))
        return cast(Tensor, self.tags(self.drop(self.hidden(torch.cat([x, given], -1)[mask]).relu())))

    def loss(self, batch: Sequence[Example], _: float) -> Tensor:
        """A source is a graph, its states' classes, its templates and its lemmas; a target is their tags."""
        nodes, parents, starts = self.read([source[0] for source, _ in batch])
        states = self._long([state for source, _ in batch for state in source[1]], 1)[:, 0]
        total = functional.cross_entropy(self.state_logits(nodes, parents), states, ignore_index=-1, reduction="sum")
        parts: list[tuple[int, int]] = []
        pairs: list[tuple[int, int]] = []
        for (source, _target), start in zip(batch, starts, strict=True):
            for template in source[2]:
                pairs += [(len(parts) + a, len(parts) + b) for b in range(len(template)) for a in range(b)]
                parts += [(node + start, kind) for node, kind in template]
        (early, late), (first, second) = (
            self.part_keys(nodes, parents, self._long(parts, 2)),
            self._long(pairs, 2).unbind(1),
        )
        odds = (
            early.index_select(0, first) * late.index_select(0, second)
            - early.index_select(0, second) * late.index_select(0, first)
        ).sum(-1)
        logits = self.tag_logits(nodes, [source[3] for source, _ in batch], starts).split(list(self.config.classes), -1)
        tags = self._long([tag for _, target in batch for tag in target], len(logits)).unbind(1)
        losses = (
            functional.cross_entropy(*pair, ignore_index=-1, reduction="sum") for pair in zip(logits, tags, strict=True)
        )
        return total / 2 - functional.logsigmoid(odds).sum() + sum(losses)
