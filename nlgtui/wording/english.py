"""The little English that aligning and checking share."""

import re
from functools import lru_cache

FUNCTION_WORDS = frozenset(
    """a an the of in on at by to for from with as is are was were be been being has have had having and
    or but that which who whom whose what where when while this these those it its they their them
    there also both one some can may does do did s per into than then so such""".split()
)
NEGATIONS = frozenset({"not", "no", "non", "never", "without", "cannot", "t", "nor", "neither", "lacks"})
GENDERED = frozenset({"he", "she", "his", "her", "him", "hers", "himself", "herself"})
UNITS = frozenset(
    """m metre metres meter meters km kilometre kilometres kilometer kilometers ft feet foot mile miles
    cm mm inch inches kg kilogram kilograms g gram grams lb lbs pound pounds ton tons tonnes litre
    litres second seconds minute minutes hour hours day days dollar dollars euro euros percent degrees
    kelvin million billion thousand acres hectares sq""".split()
)

PREPOSITIONS = frozenset({"of", "in", "on", "at", "by", "to", "for", "from", "with", "as", "into", "after", "than"})

# What a thing is may be said only if one of these words is among the sentence's names and relations.
KIND_NOUNS = {
    kind: f"{kinds} {evidence}"
    for kinds, evidence in {
        "dish food dessert": "ingredient course cuisine serving",
        "book novel": "author ISBN OCLC pages",
        "airport": "runway ICAO IATA airfield",
        "film movie": "starring director cinematography",
        "character comic": "",
        "footballer football": "club",
        "musician singer band music album song": "genre record instrument",
        "journal": "ISSN coden academic",
        "asteroid": "epoch periapsis apoapsis",
        "restaurant pub": "eat",
        "game": "multiplayer platforms",
        "monument astronaut rocket ship car locomotive": "",
    }.items()
    for kind in kinds.split()
}

PARTICIPLES = dict(
    pair.split(":")
    for pair in """held:hold spoken:speak kept:keep written:write built:build won:win sold:sell made:make led:lead
    paid:pay taught:teach bought:buy set:set known:know drawn:draw flown:fly grown:grow sung:sing""".split()
)
"""The irregular ones that relations hold, with their verbs."""

_VOWEL_SOUND = re.compile(
    r"(?i:(?!eu|uni[^nm]|u[bcfklrstv][aeiou]|ukr|one\b|once)[aeiouáàâéèêíóöå](?<!\bU(?=(?-i:[A-Z.])))|hour|honest|hono|heir)"
    r"|[FHLMNRSX](?:[A-Z]?\b|ED\b|[B-DF-HJ-NP-TV-Z]|\d)|8|1[18](?:,\d{3})*(?!\d)|1[18]\d\d\b"
)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ings?|ions?|ers?|ors?|ies|ied|ed|es|al|(?<!p)ly|s|e|y)$")


def indefinite_article(following: str) -> str:
    """
    >>> [indefinite_article(w) for w in ("apple", "university", "USB port", "HDMI port", "18 m mast", "hour")]
    ['an', 'a', 'a', 'an', 'an', 'an']
    """
    return "an" if _VOWEL_SOUND.match(following) else "a"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A rough stem: enough to see a relation's word again in a sentence.

    >>> {stem(word) for word in ("supplies", "supplied", "supplier", "supply")}
    {'suppl'}
    """
    return _SUFFIX.sub("", PARTICIPLES.get(word, word))[:5].removesuffix("i")


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}


@lru_cache(maxsize=4096)
def forms_of(word: str) -> frozenset[str]:
    """The word, and the regular forms of it and of the verb it may come from.

    >>> "renovated" in forms_of("renovation"), "renovationed" in forms_of("renovation")
    (True, False)
    """
    verb = re.sub(r"(?<=\w{3})(?:ions?|ers?|ors?|ing|ed|es|s)$", "", word)
    verbal = {verb + ending for ending in ("", "e", "s", "es", "ed", "ing")} if verb != word else set()
    return frozenset({word, f"{word}s", f"{word}es", *verbal})
