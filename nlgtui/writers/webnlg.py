"""WebNLG's XML, with each plan as the enriched corpus gives one."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from lxml import etree

from nlgtui.core.pair import Record
from nlgtui.core.words import printable
from nlgtui.readers.names import full_name, short_name
from nlgtui.writers.fields import source_of


def _triples(record: Record) -> list[str]:
    """The format has names only, so an id that is no spelling of its name gives way to the name."""

    def spelt(entity: str) -> str:
        name = record["entities"][entity]
        if name in (full_name(entity), short_name(entity)) and " | " not in entity:
            return entity
        return str(name) if full_name(name) == name and " | " not in name else f'"{name}"'

    return [printable(f"{spelt(s)} | {relation} | {spelt(o)}") for s, relation, o in record["facts"]]


def _entry(records: list[Record]) -> etree._Element:
    triples = _triples(records[0])
    entry = etree.Element("entry", eid=printable(records[0]["id"]), size=str(len(triples)))
    facts = etree.SubElement(entry, "modifiedtripleset")
    for triple in triples:
        etree.SubElement(facts, "mtriple").text = triple
    if content := records[0].get("content"):
        etree.SubElement(entry, "content").text = "\n".join(map(printable, content.split("\n")))
    for number, record in enumerate(records, 1):
        lex = etree.SubElement(entry, "lex", lid=f"Id{number}", comment=printable(record["model"]), key=record["key"])
        plan = etree.SubElement(lex, "sortedtripleset")
        for place, said in enumerate(record["sentences"], 1):
            sentence = etree.SubElement(plan, "sentence", ID=str(place))
            for fact in said:
                etree.SubElement(sentence, "striple").text = triples[fact]
        etree.SubElement(lex, "text").text = printable(record["text"])
    return entry


def write(records: Iterable[Record], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="utf-8"?>\n<benchmark>\n<entries>\n')
        for _, group in groupby(records, source_of):
            file.write(etree.tostring(_entry(list(group)), encoding="utf-8", pretty_print=True))
        file.write(b"</entries>\n</benchmark>\n")
