import io
import json

import networkx
import pytest
from conftest import INPUTS, facts_in, named

import nlgtui

FACTS = [("Alder Mill", "powered by", "River Wend"), ("Alder Mill", "supplies", "Café")]
TRIPLES = [list(fact) for fact in FACTS]
TURTLE = "@prefix : <http://e.org/> .\n@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
SAVED = {
    "lines.txt": "Alder_Mill | poweredBy | River_Wend\nAlder Mill|supplies|Café\nAlder_Mill | powered_by | River Wend\n",
    "table.md": "| Subject | Predicate | Object |\n|---|---|---|\n"
    + "".join(f"| {' | '.join(fact)} |\n" for fact in FACTS),
    "spo.csv": "Facts\n\nOBJECT;Subject;predicate\nRiver Wend;Alder Mill;powered by\n;;\nCafé;Alder Mill;supplies\n",
    "headless.tsv": "".join("\t".join(fact) + "\n" for fact in FACTS),
    "triples.json": json.dumps(TRIPLES),
    "graphs.jsonl": json.dumps({"triples": TRIPLES, "text": "A mill."}),
    "triples.jsonl": "\n".join(json.dumps(dict(zip(("head", "relation", "tail"), f, strict=True))) for f in FACTS),
    "webnlg.xml": "<benchmark><entry><modifiedtripleset>"
    + "".join(f"<mtriple>{' | '.join(fact)}</mtriple>" for fact in FACTS)
    + "</modifiedtripleset></entry></benchmark>",
    "a.ttl": TURTLE + ":Alder_Mill :poweredBy :River_Wend ; :supplies :Caf%C3%A9 .",
    "a.nt": "<http://e.org/Alder_Mill> <http://e.org/poweredBy> <http://e.org/River_Wend> .\n"
    '<http://e.org/Alder_Mill> <http://e.org/supplies> "Café" .\n',
    "a.rdf": '<!DOCTYPE r [<!ENTITY e "http://e.org/">]>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="&e;">'
    '<rdf:Description rdf:about="&e;Alder_Mill"><poweredBy rdf:resource="&e;River_Wend"/><supplies>Café</supplies>'
    "</rdf:Description></rdf:RDF>",
    "a.jsonld": json.dumps(
        {
            "@context": "https://schema.org",
            "name": "Alder Mill",
            "poweredBy": {"name": "River Wend"},
            "supplies": "Café",
        }
    ),
    "d3.json": json.dumps(
        {
            "nodes": [{"name": name} for name in ("Alder Mill", "River Wend", "Café")],
            "links": [{"source": 0, "target": n, "label": fact[1]} for n, fact in enumerate(FACTS, 1)],
        }
    ),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("keeps_name", [True, False])
def test_one_graph_in_every_format_and_encoding(save, name, encoding, keeps_name):
    assert facts_in(save(name if keeps_name else "piped", SAVED[name].replace("\n", "\r\n"), encoding)) == [FACTS]


@pytest.mark.parametrize(
    ("write", "undirect"), [(networkx.write_graphml, "edgedefault"), (networkx.write_gexf, "defaultedgetype")]
)
def test_undirected_edges_keep_their_direction_and_twins_stay_two(save, write, undirect):
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(
        [("a", {"label": "Paris", "founded": 1844}), ("b", {"label": "Paris"}), ("c", {"label": "Alone"})]
    )
    graph.add_edges_from([("b", "a", {"label": "inspired"}), ("b", "a", {"label": "dwarfs", "since": 1900})])
    write(graph, stream := io.BytesIO())
    path, notices = (
        save("g", stream.getvalue().decode().replace(f'{undirect}="directed"', f'{undirect}="undirected"')),
        [],
    )
    [source] = nlgtui.read(path, notify=notices.append)
    assert source.facts == (("b", "inspired", "a"), ("b", "dwarfs", "a"), ("a", "founded", "1844"))
    assert "“since” is not said" in notices[0] and "“Alone”" in notices[1]


@pytest.mark.parametrize(
    ("language", "name"), [("de-CH", "Leuchtturm Graukap"), ("fr", "Phare du Cap Gris"), ("ja", "Greycape Light")]
)
def test_labels_follow_the_language(language, name):
    assert facts_in(INPUTS / "rdf_labels_types.ttl", language=language)[0][0][0] == name


def test_rdf_values_types_and_ids():
    [source] = nlgtui.read(INPUTS / "rdf_labels_types.ttl")
    assert [fact[1:] for fact in named(source)] == [
        *[("is a", "lighthouse"), ("opening date", "June 14, 1887"), ("height", "41.5 metres")],
        *[("located on", "Heron Isle"), ("is a", "island")],
    ]
    assert source.entities["http://example.org/id/item0912"] == "Heron Isle"
    assert [fact[1:] for fact in facts_in(INPUTS / "rdf_wikidata_ids.nt")[0]] == [
        *[("instance of", "programming language"), ("developer", "Python Software Foundation")],
        *[("influenced by", "Haskell"), ("inception", "February 20, 1991")],
    ]


def test_blank_nodes_are_described(save):
    body = ':Shop :offer [ :price 5 ; :currency "EUR" ], [ :price 6 ] ; :rooms ("A" "B") ; :open false ; :keeper [ a :Person ] .'
    assert [fact[1:] for fact in facts_in(save("a.ttl", TURTLE + body))[0]] == [
        *[("first offer price", "5 EUR"), ("second offer price", "6"), ("rooms", "A"), ("rooms", "B")],
        *[("open", "no"), ("keeper", "an unnamed person")],
    ]
    circle = facts_in(save("b.ttl", TURTLE + "_:a :next _:b ; :size 1 . _:b :next _:a ; :size 2 ."))
    assert {value for *_, value in circle[0]} == {"1", "2", "the item"}


def test_a_remote_context_is_refused_by_name(save):
    with pytest.raises(nlgtui.InputError, match=r"remote @context http://localhost:1/c is not fetched"):
        facts_in(save("a.jsonld", '{"@context": ["https://schema.org/", "http://localhost:1/c"], "name": "X"}'))


def test_yes_is_a_value_where_a_name_is_due(save):
    [source] = nlgtui.read(save("a.txt", "Fragile | artist | Yes\nFragile | remastered | no\nOslo | country code | NO"))
    assert source.flags == {"no": False}


def test_names_that_would_collide_keep_their_suffixes(save):
    path = save("a.txt", "Mercury_(planet) | namesake | Mercury_(god)\nMercury_(planet) | orbits | Sun_(star)")
    assert facts_in(path) == [
        [("Mercury (planet)", "namesake", "Mercury (god)"), ("Mercury (planet)", "orbits", "Sun")]
    ]


@pytest.mark.parametrize(
    "line", ["N{0} | next | N{1}\n", "<http://e.org/N{0}> <http://e.org/next> <http://e.org/N{1}> .\n"]
)
def test_a_large_graph_is_taken_by_entity(save, line):
    path = save("chain", "".join(line.format(n, n + 1) for n in range(100)))
    assert facts_in(path) == [[(f"N{n}", "next", f"N{n + 1}")] for n in range(100)]
    assert facts_in(path, around="n5", hops=2) == [[("N5", "next", "N6"), ("N6", "next", "N7"), ("N4", "next", "N5")]]
    assert facts_in(path, around="N100") == [[("N99", "next", "N100")]]
    with pytest.raises(nlgtui.InputError, match="no entity is called “N500”"):
        facts_in(path, around="N500")


def test_enriched_webnlg_gives_references_and_gold_plans(save):
    entry = """<benchmark><entry eid="Id7"><modifiedtripleset><mtriple>A | p | B</mtriple></modifiedtripleset>
    <lex><sortedtripleset><sentence><striple>A | p | B</striple></sentence></sortedtripleset>
    <references><reference entity="B" tag="PATIENT-1"/><reference entity="A" tag="AGENT-1"/></references>
    <text>B is the p of A.</text><template>PATIENT-1 is the p of AGENT-1 .</template></lex><lex>A p B.</lex></entry></benchmark>"""
    [source] = nlgtui.read(save("a.xml", entry))
    assert (source.id, source.references, source.gold_plans) == (
        "Id7",
        ("B is the p of A.", "A p B."),
        ((("B", (0,)),),),
    )


def test_iris_in_plain_triples_and_bare_edge_lists(save):
    lines = "http://e.org/Old_Mill | rdf:type | dbo:Mill\nhttp://e.org/Old_Mill | http://e.org/homePage | http://mill.org/a\n"
    assert facts_in(save("a.txt", lines)) == [
        [("Old Mill", "is a", "Mill"), ("Old Mill", "home page", "http://mill.org/a")]
    ]
    assert facts_in(save("a.csv", "Source,Target\nA,B\nB,C\n")) == [[("A", "linked to", "B"), ("B", "linked to", "C")]]


def test_json_ld_numbers_stay_as_written(save):
    context = '["https://schema.org", {"@version": 1.1}]'
    page = f'{{"@context": {context}, "name": "Mug", "offers": {{"price": 12.50, "priceCurrency": "EUR"}}}}'
    assert facts_in(save("a.json", page)) == [[("Mug", "offer price", "12.50 EUR")]]
