"""What in the records a word needs: "slight" a slight chance, "snow" a record of snow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean

from nlgtui.systems.records.records import Record, features_of
from nlgtui.wording.english import FUNCTION_WORDS

Said = Sequence[tuple[Sequence[Record], Sequence[str]]]
"""Records, each time with the words of their text."""

_LEAST_SUPPORT, _RARE = 0.01, 0.1
_LIKELY, _EVERYDAY, _NEARLY_AS_LIKELY = 0.5, 0.3, 0.3
_USUAL_SLOT = 0.1


def values_in(records: Iterable[Record]) -> set[str]:
    """The features that are values of fields, other than the time."""
    return {feature for record in records for feature in features_of(record)[3:] if " time=" not in feature}


def _shares(said: Said, least: float) -> dict[str, dict[str, float]]:
    """Word -> value -> the share of the texts with that value that have the word."""
    seen = Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for records, words in said:
        seen.update(values := values_in(records))
        for word in (
            {word.lower() for word in words if word.isalpha()}
            - FUNCTION_WORDS
            - {"after", "before", "noon", "midnight"}
        ):
            together[word].update(values)
    return {word: {v: n / seen[v] for v, n in counts.items() if seen[v] >= least} for word, counts in together.items()}


def telling_words(said: Said) -> set[str]:
    """Those that some value makes likely. "Showers" is one; "fog", which no record tells of, is not."""
    shares = _shares(said, len(said) * _LEAST_SUPPORT)
    return {word for word, own in shares.items() if max(own.values(), default=0) >= _LIKELY}


def _needed_kind(word: str, texts: Sequence[tuple[set[str], set[str]]]) -> str | None:
    """The kind of record without which the word is rarest, if it is rare enough then."""
    shares = {}
    for kind in {kind for kinds, _ in texts for kind in kinds}:
        if (
            len(without := [word in words for kinds, words in texts if kind not in kinds])
            >= len(texts) * _LEAST_SUPPORT
        ):
            shares[kind] = fmean(without)
    return min((kind for kind in sorted(shares) if shares[kind] < _RARE), key=shares.__getitem__, default=None)


def licences(said: Said) -> dict[str, list[str]]:
    """The values that allow each telling word. For an everyday one, such as "cloudy", those of the kind it needs."""
    texts = [({record.kind for record in records}, set(map(str.lower, words))) for records, words in said]
    telling, found = telling_words(said), {}
    for word, shares in _shares(said, min(3, len(said) / 100)).items():
        usual = fmean(word in words for _, words in texts) if word in telling else 1
        if usual < _EVERYDAY:
            least = max(2 * usual, _NEARLY_AS_LIKELY * max(shares.values(), default=0))
            found[word] = sorted(value for value, share in shares.items() if share >= least)
        elif word in telling and (kind := _needed_kind(word, texts)):
            found[word] = sorted(v for v, share in shares.items() if v.startswith(f"{kind} ") and share >= usual / 4)
    return found


def sequels(said: Said) -> dict[str, list[str]]:
    """The words that may follow each: those that have, but no figure where another of its record is usual."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, words in said:
        for before, word in pairwise([".", *words]):
            counts[class_of(before)][class_of(word)] += 1

    def is_usual(word: str, own: Counter[str]) -> bool:
        kindred = (count for other, count in own.items() if other.rpartition(" ")[0] == word.rpartition(" ")[0])
        return not word.startswith("<") or own[word] > _USUAL_SLOT * sum(kindred)

    return {before: sorted(word for word in own if is_usual(word, own)) for before, own in counts.items()}


def class_of(word: str) -> str:
    return "<hour of day>" if word.startswith("<hour ") else word
