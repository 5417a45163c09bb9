"""What a recipe's steps call an ingredient: "butter" for "2 tablespoons unsalted butter, softened"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from nlgtui.core.words import tokens

Phrase = tuple[str, ...]

_AMOUNT = re.compile(
    r"^(?:[\d\s/.½¼¾⅓⅔⅛-]+|(?:cup|tablespoon|teaspoon|tbsp|tsp|pound|lb|fluid ounce|ounce|oz|package|can|jar|bottle|"
    r"container|envelope|pinch|dash|quart|pint|gallon|liter|litre|gram|g|kg|ml|bunch|slice|sprig|stalk|head|clove|"
    r"large|medium|small|of)(?:e?s)?\b\s+)+"
)
_ASIDE = re.compile(r"\([^()]*\)|[®™]")
_TAIL = re.compile(r"(?:(?<!skinless)(?<!boneless),| - | to taste| as needed| for | with | in | or more| such as).*")
_LEAST_LINES, _LONGEST = 3, 3
_NEARLY_AS_GOOD, _WORTH_TRYING = 0.45, 0.33


def is_ingredient(attribute: str) -> bool:
    return attribute in ("ingredient", "ingredients")


@lru_cache(maxsize=65536)
def key_of(token: str) -> str:
    """The same for a token in any case or number."""
    return re.sub(r"(?<=\w\w)(?:(?<=o)es|(?<=[cs]h)es|(?<![su])s)$", "", re.sub(r"ies$", "y", token.strip().lower()))


@lru_cache(maxsize=4096)
def keys_of(text: str) -> Phrase:
    return tuple(map(key_of, tokens(text)))


@lru_cache(maxsize=4096)
def _core(line: str) -> Phrase:
    """
    >>> _core("2 (8 ounce) packages cream cheese, softened")
    (' cream', ' cheese')
    """
    bare = _AMOUNT.sub("", " ".join(_ASIDE.sub("", line).split()))
    return tuple(tokens(_TAIL.sub("", bare)) or tokens(line))


@lru_cache(maxsize=4096)
def _stretches(core: Phrase) -> dict[str, str]:
    """Key -> spelling, for each short run of whole words."""
    edges = [place for place, token in enumerate(core) if token[0] == " "] + [len(core)]
    runs = (core[start:end] for n, start in enumerate(edges) for end in edges[n + 1 : n + 1 + _LONGEST])
    return {
        " ".join(map(key_of, run)): "".join(run).strip()
        for run in runs
        if all(end.strip().isalpha() and end.strip() not in ("and", "or", "of") for end in (run[0], run[-1]))
    }


def learn_usage(recipes: Iterable[tuple[Sequence[str], str]]) -> dict[str, float]:
    """For each stretch of an ingredient line, how much likelier the steps are to hold it when a line does."""
    listed: Counter[str] = Counter()
    both: Counter[str] = Counter()
    said: Counter[str] = Counter()
    count = 0
    for lines, text in recipes:
        keys, count = keys_of(text), count + 1
        in_text = {" ".join(keys[n : n + size]) for size in range(1, 6) for n in range(len(keys))}
        in_lines = {key for line in lines for key in _stretches(_core(line))}
        listed.update(in_lines)
        both.update(in_lines & in_text)
        said.update(key for key in in_text if " " not in key)
    usage = {
        key: both[key] / (lines + 1) - max(0, said[key] - both[key]) / (count - lines + 1)
        for key, lines in listed.items()
        if lines >= _LEAST_LINES
    }
    return {key: round(max(0, share), 2) for key, share in usage.items() if share > 0.1 or " " not in key}


def names_of(line: str, usage: Mapping[str, float]) -> list[str]:
    """The name to say, then others that a text may use. A word that was never seen is kept."""
    core = _core(line)
    stretches, whole = _stretches(core), "".join(core).strip()
    best = max((usage.get(key, 0) for key in stretches), default=0)
    # "Garlic bread" is bread, but "chicken breast halves" are chicken: a last word that texts use is the head.
    head = key_of(core[-1]) if usage.get(key_of(core[-1]), 0) >= _NEARLY_AS_GOOD else ""
    found = sorted(
        (key for key in reversed(stretches) if usage.get(key, 0) >= _WORTH_TRYING),
        key=lambda key: (not key.endswith(head), usage[key] < _NEARLY_AS_GOOD * best, -key.count(" "), -usage[key]),
    )
    names = [stretches[key] for key in found]
    is_known = all(key in usage for key in stretches if " " not in key)
    return [*names, whole] if names and is_known else [whole, *names]
