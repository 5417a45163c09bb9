"""Sentences as tokens and back, and the forms of a lemma."""

import re
from collections.abc import Mapping

INFLECTIONS = ("base", "s", "past", "participle", "ing", "er", "est")
_CLITIC = r"(?:n't|'(?:s|ll|ve|re|d|m))\b"
TOKEN = re.compile(
    rf"(?i)can(?=not\b)|\w+?(?={_CLITIC})|{_CLITIC}|\d+(?:[.,:]\d+)+|\w+(?:[.']\w\w+|(?:\.\w\b)+\.?)*|\.\.\.|\S"
)
FULL_FORMS = {"ca": "can", "wo": "will", "sha": "shall"}
"""Of the stems before "n't"."""
_DOUBLES = re.compile(r"^[^aeiou]*[aeiou][bdglmnprt]$")


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def is_glued(before: str, token: str) -> bool:
    """Whether no space parts a token from the text before it."""
    if token == '"':
        return before.count('"') % 2 == 1 or before.endswith(("(", "["))
    opens = before.endswith(("(", "[", "“", "‘", "$", "-", "/")) or (
        before.endswith('"') and before.count('"') % 2 == 1
    )
    return (
        opens
        or bool(re.fullmatch(rf"[,.;:!?)\]”’'%/-]|\.\.\.|{_CLITIC}", token))
        or (token == "not" and before.endswith(" can"))
    )


def regular(lemma: str, inflection: str) -> str:
    """
    >>> [regular(*pair) for pair in [("chase", "past"), ("try", "s"), ("stop", "ing"), ("box", "s"), ("tie", "ing")]]
    ['chased', 'tries', 'stopping', 'boxes', 'tying']
    """
    if inflection == "base":
        return lemma
    if inflection == "s":
        return re.sub(r"(?<=[^aeiou])y$", "ie", lemma) + "e" * lemma.endswith(("s", "x", "z", "ch", "sh")) + "s"
    lemma += lemma[-1] * bool(_DOUBLES.search(lemma))
    if inflection == "ing":
        return re.sub(r"(?<=\w[^eoy])e$", "", re.sub(r"ie$", "y", lemma)) + "ing"
    return re.sub(r"(?<=[^aeiou])y$", "i", lemma.removesuffix("e")) + {"er": "er", "est": "est"}.get(inflection, "ed")


def inflected(lemma: str, inflection: str, irregular: Mapping[str, str]) -> str:
    return irregular.get(f"{lemma} {inflection}") or regular(lemma, inflection)
