"""Right and wrong readings of sentences, to teach the reader the difference.

Each right reading gets wrong ones with the same relation in the same direction. Otherwise the reader would learn
that unusual plans are wrong, whatever their wording.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.wording.clues import Layout, layout_of
from nlgtui.wording.english import content_stems
from nlgtui.wording.frames import Link, Pair

_EMPTY_LEADS = (("and",), (",",), ("and", "a"), ("and", "is"), ("and", "has", "a"), ("with",), ("in",), ("is",))
_FLIPPED_SHARE = 0.15


class Reading(NamedTuple):
    """The claim that a sentence says one of its links."""

    link: Link
    others: tuple[Link, ...]
    layout: Layout

    @property
    def is_forward(self) -> bool:
        return self.link.subject < (self.link.object or 0)

    def but(self, **changes: object) -> "Reading":
        return self._replace(link=self.link._replace(**changes))  # type: ignore[arg-type]

    def flipped(self) -> "Reading":
        return self.but(subject=self.link.object, object=self.link.subject)


Kin = dict[tuple[str, bool], list[Reading]]
"""Readings by relation and direction."""


def _spoilt(right: Reading, kin: Kin, donors: Sequence[Reading], rng: random.Random) -> Iterator[Reading]:
    link, layout = right.link, right.layout
    if turned := kin.get((link.relation, not right.is_forward)):
        yield rng.choice(turned).flipped()
    if rng.random() < _FLIPPED_SHARE or len(kin[link.relation, right.is_forward]) < 4:
        yield right.flipped()
    yield from (donor.but(relation=link.relation) for donor in donors)
    holder, value = sorted((link.subject, link.object or 0))
    if value > 1 and rng.random() < 0.5:
        stranger = rng.choice([slot for slot in range(value) if slot != holder])
        yield right.but(**{"subject" if right.is_forward else "object": stranger})
    at = layout.slots.index(value)
    is_listed = any(other.relation == link.relation for other in right.others)
    if content_stems(" ".join(layout.gaps[at])) and not is_listed and rng.random() < 0.3:
        lead = rng.choice(_EMPTY_LEADS if at > 1 else (("is",), ("has", "a")))
        yield right._replace(layout=layout._replace(gaps=(*layout.gaps[:at], lead, *layout.gaps[at + 1 :])))


def readings(pairs: Sequence[Pair], rng: random.Random) -> Iterator[tuple[Reading, bool]]:
    rights = [
        Reading(link, frame.links[:place] + frame.links[place + 1 :], layout_of(template))
        for frame, template in pairs
        for place, link in enumerate(frame.links)
        if link.object is not None
    ]
    kin: Kin = defaultdict(list)
    by_way: dict[bool, list[Reading]] = defaultdict(list)
    for right in rights:
        kin[right.link.relation, right.is_forward].append(right)
        by_way[right.is_forward].append(right)
    # "Death place" is easily taken for "birth place". Sharing a sentence shows that the two differ.
    rivals: dict[str, list[str]] = defaultdict(list)
    for link, others, _ in rights:
        own = link.relation.split()
        for other in others:
            theirs = other.relation.split()
            if own[-1] == theirs[-1] and own[0] not in theirs and theirs[0] not in own:
                rivals[link.relation].append(other.relation)

    for right in rights:
        relation = right.link.relation
        donor = rng.choice(by_way[right.is_forward])
        donors = [] if content_stems(donor.link.relation) & content_stems(relation) else [donor]
        if rivals[relation] and (pool := kin.get((rng.choice(rivals[relation]), right.is_forward))):
            donors.append(rng.choice(pool))
        yield right, True
        yield from ((wrong, False) for wrong in _spoilt(right, kin, donors, rng))
