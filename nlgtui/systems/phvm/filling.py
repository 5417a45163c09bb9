"""The writer's words -> a text, with the values put in and checked."""

from collections.abc import Sequence
from dataclasses import replace

from nlgtui.core.realization import Fault, Realization
from nlgtui.core.source import Source
from nlgtui.core.words import is_unspaced
from nlgtui.systems.phvm.alignment import NEXT
from nlgtui.systems.phvm.ingredients import keys_of
from nlgtui.systems.phvm.lore import Item, Lore, stretches_of
from nlgtui.wording.draft import Draft


def _state(draft: Draft, item: Item) -> None:
    """A pair in a plain form that needs no model."""
    if item.truth is not None:
        draft.name(item.names[0], item.entity)
        draft.write(": yes." if item.truth else ": no.")
    elif is_unspaced(item.attribute):
        draft.write(f"{item.attribute}：")
        draft.write(item.names[0], item.entity)
        draft.write("。")
    else:
        draft.write(f" {item.attribute or 'name'}:")
        draft.name(item.names[0], item.entity)
        draft.write(".")


def filled(
    lore: Lore,
    source: Source,
    items: Sequence[Item],
    groups: Sequence[Sequence[int]],
    words: Sequence[str] | None,
    strange: Sequence[Item],
) -> Realization:
    """`strange` items, whose attributes the model does not know, are stated at the end."""
    draft = Draft()
    if words is None:
        for group in groups:
            for number in group:
                _state(draft, items[number])
            draft.end_sentence()
        draft.faults.append(Fault("literal", "the model found no text for this plan"))
    steps = (step for group in groups for step in (*(items[number] for number in group), None))
    for word in words or ():
        if word != NEXT:
            draft.write(word)
        elif item := next(steps):
            draft.name(item.names[0], item.entity, is_verbatim=not item.attribute)
        else:
            draft.end_sentence()
    invented = sorted(lore.foreign(source) & stretches_of([keys_of(draft.text)]))
    for item in strange:
        _state(draft, item)
        draft.end_sentence()
    faults = (Fault("invented", f"“{lore.phrases[phrase]}” is not in the source") for phrase in invented)
    return replace(draft.finish(), faults=(*draft.faults, *faults))
