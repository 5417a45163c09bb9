"""A loaded PHVM model: draws plans for a source's items, and writes their texts."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.neural import batches, store
from nlgtui.neural.search import Draw, Rules, search
from nlgtui.neural.t5 import END, pad
from nlgtui.neural.words import Words
from nlgtui.systems.phvm.alignment import ENDERS
from nlgtui.systems.phvm.decoding import Brief, PhvmWriter, Planning, noise_for
from nlgtui.systems.phvm.guard import Guards, TextGuard
from nlgtui.systems.phvm.ingredients import keys_of
from nlgtui.systems.phvm.lore import Item, Lore
from nlgtui.systems.phvm.network import BREAK, FEATURES, FIRST_ITEM, NEXT, Items, Phvm

Groups = Sequence[Sequence[int]]
"""For each sentence, its items."""

_PLAN_HEAT = 0.8
_WIDTH, _NARROW, _MANY_WORDS = 4, 2, 1500
"""A model with many words writes long texts, where a wide beam costs much and gains little."""
_MOST_EMPTY_SENTENCES = 3
_WORDS_PER_STEP = 45


class Order(NamedTuple):
    """A text to write. At no heat and with seed 0, it is the likeliest."""

    source: Source
    items: Sequence[Item]
    groups: Groups
    seed: int
    heat: float


def features_of(item: Item) -> list[str]:
    """Names that no word can spell: of its attribute and whole value, then of the value's words, the last first."""
    keys = keys_of(item.names[0])
    value = " ".join(keys) if item.truth is None else item.truth
    return [f"attribute:{item.attribute}", f"value:{item.attribute}:{value}", *(f"word:{k}" for k in reversed(keys))]


def encode_items(words: Words, items: Sequence[Item], due: Sequence[bool]) -> list[int]:
    rows = ([*words.features(features_of(item), FEATURES), int(d)] for item, d in zip(items, due, strict=True))
    return [number for row in rows for number in row]


def encode_plan(groups: Groups) -> list[int]:
    return [*(step for group in groups for step in (*(FIRST_ITEM + item for item in group), BREAK)), END]


def _groups(steps: Sequence[int]) -> Iterator[list[int]]:
    group: list[int] = []
    for step in steps:
        if step == BREAK:
            yield group
        group = [] if step == BREAK else [*group, step - FIRST_ITEM]


def _plan_guard(steps: Sequence[int]) -> list[int]:
    """No item twice in a sentence, no end within one, and no long run of empty ones."""
    open_group = steps[len(steps) - steps[::-1].index(BREAK) :] if BREAK in steps else steps
    is_idle = list(steps[-_MOST_EMPTY_SENTENCES - 1 :]) == [BREAK] * (_MOST_EMPTY_SENTENCES + 1)
    return [*open_group, END] if open_group else [BREAK] * is_idle


class PhvmModel:
    def __init__(self, folder: Path, device: torch.device, lore: Lore) -> None:
        self.network, tables = store.load_small(folder, Phvm, device)
        self.lore, self.words = lore, Words(tables["words"])
        self._guards = Guards(self.words, self.network.config.written, lore)
        self._width = _NARROW if self.network.config.written > _MANY_WORDS else _WIDTH
        self._writer = PhvmWriter(self.network, [self.words.ids[end] for end in ENDERS if end in self.words.ids])

    def _encoded(self, items: Sequence[Item]) -> list[int]:
        return encode_items(self.words, items, [self.lore.most_for(item) > 0 for item in items])

    @torch.inference_mode()
    def draw(self, items: Sequence[Item], seeds: Sequence[int]) -> list[Groups | None]:
        """For each seed, a plan that says every item. Seed 0 takes the likeliest step each time."""
        planning, count = Planning(self.network, self.network.read_items([self._encoded(items)]), seeds), len(seeds)
        rules = Rules(
            counted=range(FIRST_ITEM, FIRST_ITEM + len(items)),
            most=[[self.lore.most_for(item) for item in items]] * count,
            closing=(),
            common=[BREAK],
            own=[()] * count,
            longest=[4 * len(items) + 20] * count,
            guards=[_plan_guard] * count,
            draws=[Draw(seed, _PLAN_HEAT * bool(seed)) for seed in seeds],
        )
        return [list(_groups(found[0].tokens)) if found else None for found in search(planning, rules, 1)]

    @torch.inference_mode()
    def log_probabilities(self, items: Sequence[Item], plans: Sequence[Groups]) -> list[float]:
        """With the global latent at its prior's mean."""
        network, read = self.network, self.network.read_items([self._encoded(items)])
        read = Items(*(part.expand(len(plans), *part.shape[1:]) for part in read))
        gist = network.gist_of(read, noise_for([0], 1, network.device)[:, 0])
        return (-network.plan_losses(read, gist, pad([encode_plan(plan) for plan in plans], network.device))).tolist()

    def write(self, orders: Sequence[Order], checkpoint: Checkpoint) -> list[list[str] | None]:
        """Each text's words, with `NEXT` for each step of its plan."""
        texts: dict[int, list[str] | None] = {}
        for is_sampled in (False, True):
            places = [place for place, order in enumerate(orders) if bool(order.heat) == is_sampled]
            texts.update(zip(places, self._write([orders[n] for n in places], is_sampled, checkpoint), strict=True))
        return [texts[place] for place in range(len(orders))]

    def _write(self, orders: Sequence[Order], is_sampled: bool, checkpoint: Checkpoint) -> list[list[str] | None]:
        briefs = [Brief(self._encoded(order.items), encode_plan(order.groups), order.seed) for order in orders]
        guards = [
            TextGuard(self._guards, o.source, [s for group in o.groups for s in (*(o.items[n] for n in group), None)])
            for o in orders
        ]
        sometimes = set().union(*(guard.never for guard in guards))
        common = [token for token in range(NEXT, self.network.config.written) if token not in sometimes]
        rules = Rules.uncounted(common, [_WORDS_PER_STEP * len(brief.plan) for brief in briefs])._replace(
            own=[sorted(sometimes - guard.never) for guard in guards],
            guards=guards,
            draws=[Draw(order.seed, order.heat) for order in orders if is_sampled],
        )
        found = batches.write(self._writer, briefs, rules, 1 if is_sampled else self._width, checkpoint)
        return [self.words.decode(texts[0].tokens) if texts else None for texts in found]
