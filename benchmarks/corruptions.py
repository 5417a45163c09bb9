"""How many corrupted sentences the check catches, and how many right ones it flags.

    python benchmarks/corruptions.py CORPORA [--split dev] [--model FOLDER]

The sentences are people's, aligned with their facts and not filtered by the check. Many add or bend something, so
right_sentences.txt lists those of a dev sample that were model-labelled as right. A corruption parts one fact from
its wording; the check never looks at what kind of name stands in a slot, so only the words can give it away.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from corpora import arguments, rel2text, webnlg

from nlgtui.core.source import digest
from nlgtui.wording.check import UNCLEAR, check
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
    rejected = mean(bool(check(*pair, lexicon)) for pair in pairs)
    doubted = mean(not check(*pair, lexicon) and min(lexicon.odds(*pair)) < UNCLEAR for pair in pairs)
    print(f"{label}: of {len(pairs)} sentences, rejects {rejected:.1%} and passes {doubted:.1%} with a doubt")
    caught = []
    for kind in CORRUPTIONS:
        if found := [bool(check(*pair, lexicon)) for pair in list(corrupted(pairs, kind))[:EACH]]:
            print(f"    {kind}: catches {mean(found):.1%} of {len(found)}")
            caught += found
    print(f"    all: catches {mean(caught):.1%} of {len(caught)}")


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    lexicon = Lexicon.load(given.model)
    lines = Path(__file__).with_name("right_sentences.txt").read_text(encoding="utf-8").splitlines()
    dev = {digest(pair)[:8]: pair for pair in aligned_pairs(webnlg(given.corpora, "dev"))}
    right = [dev[key] for line in lines if not line.startswith("#") for key in line.split() if key in dev]
    report("WebNLG 2020 dev, labelled right", right, lexicon)
    report(f"WebNLG 2020 {given.split}", aligned_pairs(webnlg(given.corpora, given.split)), lexicon)
    report("Rel2Text dev", aligned_pairs(rel2text(given.corpora)), lexicon)
