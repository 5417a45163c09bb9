"""What a text may not say: a value that its source lacks, a phrase a second time, or the opposite of a yes/no."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nlgtui.core.source import Source
from nlgtui.core.words import is_unspaced
from nlgtui.neural.search import Only
from nlgtui.neural.words import Words
from nlgtui.systems.phvm.alignment import ENDERS, is_negation
from nlgtui.systems.phvm.ingredients import Phrase, key_of, keys_of
from nlgtui.systems.phvm.lore import Item, Lore
from nlgtui.systems.phvm.network import NEXT

_REPEAT, _UNSPACED_REPEAT = 5, 6
"""A run of so many tokens may not come twice."""
_DENIALS = (" not", " isn't", " doesn't", " no")


class Guards:
    """A model's words and known values, indexed once for all its texts."""

    def __init__(self, words: Words, written: int, lore: Lore) -> None:
        self.lore, spellings = lore, words.decode(range(written))
        self.keys = [key_of(word) for word in spellings]
        self.by_key: dict[str, list[int]] = defaultdict(list)
        for token, word in enumerate(spellings):
            if word and word not in ENDERS and token != NEXT:
                self.by_key[self.keys[token]].append(token)
        self.negations = frozenset(token for token, word in enumerate(spellings) if is_negation(word))
        self.denials = frozenset(token for token in self.negations if spellings[token] in _DENIALS)
        """What may deny a yes/no value. Its name must follow within two words."""
        self.endings: dict[Phrase, list[Phrase]] = defaultdict(list)
        for phrase in lore.phrases:
            self.endings[phrase[:-1]].append(phrase)
        self.longest = max(map(len, lore.phrases), default=1)
        self.repeat = _UNSPACED_REPEAT if is_unspaced("".join(spellings[:50])) else _REPEAT


class TextGuard:
    def __init__(self, guards: Guards, source: Source, steps: Sequence[Item | None]) -> None:
        """A step of None is a sentence's end."""
        self._guards, self._steps = guards, steps
        self._said = [keys_of(item.names[0]) if item else () for item in steps]
        self._barred = guards.lore.foreign(source) | (set(self._said) if guards.lore.most == 1 else set())
        self._has_flags = bool(source.flags)
        self.never = set(self._tokens(phrase[0] for phrase in self._barred if len(phrase) == 1))
        """Left out of the writable tokens, as they are too many to bar at each step."""

    def _tokens(self, keys: Iterable[str]) -> Iterator[int]:
        return (token for key in keys for token in self._guards.by_key.get(key, ()))

    def __call__(self, written: Sequence[int]) -> Sequence[int]:
        guards, step, since = self._guards, 0, 0
        keys: list[str] = []
        for place, token in enumerate(written, 1):
            if token == NEXT:
                keys += self._said[step]
                step, since = step + 1, place
            else:
                keys.append(guards.keys[token])
        size = guards.repeat - 1
        tail = keys[-size:]
        barred = [keys[n + size] for n in range(len(keys) - size) if keys[n] == tail[0] and keys[n : n + size] == tail]
        for length in range(1, min(guards.longest, len(keys) + 1)):
            barred += [p[-1] for p in guards.endings.get(tuple(keys[-length:]), ()) if p in self._barred]
        found = [*self._tokens(barred), *(token for token in written[-1:] if token != NEXT)]
        if self._has_flags and step < len(self._steps):
            is_denied = (item := self._steps[step]) is not None and item.truth is False
            denial = next((place for place in range(since, len(written)) if written[place] in guards.negations), None)
            if denial is None:
                return [*found, NEXT, *guards.negations - guards.denials] if is_denied else [*found, *guards.negations]
            return [*found, *guards.negations] if denial == len(written) - 1 else Only([NEXT])
        return found
