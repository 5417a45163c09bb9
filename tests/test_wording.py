import re

import pytest

from nlgtui.core.folders import shipped
from nlgtui.readers.triples import source_from_triples
from nlgtui.wording.alignment import align
from nlgtui.wording.check import DOUBTFUL, check
from nlgtui.wording.filling import Narration
from nlgtui.wording.frames import Form, Frame, Link, Slot
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.literal import literal
from nlgtui.wording.polishing import polish
from nlgtui.wording.splitting import split

LEXICON = Lexicon.load(shipped("assets") / "graph")
FORMS = {"": Form.NAME, "c": Form.COMMON_NOUN, "it": Form.THING, "p": Form.PERSON}


def template(text):
    """From `<0> runs <1it>'s shop.`"""
    parts = re.split(r" <(\d)(\w*)>", f" {text}")
    slots = [Slot(int(number), FORMS[form]) for number, form in zip(parts[1::3], parts[2::3], strict=True)]
    return tuple(part for pair in zip(parts[::3], [*slots, ""], strict=True) for part in pair if part)


def kinds(links, text):
    return [finding.kind for finding in check(Frame(("A", "B", "C", "D"), tuple(links)), template(text), LEXICON)]


ORBITS = [Link(0, "orbits", 1), Link(1, "orbits", 2), Link(3, "orbits", 1)]
FLAGS = [Link(0, "foldable", None, True), Link(0, "oven safe", None, False)]


@pytest.mark.parametrize(
    ("links", "right", "wrong", "kind"),
    [
        ([Link(0, "cinematographer", 1)], "The cinematographer of <0> is <1>.", "<0> was directed by <1>.", "omission"),
        ([Link(0, "birth place", 1)], "<0> was born in <1>.", "<0> died in <1>.", "omission"),
        ([Link(0, "dome material", 1)], "<0>'s dome material is <1>.", "<0> is made of <1>.", "omission"),
        ([Link(0, "draft team", 1)], "<0>'s draft team is <1>.", "<0> is the draft team of the <1>.", "direction"),
        ([Link(1, "supplies", 0)], "<0> is supplied by <1>.", "<0> supplies <1>.", "direction"),
        ([Link(0, "flows into", 1)], "<0> flows into <1>.", "<1> flows into <0>.", "direction"),
        (
            ORBITS,
            "<0> orbits <1>, which orbits <2> and is orbited by <3>.",
            "<0> orbits <1>, which orbits <2> and orbits <3>.",
            "direction",
        ),
        (
            [Link(0, "draft team", 1), Link(0, "birth year", 2)],
            "<0> was drafted by the <1> team and was born in <2>.",
            "<0> was drafted by the team <1> who were born in <2>.",
            "attachment",
        ),
        (
            [Link(0, "owner", 1), Link(1, "founder", 2)],
            "<0> is owned by <1>, which was founded by <2>.",
            "<0> is owned by <1> and was founded by <2>.",
            "attachment",
        ),
        (
            [Link(0, "head", 1), Link(0, "acquired", 2)],
            "<0>'s head is <1>, and <0it> acquired <2>.",
            "<0>'s head is <1> and acquired <2>.",
            "attachment",
        ),
        ([Link(0, "renovation year", 1)], "<0> was renovated in <1>.", "<0> was renovationed in <1>.", "addition"),
        (
            [Link(0, "nearest pier", 1)],
            "<0>'s nearest pier is <1>.",
            "<0> is located at the nearest pier of <1>.",
            "addition",
        ),
        (
            [Link(0, "bought", 1), Link(1, "kiosk", 2)],
            "<0> bought <1>, whose kiosk is <2>.",
            "<0> bought <1>'s kiosk, <2>.",
            "attachment",
        ),
        (
            [Link(0, "zone aa", 1), Link(0, "zone a", 2)],
            "The zone aa of <0> is <1> and the zone a is <2>.",
            "The zone aa of <0> is <1> and <2>.",
            "omission",
        ),
        (
            ORBITS,
            "<0> orbits <1>, which orbits <2> and is orbited by <3>.",
            "<0> orbits <1>, which orbits <2> and <3>.",
            "direction",
        ),
        ([Link(1, "birth place", 0)], "<0> is the birthplace of <1>.", "<0> was born in <1>.", "omission"),
        ([Link(0, "birth place", 1)], "<0> was born in <1>.", "<0> is the birthplace of <1>.", "direction"),
        (
            [Link(0, "hunts", 1), Link(1, "preys on", 2), Link(1, "nests in", 3)],
            "<0> hunts <1>, which preys on <2> and nests in <3>.",
            "<0> hunts <1>, which preys on <2>, which nests in <3>.",
            "attachment",
        ),
        ([Link(0, "kit maker", 1)], "<0>'s kit maker is <1>.", "<0> is owned by the kit maker <1>.", "addition"),
        ([Link(1, "patron of", 0)], "<0>'s patron is <1>.", "<0> is <1>'s patron.", "direction"),
        ([Link(0, "rival", 1)], "The rival of <0> is <1>.", "The rival <0> is <1>.", "direction"),
        ([Link(0, "sold or leased to", 1)], "<0> was sold to <1>.", "<0> was given to <1>.", "omission"),
        (
            [Link(1, "former coach of", 0)],
            "<1> is the former coach of <0>.",
            "<0> was formerly the coach of <1>.",
            "direction",
        ),
        ([Link(1, "orbits", 0)], "<0> is orbited by <1>.", "<0> is the orbit of <1>.", "garbled"),
        (FLAGS[:1], "<0> is foldable.", "The <0> foldable.", "garbled"),
        ([Link(0, "weight", 1)], "<0> has a weight of <1>.", "<0>, has a dry and has a weight of <1>.", "garbled"),
        (
            [Link(0, "drug of choice", 1)],
            "The drug of choice of <0> is <1>.",
            "<0> is a drug of choice for <1>.",
            "direction",
        ),
        ([Link(0, "court", 1)], "The court of <0> is <1>.", "The court of <0> is located in <1>.", "direction"),
        (ORBITS[1:], "<1> orbits <2> and is orbited by <3>.", "<1> orbits <2> and <3> orbits.", "direction"),
        ([Link(0, "inception", 1)], "<0it>'s inception was on <1>.", "<0it>'s inception on <1>.", "garbled"),
        (FLAGS, "<0> is foldable and is not oven safe.", "<0> is not foldable and is oven safe.", "negation"),
        ([Link(0, "length", 1)], "<0> has a length of <1>.", "<0> has a length of <1> metres.", "addition"),
        ([Link(0, "country", 1)], "<0> is from <1>.", "<0> is a dish from <1>.", "addition"),
        ([Link(0, "owner", 1)], "<0> is owned by <1>.", "<0> is owned by by <1>.", "garbled"),
    ],
)
def test_the_check_tells_right_from_wrong(links, right, wrong, kind):
    assert kinds(links, right) == []
    assert kind in kinds(links, wrong)


def test_words_that_never_lead_up_to_a_relation_leave_doubt():
    frame = Frame(("A", "B"), (Link(0, "colour", 1),))
    [usual], [stray] = (
        LEXICON.odds(frame, template(f"<0> {verb} the colour <1>.")) for verb in ("comes in", "comes from")
    )
    assert stray <= DOUBTFUL < usual


@pytest.mark.parametrize(
    ("links", "written", "expected"),
    [
        (
            [Link(0, "make", 1), Link(0, "mass", 2)],
            "<0> is a <1>, has a mass of <2>.",
            "<0> is a <1> and has a mass of <2>.",
        ),
        ([Link(0, "stop", 1), Link(0, "stop", 2)], "<0> stops at <1>, <2>.", "<0> stops at <1> and <2>."),
        ([Link(0, "location", 1), Link(0, "location", 2)], "<0> is in <1>, <2>.", "<0> is in <1>, <2>."),
    ],
)
def test_a_series_gets_its_and(links, written, expected):
    assert polish(Frame(("A", "b", "c"), tuple(links)), template(written), LEXICON) == template(expected)


def narrate(triples, *sentences):
    source = source_from_triples("1", triples)
    narration = Narration(source, {"dessert", "apple"})
    for sentence in sentences:
        narration.add([template(sentence)], list(source.entities))
    return narration.finish()


@pytest.mark.parametrize(
    ("value", "sentence", "expected"),
    [
        ("Washington, D.C.", "<0> is in <1>.", "X is in Washington, D.C."),
        ("manual transmission", "<0> has a <1> transmission.", "X has a manual transmission."),
        ("Dessert", "<0> is a <1c>.", "X is a dessert."),
        ("Veldmark", "<0> is in <1c>.", "X is in Veldmark."),
        ("Apple", "<0> is made by <1>.", "X is made by Apple."),
        ("8 GB card", "<0> has a <1>.", "X has an 8 GB card."),
        ("US base", "<0> is an <1>.", "X is a US base."),
        ("The Hague", "<0> is in the <1>.", "X is in The Hague."),
        ("iPhone", "<1> is sold by <0>.", "iPhone is sold by X."),
    ],
)
def test_seams_are_mended(value, sentence, expected):
    realization = narrate([("X", "r", value)], sentence)
    assert realization.text == expected
    assert {realization.text[start:end].lower() for _, start, end in realization.mentions} == {"x", value.lower()}


@pytest.mark.parametrize(
    ("extra", "form", "expected"),
    [([], "p", "Marsh's"), ([], "it", "Marsh's"), ([("Andra Marsh", "gender", "female")], "p", "Her")],
)
def test_gender_comes_only_from_the_data(extra, form, expected):
    triples = [("Andra Marsh", "birthPlace", "Cluj"), *extra]
    assert (
        narrate(triples, "<0> sings.", f"<0{form}>'s home is <1>.").text
        == f"Andra Marsh sings. {expected} home is Cluj."
    )


@pytest.mark.parametrize(
    ("triples", "expected"),
    [
        ([("Ames, Iowa", "country", "US")], "Ames"),
        ([("Ames, Iowa", "isPartOf", "Ames County")], "Ames, Iowa"),
        ([("Hello, Dolly", "composer", "Herman")], "Hello, Dolly"),
    ],
)
def test_a_town_drops_its_state_only_where_that_is_clear(triples, expected):
    assert narrate(triples, "<0> is old.", "<0> is new.").text == f"{triples[0][0]} is old. {expected} is new."


def test_a_numbered_name_that_came_bare_stays_bare():
    assert narrate([("Apollo 8", "r", "X")], "<0> flew.", "The <0> landed.").text == "Apollo 8 flew. Apollo 8 landed."


def test_a_pronoun_stands_only_for_the_last_topic():
    text = narrate([("Mill", "river", "Wend")], "<0> is on <1>.", "<0it> is old.", "<1it> is long.").text
    assert text == "Mill is on Wend. It is old. Wend is long."


def test_a_split_keeps_every_link_with_its_own_ends():
    frame = Frame(("A", "B", "C", "D"), (*ORBITS, Link(0, "icy", None, False)))

    def by_name(frame):
        return [(frame.names[s], r, o is not None and frame.names[o], holds) for s, r, o, holds, _ in frame.links]

    parts = split(frame)
    assert len(parts) == 3
    assert [link for part in parts for link in by_name(part.frame)] == by_name(frame)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (Link(0, "located on", 1), "<0> is located on <1>."),
        (Link(0, "has part", 1), "<0> has the part <1>."),
        (Link(0, "position held", 1), "The position held by <0> is <1>."),
        (Link(0, "set in period", 1), "<0> is set in the period <1>."),
        (Link(0, "twin town of", 1), "<0> is the twin town of <1>."),
        (Link(0, "replaced", 1), "<0> replaced <1>."),
        (Link(0, "cover art by", 1), "<0> has cover art by <1>."),
        (Link(0, "is kept in room", 1), "<0> is kept in room <1>."),
        (Link(0, "made of", 1), "<0> is made of <1>."),
        (Link(0, "has lid", None, False), "<0> does not have lid."),
        (Link(0, "{subject} floats | {subject} sinks", None, False, True), "<0> sinks."),
    ],
)
def test_literal_forms(link, expected):
    assert literal(link) == template(expected)


def test_alignment_finds_sentences_and_leaves_out_inventions():
    source = source_from_triples(
        "1", [("Mill", "opened", "1791-03-09"), ("Mill", "height", "12.0"), ("Mill", "owner", "Trust")]
    )
    text = "Mill opened on 9 March 1791. It has a height of 12 metres. Since 2004 it is owned by Trust."
    (first, opening), (second, height) = align(source, text)
    assert (first.links, opening) == ((Link(0, "opened", 1),), template("<0> opened on <1>."))
    assert (second.topic, height) == (0, template("<0it> has a height of <1>."))
