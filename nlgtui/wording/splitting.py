"""Cuts a frame that could not be said into smaller ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.wording.frames import Frame, Link, Slot, Template
from nlgtui.wording.literal import has_own_sentence


class Part(NamedTuple):
    frame: Frame
    slots: tuple[int, ...]
    """For each of its slots, that of the frame it was cut from."""

    def lift(self, template: Template) -> Template:
        return tuple(p if isinstance(p, str) else Slot(self.slots[p.number], p.form) for p in template)


def _parts(frame: Frame, groups: Sequence[Sequence[Link]], subject_first: bool = False) -> Iterator[Part]:
    topic = frame.topic
    for links in groups:
        ends = dict.fromkeys(end for link in links for end in (link.subject, link.object) if end is not None)
        slots = tuple(ends if subject_first else sorted(ends))
        renumbered = tuple(
            link._replace(
                subject=slots.index(link.subject), object=None if link.object is None else slots.index(link.object)
            )
            for link in links
        )
        own_topic = slots.index(topic) if topic in slots else None
        yield Part(Frame(tuple(frame.names[slot] for slot in slots), renumbered, own_topic), slots)
        topic = slots[0]


def _runs(links: Sequence[Link], cut: int) -> list[list[Link]]:
    """Connected runs of the links, with a break at `cut` and around each sentence of the user's own."""
    runs: list[list[Link]] = []
    for place, link in enumerate(links):
        reached = {end for other in runs[-1] for end in (other.subject, other.object)} - {None} if runs else set()
        joins = place != cut and not reached.isdisjoint((link.subject, link.object))
        if joins and not has_own_sentence(link) and not has_own_sentence(links[place - 1]):
            runs[-1].append(link)
        else:
            runs.append([link])
    return runs


def split(frame: Frame) -> list[Part]:
    """Halves; a single fact is only turned to start from its subject. Empty if nothing is left to try."""
    if len(frame.links) > 1:
        has_own = any(map(has_own_sentence, frame.links))
        return list(_parts(frame, _runs(frame.links, 0 if has_own else (len(frame.links) + 1) // 2)))
    return list(_parts(frame, [frame.links], subject_first=True)) if frame.links[0].subject else []
