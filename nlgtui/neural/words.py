"""Whole words and other symbols <-> ids, for the small networks."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nlgtui.neural.vocabulary import FIXED_PIECES, UNKNOWN


class Words:
    """Ids run: padding, end, unknown, the rest. No text can spell the first three.

    >>> words = Words.learn(["a", "b", "b", "c", "c"], least=2, marks=["#"])
    >>> words.encode(["#", "a", "c"]), words.decode([4])
    ([3, 2, 5], ['b'])
    """

    def __init__(self, listed: Sequence[str]) -> None:
        self.listed = list(listed)
        self.ids = {word: number for number, word in enumerate(listed, len(FIXED_PIECES))}
        self._spellings = [*[""] * len(FIXED_PIECES), *listed]

    @classmethod
    def learn(cls, seen: Iterable[str], least: int = 1, most: int | None = None, marks: Sequence[str] = ()) -> "Words":
        common = (word for word, count in Counter(seen).most_common(most) if count >= least)
        return cls(list(dict.fromkeys([*marks, *common])))

    def __len__(self) -> int:
        return len(self._spellings)

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]

    def decode(self, tokens: Iterable[int]) -> list[str]:
        return [self._spellings[token] for token in tokens]

    def features(self, words: Iterable[str], count: int) -> list[int]:
        """Exactly `count` ids, for a position that is the sum of its features. Unknown ones are left out."""
        known = [self.ids[word] for word in words if word in self.ids] or [UNKNOWN]
        return [*known, *[0] * count][:count]
