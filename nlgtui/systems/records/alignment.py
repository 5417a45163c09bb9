"""References -> words with slots. Forecasters' numbers are often a little off, so context must help to place them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from nlgtui.systems.records.records import NUMBER, Record, Value, compass, slots_of

_TOKEN = re.compile(r"\b\d\d?[ap]m\b|(?<![\w-])-?\d+(?:\.\d+)?|\w+(?:['-]\w+)*|\S")
_SPELT_NUMBERS = frozenset("one two three four five tenth quarter quarters half".split())
_DIRECTION = re.compile(r"(?:north|south)?(?:east|west)?", re.IGNORECASE)
_FARTHEST, _FARTHEST_HOUR = 12, 3
_USUAL = 0.4
"""A slot must stand in a context this often, against the one that stands there most."""

Habits = dict[tuple[str, ...], Counter[str]]
"""Context -> how much each slot has stood there."""


def words_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def hour_of(word: str) -> int | None:
    timed = re.fullmatch(r"(\d\d?)([ap])m", word)
    return int(timed[1]) % 12 + 12 * (timed[2] == "p") if timed else {"noon": 12, "midnight": 0}.get(word)


def _context(words: Sequence[str], place: int) -> tuple[str, ...]:
    around = ["", "", *words[max(0, place - 2) : place]][-2:] + list(words[place + 1 : place + 2])
    return tuple("0" if NUMBER.fullmatch(w) else "north" if _DIRECTION.fullmatch(w) else w.lower() for w in around)


def _closeness(word: str, slots: dict[str, Value]) -> dict[str, float]:
    gaps = {slot: abs(value.number - float(word)) for slot, value in slots.items() if value.number is not None}
    return {slot: math.exp(-gap / 2) for slot, gap in gaps.items() if gap <= _FARTHEST}


def learn_habits(pairs: Iterable[tuple[list[Record], Sequence[str]]]) -> Habits:
    habits: Habits = defaultdict(Counter)
    for records, words in pairs:
        for place, word in enumerate(words):
            if NUMBER.fullmatch(word):
                habits[_context(words, place)].update(_closeness(word, slots_of(records)))
    return habits


def _slot(words: Sequence[str], place: int, slots: dict[str, Value], habits: Habits) -> str | None:
    """The word itself if it quotes nothing; None if it quotes what no record holds."""
    word = words[place]
    if NUMBER.fullmatch(word):
        usual, near = habits[_context(words, place)], _closeness(word, slots)
        fitting = (slot for slot in near if usual[slot] >= _USUAL * max(usual.values()))
        return max(fitting, key=lambda slot: near[slot] ** 0.5 * usual[slot] ** 3, default=None)
    if (hour := hour_of(word)) is not None:
        gaps = {s: abs((h - hour + 12) % 24 - 12) for s, v in slots.items() if (h := hour_of(v.spoken)) is not None}
        return min((slot for slot in gaps if gaps[slot] <= _FARTHEST_HOUR), key=gaps.__getitem__, default=None)
    if _DIRECTION.fullmatch(word):
        return next((slot for slot, value in slots.items() if _DIRECTION.fullmatch(value.spoken.split()[0])), None)
    return None if word in _SPELT_NUMBERS else word


def with_slots(words: Sequence[str], records: list[Record], habits: Habits, telling: Container[str]) -> Iterator[str]:
    """A sentence that the records do not bear out is left out, so that the model learns to make none up."""
    slots, sentence, follows_gap = slots_of(records), list[str | None](), False
    for place, word in enumerate(words):
        if not (_DIRECTION.fullmatch(word) and place and _DIRECTION.fullmatch(words[place - 1])):
            sentence.append(_slot(words, place, slots, habits))
        if word == "." or place == len(words) - 1:
            known = [token for token in sentence if token]
            quoted = [token for token in known if token in slots]
            has_grounds = any(t.lower() in telling or (t in slots and not t.startswith("<hour")) for t in known)
            is_kept = has_grounds and known == sentence and len(set(quoted)) == len(quoted)
            if is_kept and follows_gap and known[:2] == ["Otherwise", ","]:
                known = [known[2].capitalize() if known[2].isalpha() else known[2], *known[3:]]
            yield from known if is_kept else ()
            sentence, follows_gap = [], not is_kept


def evident_choice(words: Sequence[str], records: list[Record]) -> list[Record]:
    """For a corpus with no gold choice: the records that are quoted, or whose value is a word of the text."""
    firsts: dict[str, int] = {}
    for record in records:
        signs = {*record.slots, *(value.lower() for value in record.fields.values() if not compass(value))}
        places = [n for n, word in enumerate(words) if {word, word.lower()} & signs and not word.startswith("<hour")]
        firsts |= {record.tag: places[0]} if places else {}
    return sorted((record for record in records if record.tag in firsts), key=lambda record: firsts[record.tag])
