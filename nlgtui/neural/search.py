"""The one beam search. It knows no model, and keeps count of the tokens that a text must hold.

Shapes: B sources, K hypotheses for each, V writable tokens, C counted tokens.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.neural.t5 import END, PAD, pad

_SHED_SHARE = 0.3
"""Dropping finished sources copies the caches, so it waits until this share of a batch is finished."""
STEPS_BETWEEN_LOOKS = {"cpu": 1, "mps": 4, "cuda": 4}
"""Looking whether sources are finished makes the host wait for the device. Else only guards do."""
_NOISE = 2**18
_FAINTEST = 3.5
"""A token whose log probability is this far below the best one's is never drawn."""


class Only(tuple[int, ...]):
    """A guard's answer when it is shorter to say which tokens may come next."""


Guard = Callable[[Sequence[int]], Iterable[int]]
"""From the tokens written so far, those that may not come next."""


class Draw(NamedTuple):
    seed: int
    temperature: float


class Decoding(Protocol):
    writable: Tensor
    """[V], rising: all that the rules allow any source of the batch. Scoring fewer tokens is faster."""

    def step(self, tokens: Tensor) -> Tensor:
        """[B, K] -> the next token's logits, [B, K, V]"""

    def take(self, hypotheses: Tensor, sources: Tensor | None) -> None:
        """Goes on with these of the B * K hypotheses and, if given, only these sources."""


class Rules(NamedTuple):
    """Each source's text holds each `counted` token from once to `most` times, or never if that is 0."""

    counted: Sequence[int]
    most: Sequence[Sequence[int]]
    """[B, C]"""
    closing: Sequence[int]
    """Tokens that must wait until all that are due have been written."""
    common: Sequence[int]
    """The other tokens that any text may hold."""
    own: Sequence[Sequence[int]]
    """[B], further tokens that only this source's text may hold."""
    longest: Sequence[int]
    """[B]"""

    guards: Sequence[Guard] = ()
    """[B], or none"""
    draws: Sequence[Draw] = ()
    """[B], or none. With them, a search of width 1 samples its tokens."""

    @classmethod
    def uncounted(cls, common: Sequence[int], longest: Sequence[int]) -> "Rules":
        return cls((), [()] * len(longest), (), common, [()] * len(longest), longest)

    def of(self, places: Sequence[int]) -> "Rules":
        fields = ("most", "own", "longest", "guards", "draws")
        return self._replace(**{name: (rows := getattr(self, name)) and [rows[n] for n in places] for name in fields})

    def writable(self) -> list[int]:
        return sorted({END, *self.counted, *self.closing, *self.common}.union(*self.own))


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    score: float
    """Mean log probability for a token, under the model alone among the tokens that the source may write."""


@cache
def _gumbel_noise(device: torch.device) -> Tensor:
    return -torch.empty(_NOISE).exponential_(generator=torch.Generator().manual_seed(0)).log().to(device)


def _drawn(chances: Tensor, writable: Tensor, draws: Sequence[Draw], step: int) -> tuple[Tensor, Tensor]:
    """The noise depends on seed, step and token alone, so a text does not depend on the rest of its batch."""
    starts = torch.tensor([hash((draw.seed, step)) % _NOISE for draw in draws], device=chances.device)
    heat = torch.tensor([draw.temperature for draw in draws], device=chances.device)
    noise = _gumbel_noise(chances.device)[(starts[:, None] + writable) % _NOISE] * heat[:, None]
    likely = chances.masked_fill(chances < chances.amax(-1, keepdim=True) - _FAINTEST, -torch.inf)
    tokens = (likely + noise[:, None]).argmax(-1, keepdim=True)
    return chances.gather(-1, tokens), tokens


def _guard(chances: Tensor, columns: dict[int, int], guards: Sequence[Guard], history: Tensor, ended: Tensor) -> None:
    width, size = chances.shape[1:]
    barred, narrowed, allowed = list[int](), list[int](), list[int]()
    for row, (written, is_over) in enumerate(
        zip(history[:, :, 1:].flatten(0, 1).tolist(), ended.flatten().tolist(), strict=True)
    ):
        answer = () if is_over else guards[row // width](written)
        narrowed += [row] * isinstance(answer, Only)
        (allowed if isinstance(answer, Only) else barred).extend(
            [row * size + columns[token] for token in answer if token in columns]
        )
    cells, rows, kept = (
        torch.tensor(places, dtype=torch.long, device=chances.device) for places in (barred, narrowed, allowed)
    )
    held = chances.view(-1)[kept]
    chances.view(-1, size).index_fill_(0, rows, -torch.inf).view(-1).index_fill_(0, cells, -torch.inf)[kept] = held


def search(decoding: Decoding, rules: Rules, width: int, checkpoint: Checkpoint = carry_on) -> list[list[Hypothesis]]:
    """For each source up to `width` texts, best first; none if no text obeyed the rules in time.

    A hypothesis that ends keeps its place in the beam, so a width of 1 is greedy search.
    """
    writable, device = decoding.writable, decoding.writable.device
    width = min(width, len(writable))
    counted, closing, common, longest = (
        torch.tensor(values, dtype=torch.long, device=device)
        for values in (rules.counted, [END, *rules.closing], rules.common, rules.longest)
    )
    counted_at, closing_at = torch.searchsorted(writable, counted), torch.searchsorted(writable, closing)
    barred = ~torch.isin(writable, torch.cat([counted, closing, common])).expand(len(longest), 1, -1)  # [B, 1, V]
    barred.scatter_(2, torch.searchsorted(writable, pad([[END, *own] for own in rules.own], device))[:, None], False)
    most = torch.tensor(rules.most, dtype=torch.long, device=device)[:, None]  # [B, 1, C]
    places = torch.arange(len(most), device=device)
    history = torch.full((len(most), width, 1), PAD, device=device)
    uses = torch.zeros(len(most), width, len(counted), dtype=torch.long, device=device)
    scores = torch.full((len(most), width), -torch.inf, device=device)
    scores[:, 0] = 0
    ended = torch.zeros_like(scores, dtype=torch.bool)
    results: list[list[Hypothesis]] = [[] for _ in rules.most]
    columns = {token: column for column, token in enumerate(writable.tolist())} if rules.guards else {}

    while len(places):
        checkpoint()
        chances = decoding.step(history[:, :, -1]).masked_fill_(barred, -torch.inf).log_softmax(-1)  # [B, K, V]
        if rules.counted:
            chances[:, :, counted_at] = chances[:, :, counted_at].masked_fill(uses >= most, -torch.inf)
            owing = ((uses == 0) & (most > 0)).any(-1, keepdim=True)
            chances[:, :, closing_at] = chances[:, :, closing_at].masked_fill(owing, -torch.inf)
        if rules.guards:
            _guard(chances, columns, rules.guards, history, ended | scores.isinf())

        if width > 1:
            gains, tokens = chances.topk(width)  # [B, K, K]
        elif rules.draws:
            gains, tokens = _drawn(chances, writable, rules.draws, history.shape[2])
        else:
            gains, tokens = chances.max(-1, keepdim=True)
        gains = gains.masked_fill(ended[:, :, None], -torch.inf)
        gains[:, :, 0].masked_fill_(ended, 0)
        scores, picks = (scores[:, :, None] + gains).flatten(1).topk(width)
        rows, origins = torch.arange(len(places), device=device)[:, None], picks // width
        tokens = writable[tokens.flatten(1).gather(1, picks)].masked_fill(ended[rows, origins], END)
        history = torch.cat([history[rows, origins], tokens[:, :, None]], -1)
        uses = uses[rows, origins] + (tokens[:, :, None] == counted)
        overdue = (history.shape[2] > longest)[:, None] & (tokens != END)
        scores = scores.masked_fill(overdue, -torch.inf)
        ended = (tokens == END) | scores.isinf()

        finished = ended.all(1)
        hypotheses = rows * width + origins
        is_look_due = (history.shape[2] - 1) % STEPS_BETWEEN_LOOKS[device.type] == 0
        if is_look_due and int(finished.sum()) >= _SHED_SHARE * len(places):
            found = zip(places[finished].tolist(), history[finished].tolist(), scores[finished].tolist(), strict=True)
            for place, texts, totals in found:
                results[place] = _ranked(texts, totals)
            kept = (~finished).nonzero()[:, 0]
            places, history, uses, scores = places[kept], history[kept], uses[kept], scores[kept]
            ended, most, longest, barred = ended[kept], most[kept], longest[kept], barred[kept]
            rules = rules.of(kept.tolist())
            decoding.take(hypotheses[kept].flatten(), kept)
        elif width > 1:
            decoding.take(hypotheses.flatten(), None)
    return results


def _ranked(texts: list[list[int]], totals: list[float]) -> list[Hypothesis]:
    complete = [
        Hypothesis(tuple(text[1 : text.index(END)]), total / text.index(END))
        for text, total in zip(texts, totals, strict=True)
        if total > -torch.inf
    ]
    return sorted(complete, key=lambda hypothesis: -hypothesis.score)
