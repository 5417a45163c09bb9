"""Numbers and units as files write them, and as a text says them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from nlgtui.core.words import relation_words

_CURRENCIES = "€$£¥₹₩₽"
_SAFE_UNITS = """mm cm km kg mg lb lbs oz ml cl ft mph kmh kph rpm kw kwh mah ghz mhz hz gb mb tb kb hp kcal dpi ppm psi
    sqm sqft eur usd gbp chf jpy sek nok dkk pln cad aud inr metres meters kilometres kilometers centimetres centimeters
    millimetres millimeters miles feet inches grams kilograms pounds tonnes litres liters watts volts euros dollars
    seconds minutes hours days weeks months years percent"""
_UNITS = frozenset(_SAFE_UNITS.split())
_SHORT_UNITS = frozenset("m g l s h t w v a k in min sec hrs nm wh db lm bar cc kj mi yd px ms pcs".split())
_SPELLINGS = {unit.lower(): unit for unit in "kW kWh mAh GHz MHz Hz GB MB TB kB EUR USD GBP CHF JPY W V".split()}
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_BRACKETED = re.compile(r"(.+?)\s*[(\[]\s*(?:in )?([^()\[\]]{1,20}?)\s*[)\]]")

_AFFIXED = re.compile(
    rf"(?P<before>[<>≤≥~]? ?[-+−]?[{_CURRENCIES}]? ?-?)"
    r"(?P<digits>\d(?:\d|[.,]\d|[ '’\u00a0\u202f]\d{3}(?!\d))*)"
    r"(?P<after>[ \u00a0]?[^\d\s.,:;/-][^\d]{0,15})?"
)
_COMMA_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. '’\u00a0\u202f]\d{3})+)(?:,\d+)?")
_POINT_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[, '’\u00a0\u202f]\d{3})+)(?:\.\d+)?")


class Typed(str):
    """A value that its format says is a number, so it has a decimal point and no grouping."""


class Heading(NamedTuple):
    relation: str
    unit: str = ""


def split_unit(header: str) -> Heading:
    """
    >>> split_unit("Weight (kg)"), split_unit("heightInMetres").unit, split_unit("Name (short)").unit
    (Heading(relation='Weight', unit='kg'), 'metres', '')
    """
    header = header.translate(_NARROW)
    header = header.strip().rstrip("?:").strip() or header
    if bracketed := _BRACKETED.fullmatch(header):
        unit = bracketed[2]
        first = re.split(r"[ /²³23]", unit.lower())[0]
        if header.endswith("(s)") and not header.endswith(" (s)"):
            return Heading(f"{bracketed[1]}s")
        if first in _UNITS or first in _SHORT_UNITS or unit[0] in f"{_CURRENCIES}%°" or first == "sq":
            return Heading(bracketed[1], _spelt(unit))
    if power := re.fullmatch(r"(.+?)(?:[ _]in)?[ _]([kcm]?m|ft)([23²³])", header):
        return Heading(power[1], power[2] + power[3].replace("2", "²").replace("3", "³"))
    *stem, last = relation_words(header).split() or [header]
    if stem and (last.lower() in _UNITS or last in f"{_CURRENCIES}%" or (last in "mg" and stem[-1] != "vitamin")):
        if stem[-1] == "in" and len(stem) > 1:
            return Heading(" ".join(stem[:-1]), _spelt(last))
        if len(last) <= 4 and last != "days" and stem[-1] not in ("per", "of", "size"):
            return Heading(" ".join(stem), _spelt(last))
    return Heading(header)


def _spelt(unit: str) -> str:
    lower = unit.lower()
    return _SPELLINGS.get(lower, lower if lower in _UNITS else unit)


def decimal_signs(value: str) -> set[str]:
    """The decimal signs under which the value is a number: both for `1.249`, none for a word."""
    if not (match := _AFFIXED.fullmatch(value)):
        return set()
    return {sign for sign, form in ((",", _COMMA_DECIMAL), (".", _POINT_DECIMAL)) if form.fullmatch(match["digits"])}


def evident_sign(values: Iterable[str]) -> str | None:
    votes = [next(iter(signs)) for v in values if not isinstance(v, Typed) and len(signs := decimal_signs(v)) == 1]
    return max(".,", key=votes.count) if votes else None


def is_ambiguous(value: str) -> bool:
    return not isinstance(value, Typed) and len(decimal_signs(value)) == 2 and bool(re.search(r"\d[.,]\d", value))


def spoken_number(value: str, sign: str | None, unit: str = "") -> str | None:
    """None if it is no number. With no `sign`, one that could be read in two ways keeps its digits as they stand.

    >>> spoken_number("1.249,00", ",", "€"), spoken_number("0,35", ",", "kg"), spoken_number("00731", ".")
    ('€1249.00', '0.35 kg', '00731')
    """
    is_typed, value = isinstance(value, Typed), value.translate(_NARROW)
    if scientific := re.fullmatch(r"(-?\d(?:[.,]\d+)?)([Ee][+-]\d\d?)", value):
        is_typed, value = True, f"{Decimal(scientific[1].replace(',', '.') + scientific[2]):f}"
    signs = {"."} if is_typed else decimal_signs(value)
    match = _AFFIXED.fullmatch(value)
    if not signs or not match:
        return None
    before, digits, after = match["before"], match["digits"], (match["after"] or "").replace("\u00a0", " ")
    if after.strip() and after.strip() in _CURRENCIES:
        before, after = before + after.strip(), ""
    has_own_unit = bool(after) or any(symbol in before for symbol in _CURRENCIES)
    if len(signs) == 1 or sign or not is_ambiguous(value):
        whole, _, fraction = digits.partition(next(iter(signs)) if len(signs) == 1 else sign or ".")
        plain = re.sub(r"\D", "", whole)
        # A bare whole number may be a code, so it is grouped only if it came that way.
        is_amount = unit or has_own_unit or plain != whole
        if is_amount and plain[0] != "0" and 4 < len(plain) < 30 and not after[:1].isalpha():
            plain = f"{int(plain):,}"
        digits = f"{plain}.{fraction}" if fraction else plain
    if has_own_unit or not unit:
        return before + digits + after
    if unit[0] in _CURRENCIES:
        return f"{before}{unit[0]}{digits}{unit[1:]}"
    if digits == "1" and unit in _UNITS and len(unit) > 3:
        unit = {"inches": "inch", "feet": "foot"}.get(unit, unit.removesuffix("s"))
    return f"{before}{digits}{'' if unit == '%' else ' '}{unit}"
