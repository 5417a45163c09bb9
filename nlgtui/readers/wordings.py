"""The user's own wordings of relations and names of entities, from a TOML file."""

import re
import tomllib
from dataclasses import replace

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.readers.inputs import Input, excerpt
from nlgtui.readers.neighbourhoods import loosely
from nlgtui.readers.quantities import split_unit

BESIDE_INPUT = "wordings.toml"


def check_wording(wording: str) -> str:
    """Words, or a sentence with `{subject}` and `{object}`. For a yes/no fact: `yes sentence | no sentence`."""
    for sentence in wording.split("|"):
        placeholders = set(re.findall(r"\{[^{}]*\}", sentence))
        if not sentence.strip() or (placeholders and not {"{subject}"} <= placeholders <= {"{subject}", "{object}"}):
            raise InputError(f"{excerpt(wording)} must be plain words, or a sentence with {{subject}} and {{object}}")
    return " ".join(wording.split())


def reworded(source: Source, relation: str, wording: str) -> Source:
    needs_object = any(fact.relation == relation and fact.object not in source.flags for fact in source.facts)
    if needs_object and "{subject}" in wording and "{object}" not in wording.partition("|")[0]:
        raise InputError(
            f"the wording of {excerpt(relation)} has no {{object}}, so its value would be lost", line=source.line
        )
    return replace(source, wordings={**source.wordings, relation: check_wording(wording)})


def _relation_key(relation: str) -> str:
    return relation_words(split_unit(relation).relation).lower()


class Wordings:
    def __init__(self, file: Input) -> None:
        try:
            tables = tomllib.loads(file.text)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r" \(at line (\d+).*", str(error))
            raise InputError(
                f"malformed TOML: {str(error).split(' (at ')[0]}", line=int(line[1]) if line else None
            ) from error
        for name, table in tables.items():
            if name not in ("relations", "entities") or not isinstance(table, dict):
                raise InputError(f"expected the tables [relations] and [entities], found {excerpt(name)}")
            for key, value in table.items():
                if not isinstance(value, str) or not value.strip():
                    raise InputError(f"{excerpt(key)} needs a text in quotes; a key with a full stop needs quotes too")
        self._relations = {_relation_key(key): check_wording(v) for key, v in tables.get("relations", {}).items()}
        self._entities = {loosely(key): name.strip() for key, name in tables.get("entities", {}).items()}

    def apply(self, source: Source) -> Source:
        for relation in dict.fromkeys(fact.relation for fact in source.facts):
            if wording := self._relations.get(_relation_key(relation)):
                source = reworded(source, relation, wording)
        own = self._entities
        names = {
            entity: own.get(loosely(entity), own.get(loosely(name), name)) for entity, name in source.entities.items()
        }
        return replace(source, entities=names)
