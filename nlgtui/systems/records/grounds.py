"""What in the records a word needs: "slight" a slight chance, "snow" a record of snow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nlgtui.systems.records.records import NUMBER, Record, features_of
from nlgtui.wording.english import FUNCTION_WORDS

Said = Sequence[tuple[Sequence[Record], Sequence[str]]]
"""Records, each time with the words of their text."""

_LEAST_SUPPORT, _COMMON_GRADE = 0.01, 0.05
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


def licences(said: Said) -> dict[str, list[str]]:
    """The values that allow each telling word. An everyday one needs them only if a grade sways it, as "cloudy"."""
    counts = Counter(word for _, words in said for word in set(map(str.lower, words)))
    telling, found = telling_words(said), {}
    grades = {
        f"{r.kind} {field}={value}"
        for records, _ in said
        for r in records
        for field, value in r.fields.items()
        if not NUMBER.fullmatch(value) and r.slots.get(f"<{r.kind} {field}>") is None
    }
    common = _shares(said, len(said) * _COMMON_GRADE)
    for word, shares in _shares(said, 3).items():
        if word in telling and (usual := counts[word] / len(said)) < _EVERYDAY:
            least = max(2 * usual, _NEARLY_AS_LIKELY * max(shares.values()))
            found[word] = sorted(value for value, share in shares.items() if share >= least)
        elif word in telling:
            fields: dict[str, dict[str, float]] = defaultdict(dict)
            for value in grades & common[word].keys():
                fields[value.partition("=")[0]][value] = shares[value]
            own = max(fields.values(), key=lambda own: max(own.values()) - min(own.values()), default={"": 0.0})
            if max(own.values()) - min(own.values()) >= _LIKELY:
                found[word] = sorted(v for v, share in own.items() if share >= _NEARLY_AS_LIKELY * max(own.values()))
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
