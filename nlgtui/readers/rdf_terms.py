"""IRIs and literals as a text says them."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple
from urllib.parse import unquote

from nlgtui.core.words import relation_words
from nlgtui.readers.dates import spoken_day
from nlgtui.readers.names import MONTHS, short_name, spoken_value

BASE = "file:///"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_SCHEMA_TERM = re.compile(r"https?://schema\.org/(\w+)")
_DURATION = re.compile(r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?")
_DURATION_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")


class Value(NamedTuple):
    """A literal. `kind` is its language after an `@`, or its datatype."""

    text: str
    kind: str

    @property
    def language(self) -> str:
        return self.kind[1:] if self.kind.startswith("@") else ""

    @property
    def truth(self) -> bool | None:
        return self.text in ("true", "1") if self.kind == f"{_XSD}boolean" else None


def local_name(iri: str) -> str:
    """
    >>> local_name("http://example.org/id/Caf%C3%A9_Noir/")
    'Café_Noir'
    """
    last = re.split(r"[#/]", iri.rstrip("#/"))[-1] if "/" in iri else iri.rpartition(":")[2]
    if resource := re.search(r"dbpedia\.org/resource/(.+)", iri):
        last = resource[1]
    return unquote(last) or iri


def spoken_iri(iri: str, is_class: bool = False) -> str:
    if is_class or _SCHEMA_TERM.fullmatch(iri):
        return relation_words(local_name(iri))
    return short_name(local_name(iri))


def spoken_literal(value: Value, relation: str = "") -> str:
    """
    >>> spoken_literal(Value("4.15E1", _XSD + "double")), spoken_literal(Value("PT1H30M", ""), "cook time")
    ('41.5', '1 hour 30 minutes')
    """
    text, kind = value.text.strip(), value.kind.removeprefix(_XSD)
    if _SCHEMA_TERM.fullmatch(text):
        return spoken_iri(text)
    if kind == "gYearMonth" and (month := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])", text)):
        return f"{MONTHS[int(month[2]) - 1]} {month[1]}"
    if (kind == "duration" or relation.endswith(("time", "duration"))) and (span := _DURATION.fullmatch(text)):
        parts = zip(span.groups(), _DURATION_UNITS, strict=True)
        return " ".join(f"{n} {unit}{'s' * (n != '1')}" for n, unit in parts if n and n != "0") or text
    is_measure = "dbpedia.org/datatype/" in kind
    if kind in ("double", "float", "decimal") or is_measure:
        try:
            number = Decimal(text)
            text = spoken_value(f"{number:f}") if number.is_finite() and abs(number.adjusted()) < 20 else text
        except InvalidOperation:
            pass
        return f"{text} {relation_words(local_name(kind))}{'s' * (text != '1')}" if is_measure else text
    return spoken_day(text) or text


def in_language(values: Sequence[Value], wanted: str) -> list[Value]:
    """Those in the best language there is: the one wanted, a variety of it, `mul`, none, English, any one."""
    wanted = wanted.lower()

    def distance(value: Value) -> tuple[int, str]:
        tag = value.language.lower()
        base, wanted_base = tag.partition("-")[0], wanted.partition("-")[0]
        fits = (tag == wanted, tag == wanted_base, base == wanted_base, tag == "mul", not tag, base == "en", True)
        return fits.index(True), tag

    best = min(map(distance, values), default=None)
    return [value for value in values if distance(value) == best]
