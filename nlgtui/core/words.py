"""Identifiers as plain words."""

import re
from functools import lru_cache

KIND_RELATIONS = frozenset({"is a", "instance of", "type"})
"""They say what a thing is."""

UNNAMED = "this item"
"""The subject of a row that has no name."""

_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_TOKEN = re.compile(rf" ?(?:<UNK>|[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:['’][a-z]+)?|\S)")
_WORD_BREAK = re.compile(
    r"(?<=[A-Za-z][a-z])(?=[A-Z])|(?<=[a-z]{2})(?=[0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2}|Of)|(?<=[a-z])(?=[A-Z][a-z]+[A-Z])"
)

# Short words in capitals are abbreviations, except for these.
_SHORT_WORDS = frozenset(
    """AGE AREA AWAY BODY CITY CLUB CODE COST DATE DAY END FILM GAME GOAL HOME ITEM KIND LINE LOST NAME NOTE RANK RATE
    ROAD ROLE ROOM SEX SITE SIZE TEAM TERM TIME TOWN TYPE UNIT WEEK WON YEAR ZONE""".split()
)
_NAMESPACE = re.compile(r"^<?https?://\S*[/#](?=\w)|^[a-z]{2,8}:(?=[A-Za-z]\w*$)")
_CAPITALISED = re.compile(r"^\W*[A-Z][a-z]|^[A-Z]{6,}$")


@lru_cache(maxsize=4096)
def relation_words(relation: str) -> str:
    """A relation as lower-case words; abbreviations keep their capitals.

    >>> [relation_words(r) for r in ("1stRunwaySurfaceType", "ISBN_number", "NUMBER_OF_SEATS", "pH")]
    ['1st runway surface type', 'ISBN number', 'number of seats', 'pH']
    """
    if relation in ("a", "rdf:type") or relation.rstrip(">").endswith("22-rdf-syntax-ns#type"):
        return "is a"
    spaced = _NAMESPACE.sub("", relation).removesuffix(">" * relation.startswith("<http")).replace("_", " ")
    if spaced.isupper() and sum(map(str.isalpha, spaced)) > 4:
        spaced = spaced.lower()
    spaced = re.sub(r"(?i)\bno\.(?= |$)|(?<!\w)#(?= |$)", "number", spaced)
    words = _WORD_BREAK.sub(" ", spaced).split()
    if words[-2:] == ["is", "A"]:
        words[-1] = "a"
    plain = (word.lower() if _CAPITALISED.search(word) or word in _SHORT_WORDS else word for word in words)
    return " ".join(plain) or relation


def tokens(text: str) -> list[str]:
    """Words, signs and Chinese characters, each with the space before it, so that they join up again.

    >>> tokens("It's 5 km, 很远")
    [" It's", ' 5', ' km', ',', ' 很', '远']
    """
    return _TOKEN.findall(" " + " ".join(text.split()))


def is_unspaced(text: str) -> bool:
    """Whether it holds a script that is written without spaces."""
    return bool(re.search(f"[{_UNSPACED}]", text))


_UNPRINTABLE = (
    {code: 0x2400 + code for code in range(32)}
    | dict.fromkeys(b"\t\n\r", 32)
    | dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)
    | dict.fromkeys([*range(0x2028, 0x202F), *range(0x2066, 0x206A)], 0xFFFD)
)


def printable(text: str) -> str:
    """Control codes and direction overrides as visible signs, one for one so that offsets hold.

    >>> printable("a\\x1b[2Jb")
    'a␛[2Jb'
    """
    return text.translate(_UNPRINTABLE)
