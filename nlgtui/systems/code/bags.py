"""Code as a bag of anonymised words, and titles as words."""

import re
from collections.abc import Container

from nlgtui.core.source import Source
from nlgtui.readers.code import Token, tokens_of

_TITLE_WORD = re.compile(r"(?i:c#|\.net\b|asp\.net\b)|\w+(?:['.-]\w+)*|[^\w\s]")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_MOST_ALIASES = 4
"""Of a kind. Later ones count as the last."""


def alias_word(alias: str) -> str:
    return f"<{alias[:3]}{min(int(alias[3:]), _MOST_ALIASES)}>"


def words_of(token: Token) -> list[str]:
    """A name also brings its parts, which say what it is about.

    >>> words_of(Token("ReadAllText")), words_of(Token("birth_date", "col7")), words_of(Token("'x'", "str0"))
    (['readalltext', 'read', 'all', 'text'], ['<col4>', 'birth', 'date'], ['<str0>'])
    """
    if not token.is_code:
        return []
    parts = [] if token.alias.startswith(("str", "num")) else [part.lower() for part in _NAME_PART.findall(token.text)]
    return [alias_word(token.alias) if token.alias else token.text.lower(), *(part for part in parts if len(part) > 2)]


def bag_of(source: Source) -> list[str]:
    return list(dict.fromkeys(word for token in tokens_of(source.content) for word in words_of(token)))


def title_words(title: str) -> list[str]:
    return _TITLE_WORD.findall(title)


def anonymised(title: str, source: Source, common: Container[str]) -> list[str]:
    """A table called "table" or a column called "date" is just a word."""
    aliases = {name.lower(): alias for alias, name in source.entities.items() if int(alias[3:]) < _MOST_ALIASES}
    lowered = (word.lower() for word in title_words(title))
    return [alias_word(aliases[word]) if word in aliases and word not in common else word for word in lowered]
