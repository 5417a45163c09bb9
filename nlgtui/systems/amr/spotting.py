"""Finds a tree's values, concepts and negation in a text."""

import re
from collections.abc import Iterable, Iterator

from nlgtui.systems.amr.units import CARDINALS, Unit, walk
from nlgtui.wording.english import FUNCTION_WORDS, NEGATIONS, forms_of, stem, words

_NEGATIONS = NEGATIONS | {"nothing", "nobody", "none", "nowhere"}
_UNSAID = re.compile(
    r".*\b(?:entity|quantity|unknown|sentence|role|degree|quant)|(?:have|be) .*|i|you|he|she|we|thing|person|possible|"
    r"cause|contrast|obligate|recommend|resemble|include|name|say|age|mean|person|own|exist|ever|any|more|most|all"
)
"""Concepts that a text says by other words, or by none."""
_IRREGULAR = dict(
    pair.split(":")
    for pair in """left:leave saw:see seen:see went:go gone:go came:come took:take gave:give said:say told:tell got:get
    thought:think knew:know found:find felt:feel drew:draw ate:eat sat:sit stood:stand ran:run fell:fall wrote:write
    met:meet spoke:speak began:begin brought:bring lost:lose sent:send heard:hear slept:sleep understood:understand
    men:man women:woman children:child people:person feet:foot born:bear better:good best:good became:become
    died:die dead:die life:live flew:fly grew:grow drank:drink broke:break chose:choose caught:catch""".split()
)
_TENS = "thirty forty fifty sixty seventy eighty ninety".split()


def _spellings(value: str) -> list[str]:
    digits = str(CARDINALS.index(value)) if value in CARDINALS else value.replace(",", "")
    found = [value, digits]
    if digits.isdecimal() and (number := int(digits[:9])) < 100:
        tens = ["twenty", *_TENS][number // 10 - 2] + f"-{CARDINALS[number % 10]}" * bool(number % 10)
        found.append(CARDINALS[number] if number < len(CARDINALS) else tens)
    return found


def value_pattern(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, _spellings(value)))})(?!\w|[.,]\d)", re.IGNORECASE)


def is_due(unit: Unit) -> bool:
    """Whether a text should have a word for its concept."""
    return bool(unit.entity) and not (
        unit.value or unit.is_repeat or unit.words in FUNCTION_WORDS or _UNSAID.fullmatch(unit.words)
    )


def concepts(tree: Unit, text: str, taken: Iterable[range] = ()) -> Iterator[tuple[Unit, int, int]]:
    """Each concept at the first free word that has its stem."""
    covered = {offset for span in taken for offset in span}
    free = [
        (word, stem(_IRREGULAR.get(word[0].lower(), word[0].lower())))
        for word in re.finditer(r"[^\W_]+", text)
        if word.start() not in covered
    ]
    for unit in walk(tree):
        if unit.entity and not (unit.value or unit.is_repeat) and (own := words(unit.words)):
            root = stem(own[0])
            for place, (word, other) in enumerate(free):
                spelt = word[0].lower()
                is_long = min(len(root), len(other)) > 3 and (root.startswith(other) or root in spelt)
                if other == root or is_long or spelt in forms_of(own[0]) or spelt.startswith(own[0] + own[0][-1]):
                    yield unit, *word.span()
                    del free[place]
                    break


def is_negative(tree: Unit) -> bool:
    return any(unit.is_negated for unit in walk(tree))


def negates(tree: Unit, text: str) -> bool:
    """By a word, or by an affix on a negated concept."""
    roots = "|".join(re.escape(unit.words[:4]) for unit in walk(tree) if unit.is_negated) or "$^"
    return bool(
        _NEGATIONS & set(words(text))
        or re.search(rf"\b(?:un|in|im|il|ir|dis|non)(?:{roots})|\b(?:{roots})\w*less", text.lower())
    )
