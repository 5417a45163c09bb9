"""How many corrupted sentences the check catches, and how many right ones it flags.

    python benchmarks/corruptions.py CORPORA [--split dev] [--model FOLDER]

The right sentences are people's, aligned with their facts and not filtered by the check. Each corruption changes
the wording of one fact and keeps the names, so only the words can give it away.
"""

import random
import re
from collections.abc import Iterator, Sequence
from statistics import mean

from corpora import arguments, rel2text, webnlg

from nlgtui.wording.check import check
from nlgtui.wording.english import content_stems
from nlgtui.wording.examples import aligned_pairs
from nlgtui.wording.frames import Frame, Pair, Slot
from nlgtui.wording.lexicon import Lexicon

EACH = 300
# Reversing one of these leaves it true.
SYMMETRIC = re.compile(r"spouse|associated|related|variation|affiliat|partner|sibling|border|alternative|similar")


def _swapped(pair: Pair, place: int, relation: str) -> Pair | None:
    """The sentence says one relation where the data holds another."""
    frame, template = pair
    if content_stems(relation) & content_stems(" ".join(link.relation for link in frame.links)):
        return None
    links = list(frame.links)
    links[place] = links[place]._replace(relation=relation)
    return frame._replace(links=tuple(links)), template


def _reversed(pair: Pair, place: int, _: str) -> Pair | None:
    frame, template = pair
    links = list(frame.links)
    subject, relation, value, *_rest = links[place]
    links[place] = links[place]._replace(subject=value, object=subject)
    return None if SYMMETRIC.search(relation) else (Frame(frame.names, tuple(links), frame.topic), template)


def _dropped(pair: Pair, place: int, _: str) -> Pair | None:
    """The value is named, but the words that said its relation are gone."""
    frame, template = pair
    link = frame.links[place]
    at = next(n for n, part in enumerate(template) if isinstance(part, Slot) and part.number == max(link[0], link[2]))
    before, after = template[at - 1 : at + 2 : 2]
    if not (isinstance(before, str) and content_stems(before) and after == "." and at > 3):
        return None
    is_listed = sum(other.relation == link.relation for other in frame.links) > 1
    return None if is_listed else (frame, (*template[: at - 1], " and", *template[at:]))


def _negated(pair: Pair, place: int, _: str) -> Pair | None:
    frame, template = pair
    for at, part in enumerate(template):
        if isinstance(part, str) and (verb := re.search(r" (?:is|was|are|were)\b", part)):
            return frame, (*template[:at], f"{part[: verb.end()]} not{part[verb.end() :]}", *template[at + 1 :])
    return None


CORRUPTIONS = {"swapped": _swapped, "reversed": _reversed, "dropped": _dropped, "negated": _negated}


def corrupted(pairs: Sequence[Pair], kind: str) -> Iterator[Pair]:
    rng = random.Random(0)
    relations = [link.relation for frame, _ in pairs for link in frame.links]
    for pair in rng.sample(pairs, len(pairs)):
        place = rng.randrange(len(pair[0].links))
        if pair[0].links[place].object is not None and (wrong := CORRUPTIONS[kind](pair, place, rng.choice(relations))):
            yield wrong


def report(label: str, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
    print(f"{label}: flags {mean(bool(check(*pair, lexicon)) for pair in pairs):.1%} of {len(pairs)} right sentences")
    caught = []
    for kind in CORRUPTIONS:
        if found := [bool(check(*pair, lexicon)) for pair in list(corrupted(pairs, kind))[:EACH]]:
            print(f"    {kind}: catches {mean(found):.1%} of {len(found)}")
            caught += found
    print(f"    all: catches {mean(caught):.1%} of {len(caught)}")


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    lexicon = Lexicon.load(given.model)
    report(f"WebNLG 2020 {given.split}", aligned_pairs(webnlg(given.corpora, given.split)), lexicon)
    report("Rel2Text dev", aligned_pairs(rel2text(given.corpora)), lexicon)
