"""A table's column: what its cells mean, judged from all of them, and how each is said."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from nlgtui.core.words import relation_words
from nlgtui.readers.builder import Thing
from nlgtui.readers.dates import day_orders, evident_order, spoken_day
from nlgtui.readers.inputs import Input, excerpt
from nlgtui.readers.quantities import Typed, evident_sign, is_ambiguous, split_unit, spoken_number
from nlgtui.readers.triples import TRUTH_VALUES, takes_names

_MISSING = frozenset(
    {"", "n/a", "n.a.", "na", "#n/a", "null", "nan", "-", "--", "–", "—", "?", "#value!", "#ref!", "#div/0!"}
)
_OTHER_TRUTHS = dict.fromkeys(("y", "ja", "oui", "sí", "wahr", "vrai", "✓", "✔"), True) | dict.fromkeys(
    ("n", "nein", "non", "falsch", "faux", "✗", "✘"), False
)
_LISTED = re.compile(r"\b(?:material|colou?r|genre|category|\w+[^su]s)$")
_SINGLE = re.compile(r"\b(?:headquarters|coordinates|series|notes|comments|dimensions|hours|details|remarks|alias)$")
_CODE = re.compile(r"\b(?:version|firmware|id|sku|number|no\.?|ip|ean|isbn|mobile|fax|model)$|code$|phone$")
_DATED = re.compile(r"\bdate\b|ed(?: on| at)?$")
_BLOCK_TAGS = ["p", "br", "li", "div", "tr", "h1", "h2", "h3", "h4"]
_TAG = re.compile(
    rf"</?(?:{'|'.join(_BLOCK_TAGS)}|b|i|u|a|em|strong|span|ul|ol|sup|sub|font|table|img)(?:\s[^<>]*)?/?>", re.I
)
_ENTITY = re.compile(r"&#?\w+;")


def is_missing(value: str, header: str = "") -> bool:
    return value.lower() in _MISSING and not (value == "NA" and takes_names(header))


def plain_lines(cell: str) -> list[str]:
    """
    >>> plain_lines("Spot clean<br/>Do <b>not</b> bleach &amp; wring"), plain_lines("< 900 g")
    (['Spot clean', 'Do not bleach & wring'], ['< 900 g'])
    """
    if isinstance(cell, Typed):
        return [cell]
    if _TAG.search(cell):
        from bs4 import BeautifulSoup

        page = BeautifulSoup(" ".join(cell.split()), "html.parser")
        for element in page.find_all([*_BLOCK_TAGS, "td", "th"]):
            gap = "\n" if element.name in _BLOCK_TAGS else " "
            element.insert(0, gap)
            element.append(gap)
        cell = page.get_text()
    else:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    return [" ".join(line.split()) for line in cell.split("\n") if line.strip()]


class Column:
    def __init__(
        self, header: str, cells: Sequence[str], file_sign: str | None, file_order: str | None, file: Input
    ) -> None:
        self.header, self._file = header, file
        self.things = lru_cache(maxsize=1024, typed=True)(lambda cell: tuple(self._things(cell)))
        self.relation, self._unit = split_unit(header)
        words = relation_words(self.relation).lower()
        values = {cell if isinstance(cell, Typed) else cell.strip() for cell in cells}
        values = {value for value in values if not is_missing(value, header)}
        self._sign = file.options.decimal or evident_sign(values) or file_sign
        self._order = file.options.dates or evident_order(values) or file_order
        self._is_code = bool(_CODE.search(words))
        self._is_listed = bool(_LISTED.search(words)) and not _SINGLE.search(words)
        self._lists_numbers = words.endswith(("sizes", "years", "numbers", "ids"))

        if _DATED.search(words) and values and all(re.fullmatch(r"[34]\d{4}", value) for value in values):
            file.tell(f"column {excerpt(header)} may hold day numbers, kept as written; format it as dates")

        lowered = {value.lower() for value in values}
        self._truths = {} if takes_names(header) and not lowered >= {"yes", "no"} else dict(TRUTH_VALUES)
        if self._truths and lowered <= {*TRUTH_VALUES, *_OTHER_TRUTHS} and lowered != {"n"}:
            self._truths |= _OTHER_TRUTHS
        if lowered == {"x"} and not all(map(str.strip, cells)) and not words.endswith(("size", "axis", "model")):
            self._truths = {"x": True}  # Ticks in some rows.
        if lowered <= {"0", "1"} and (words.startswith(("is ", "has ", "can ")) or header.endswith("?")):
            self._truths = {"1": True, "0": False}

    def _items(self, cell: str) -> Iterator[str]:
        lines = plain_lines(cell)
        if len(lines) > 1 and not self._is_listed:
            gap = ", " if "address" in self.header.lower() else "; " if _TAG.search(cell) else " "
            yield "".join(line + (" " if line[-1] in ".,;:!?" else gap) for line in lines[:-1]) + lines[-1]
            return
        for line in lines:
            if isinstance(line, Typed) or "://" in line or "(" in line:
                yield line
                continue
            if listed := re.fullmatch(r"\[(['\"].*['\"])\]", line):
                yield from (item[1] for item in re.findall(r"(['\"])(.*?)\1(?:, ?|$)", listed[1]))
                continue
            comma = "," if self._lists_numbers else r"(?<!\d),|,(?!\d)"
            items = [item.strip() for item in re.split(rf";|\||{comma}" if self._is_listed else r";| \| ", line)]
            yield from items if all(len(item.split()) <= 4 for item in items) else [line]

    def _spoken(self, item: str) -> str:
        if self._is_code:
            return item
        if day := spoken_day(item, self._order):
            return day
        if len(day_orders(item)) > 1:
            self._file.tell(f"column {excerpt(self.header)} has dates that read two ways, kept as written; set --dates")
        elif self._sign is None and is_ambiguous(item):
            self._file.tell(
                f"column {excerpt(self.header)} has numbers that read two ways, kept as written; set --decimal"
            )
        if number := spoken_number(item, self._sign, self._unit):
            return number
        if self._unit and item[-1].isdigit():
            return f"{item} {self._unit}"
        return item.removesuffix(".") if len(item.split()) > 3 and not item.endswith("..") else item

    def _things(self, cell: str) -> Iterator[Thing]:
        for item in self._items(cell):
            if (truth := self._truths.get(item.lower())) is not None:
                yield Thing(str(item), "yes" if truth else "no", truth, self.header)
            elif not is_missing(item, self.header):
                yield Thing(str(item), str(self._spoken(item)), scope=self.header)
