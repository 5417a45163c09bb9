"""Finds where a person's text names a source's entities. Only training uses it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from nlgtui.readers.names import MONTHS
from nlgtui.wording.english import FUNCTION_WORDS, UNITS
from nlgtui.wording.frames import Form

_DATE = re.compile(rf"({'|'.join(MONTHS)}) (\d+), (\d+)")
_NUMBER = re.compile(r"(-?)(\d[\d,]*)(\.\d+)?((?: [a-zA-Z]+)*)")
UNIT_PHRASE = rf"(?:\s?(?:{'|'.join(sorted(UNITS))}|square|cubic|per|cc|l|k)\b)*"


class Spot(NamedTuple):
    start: int
    end: int
    entity: str
    form: Form = Form.NAME


def _fold(text: str) -> str:
    """Lower case without accents, a character for a character so that offsets hold."""
    return text.lower() if text.isascii() else "".join(unicodedata.normalize("NFD", c)[0].lower()[0] for c in text)


def _date_pattern(month: str, day: str, year: str) -> str:
    number = MONTHS.index(month) + 1
    m, d = rf"{month[:3].lower()}[a-z]*\.?", rf"(?:the )?0?{day}(?:st|nd|rd|th)?"
    layouts = (
        rf"{m},? {d},? ?(?:in |of )?{year}",
        rf"{d} (?:of )?{m},? ?(?:in )?{year}",
        rf"{year}\W0?{number}\W0?{day}",
        rf"0?{number}\W0?{day}\W{year}",
        rf"0?{day}\W0?{number}\W{year}",
    )
    return "|".join(layouts)


def _words_pattern(name: str) -> str:
    parts = re.findall(r"\w+|[&$£€%]", _fold(name))
    body = r"\W{0,3}".join("(?:&|and)" if part in ("&", "and") else re.escape(part) for part in parts)
    if not parts:
        return re.escape(name)
    return r"[-+]?" * (name[0] in "-+") + body + (r"\)?" if name.endswith(")") else r"[!+?]*")


@lru_cache(maxsize=8192)
def _patterns(name: str) -> tuple[re.Pattern[str], ...]:
    """The whole name first, then the shorter ways that people refer back to it."""
    if day := _DATE.fullmatch(name):
        patterns = [_date_pattern(*day.groups())]
    elif (number := _NUMBER.fullmatch(name)) and (not number[4] or number[4].islower()):
        sign, whole, fraction, unit = number.groups()
        digits = ",?".join(whole.replace(",", ""))
        decimals = r"(?:\.0+)?" if not (fraction or "").strip(".0") else re.escape(fraction) + "0*"
        ending = f"(?: ?{re.escape(unit.strip().rstrip('s'))}s?|{UNIT_PHRASE})" if unit else ""
        patterns = [rf"(?<!\d[.,]){sign}{digits}{decimals}(?![.,]?\d){ending}"]
    else:
        patterns = [_words_pattern(name) + ("(?:e?s)?" if name[1:].islower() and " " not in name else "")]
        head = re.split(r",| \(| in the ", name)[0]
        bare = re.sub(r"^The | (?:F\.?C\.?|music|people)$", "", head)
        patterns += [_words_pattern(part) for part in dict.fromkeys((head, bare)) if part and part != name]
    return tuple(re.compile(rf"(?<!\w)(?:{pattern})(?!\w)") for pattern in patterns)


def _candidates(folded: str, names: Mapping[str, str]) -> Iterator[tuple[int, Spot]]:
    for entity, name in names.items():
        for tier, pattern in enumerate(_patterns(name)):
            for match in pattern.finditer(folded):
                yield tier, Spot(match.start(), match.end(), entity)


def spot_names(text: str, names: Mapping[str, str]) -> list[Spot]:
    """Non-overlapping mentions in text order; whole and long names win.

    >>> spot_names("It opened on 9th March 1791.", {"d": "March 9, 1791"})[0][:3]
    (13, 27, 'd')
    """
    folded = _fold(text)
    spots: list[Spot] = []

    def claim(spot: Spot) -> None:
        if all(spot.end <= other.start or other.end <= spot.start for other in spots):
            spots.append(spot)

    for _, spot in sorted(_candidates(folded, names), key=lambda pair: (pair[0], pair[1].start - pair[1].end)):
        name = names[spot.entity]
        lowered = name[0].isupper() and name[1:].islower() and text[spot.start].islower()
        claim(spot._replace(form=Form.COMMON_NOUN) if lowered else spot)

    for entity, name in names.items():
        if name.istitle() and " " in name:
            initials = r"\.?".join(re.escape(word[0]) for word in name.split())
            for match in re.finditer(rf"\b{initials}(?:\.?A)?\b(?:\.(?! [A-Z]|$))?", text):
                claim(Spot(match.start(), match.end(), entity))

    for named in sorted(spots):
        given, _, surname = names[named.entity].rpartition(" ")
        is_plain = given.istitle() and "," not in given and surname.istitle() and surname.isalpha()
        if is_plain and surname.lower() not in FUNCTION_WORDS:
            for match in re.finditer(rf"(?<![Tt]he )\b{surname}\b", text):
                if match.start() > named.end:
                    claim(Spot(match.start(), match.end(), named.entity))
    return sorted(spots)
