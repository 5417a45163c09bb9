"""Training sentences with one relation swapped for another, so that relations never seen still get said.

A corpus has a few hundred relations, and a model trained on it alone learns them by heart. With rare
ones put into its long sentences, the only way to be right is to read them.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nlgtui.wording.frames import Frame, Pair, Slot


def _noun_use(relation: str) -> re.Pattern[str]:
    """The relation standing as a noun: "has a RELATION of", "whose RELATION is"."""
    return re.compile(rf"(\b(?:[Aa]n?|[Tt]he|whose)|'s) {re.escape(relation)}(?= (?:of|is|was|for)\b)")


def _noun_links(pair: Pair) -> Iterator[tuple[int, int]]:
    """(place, object slot) of each link that is said once, as a noun, and whose value ends a branch."""
    frame, template = pair
    prose = "|".join(part for part in template if isinstance(part, str))
    ends = [end for link in frame.links for end in (link.subject, link.object)]
    relations = [link.relation for link in frame.links]
    for place, link in enumerate(frame.links):
        once = relations.count(link.relation) == prose.count(link.relation) == ends.count(link.object) == 1
        if once and link.object is not None and _noun_use(link.relation).search(prose):
            yield place, link.object


def _is_measure(pair: Pair, place: int) -> bool:
    measure = re.compile(rf" {re.escape(pair[0].links[place].relation)} of$")
    return any(isinstance(part, str) and " has " in part and measure.search(part) for part in pair[1])


def swap_relations(pairs: Sequence[Pair], count: int, rng: random.Random) -> Iterator[Pair]:
    """Sentences of several facts, with a relation and its value taken from another sentence."""
    values: dict[bool, dict[str, list[str]]] = {True: defaultdict(list), False: defaultdict(list)}
    hosts = []
    for pair in pairs:
        if links := list(_noun_links(pair)):
            if len(pair[0].links) > 1:
                hosts.append((pair, links))
            for place, value in links:
                name = pair[0].names[value]
                values[name[0].isdigit()][pair[0].links[place].relation].append(name)
    # "Has a length of 5" carries over to other numbers, but "has a mayor of Smith" is not English.
    hosts = [
        (pair, kept)
        for pair, links in hosts
        if (kept := [(p, v) for p, v in links if pair[0].names[v][0].isdigit() or not _is_measure(pair, p)])
    ]
    relations = {numeric: list(found) for numeric, found in values.items()}
    for (frame, template), links in rng.sample(hosts, min(count, len(hosts))):
        for place, value in links:
            numeric = frame.names[value][0].isdigit()
            relation = rng.choice(relations[numeric])
            name = rng.choice(values[numeric][relation])
            frame, template = _swap((frame, template), place, value, relation, name)
        yield frame, template


def _swap(pair: Pair, place: int, value: int, relation: str, name: str) -> Pair:
    frame, template = pair

    def reword(match: re.Match[str]) -> str:
        article = match[1]
        if article.lower() in ("a", "an"):
            article = article[0] + "n" * (relation[0] in "aeio")
        return f"{article} {relation}"

    old = _noun_use(frame.links[place].relation)
    links = (*frame.links[:place], frame.links[place]._replace(relation=relation), *frame.links[place + 1 :])
    names = (*frame.names[:value], name, *frame.names[value + 1 :])
    parts = (old.sub(reword, p) if isinstance(p, str) else Slot(value) if p.number == value else p for p in template)
    return Frame(names, links, frame.topic), tuple(parts)
