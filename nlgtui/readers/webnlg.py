"""WebNLG's XML, in its challenge, enriched and DART forms."""

import re
from dataclasses import replace

from lxml import etree

from nlgtui.core.errors import InputError
from nlgtui.core.source import GoldPlan, Source
from nlgtui.readers.inputs import Input, Items
from nlgtui.readers.neighbourhoods import divide
from nlgtui.readers.safe_xml import parse_xml
from nlgtui.readers.triples import source_from_triples

_TAG = re.compile(r"(?:AGENT|PATIENT|BRIDGE)-\d+")


def _triple(element: etree._Element) -> tuple[str, str, str]:
    parts = [part.strip() for part in (element.text or "").split(" | ", 2)]
    if len(element) or len(parts) != 3 or not all(parts):
        raise InputError("expected `subject | relation | object`", line=element.sourceline)
    # DBpedia quotes its own constants, such as "solo_singer".
    return parts[0], parts[1], re.sub(r'^"([a-z]+(?:_[a-z]+)+)"$', r"\1", parts[2])


def _gold_plan(source: Source, triples: list[tuple[str, str, str]], lex: etree._Element) -> GoldPlan:
    """From the enriched corpus's sentences and template; empty if the two disagree."""
    tags = {tag.get("tag"): tag.get("entity") for tag in lex.iterfind("references/reference")}
    templates = [found for part in (lex.findtext("template") or "").split(" . ") if (found := _TAG.findall(part))]
    sentences = [
        facts for sentence in lex.iterfind("sortedtripleset/sentence") if (facts := list(map(_triple, sentence)))
    ]
    if len(templates) != len(sentences) or len(triples) != len(source.facts):
        return ()
    plan = []
    for template, facts in zip(templates, sentences, strict=True):
        if not set(facts) <= set(triples):
            return ()
        places = tuple(triples.index(fact) for fact in facts)
        ends = {end for place in places for end in source.facts[place][::2]}
        plan.append((next((entity for tag in template if (entity := tags.get(tag)) in ends and entity), ""), places))
    return tuple(plan)


def _source(entry: etree._Element, place: int) -> Source:
    triples = [_triple(element) for element in entry.iterfind("modifiedtripleset/mtriple")]
    if not triples:
        raise InputError("an <entry> has no <mtriple> in a <modifiedtripleset>", line=entry.sourceline)
    texts = ((lex.findtext("text") or lex.text or "").strip() for lex in entry.iterfind("lex"))
    source = source_from_triples(entry.get("eid") or str(place), triples, filter(None, texts), entry.sourceline)
    plans = (_gold_plan(source, triples, lex) for lex in entry.iterfind("lex[sortedtripleset]"))
    return replace(source, gold_plans=tuple(filter(None, plans)))


def read(file: Input) -> Items:
    for place, entry in enumerate(parse_xml(file).iter("entry"), 1):
        try:
            yield from divide(_source(entry, place), file)
        except InputError as error:
            yield error
