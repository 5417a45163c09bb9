"""A graph that is too large for the model, as several that fit. Nothing is clipped."""

from collections.abc import Iterator

from nlgtui.systems.amr.units import Unit, walk

MAX_SLOTS, MAX_UNITS = 10, 32


def _load(unit: Unit) -> float:
    units = list(walk(unit))
    return max(len(units) / MAX_UNITS, len({(u.entity, u.value) for u in units if u.value}) / MAX_SLOTS)


def sentences(unit: Unit) -> list[Unit]:
    """Those that the graph itself has."""
    is_several = unit.words == "multi sentence" and unit.children and not unit.is_negated
    return [inner for child in unit.children for inner in sentences(child)] if is_several else [unit]


def parts(unit: Unit) -> Iterator[Unit]:
    """The heaviest branch becomes a sentence, and its head stays behind. Many light ones are shared out."""
    later: list[Unit] = []
    while _load(unit) > 1:
        heaviest = max(unit.children, key=_load)
        if _load(heaviest) > 0.25:
            stub = heaviest._replace(children=(), is_repeat=True, is_negated=False)
            kept = (
                stub if child is heaviest else child
                for child in unit.children
                if child is not heaviest or unit.words != "and"
            )
            unit, later = unit._replace(children=tuple(kept)), [*later, heaviest]
        else:
            half = len(unit.children) // 2
            unit, later = (
                unit._replace(children=unit.children[:half]),
                [*later, unit._replace(children=unit.children[half:])],
            )
    yield unit
    yield from (part for branch in sorted(later, key=lambda branch: branch.place) for part in parts(branch))
