"""Rewrites Redwoods' simpler EDS graphs as rough AMR, which shows the generator more of what each role means.

    python training/eds_to_amr.py PREPARED/eds-train.jsonl COUNT > silver.amr

A graph with anything that these rules do not cover is left out.
"""

import random
import re
import sys
from collections.abc import Iterator

import nlgtui
from nlgtui.readers.amr import source_of
from nlgtui.systems.amr.training import SILVER_ID
from nlgtui.systems.eds.graph import Graph, graph_of

_UNSAID = re.compile(r"(?:udef|proper|pronoun|def_\w+|_the|_a|which|number)_q$|focus_d")
_PRONOUNS = {"1sg": "i", "1pl": "we", "2": "you", "3sgm": "he", "3sgf": "she", "3sgn": "it", "3pl": "they"}
_PREPOSITIONS = {
    **dict.fromkeys(("in", "at", "on"), "location"),
    **dict.fromkeys(("to", "into", "toward"), "direction"),
    **{"from": "source", "for": "purpose", "with": "accompanier", "about": "topic", "of": "poss", "during": "time"},
}
_MODALS = {
    "can": "possible-01",
    "may": "possible-01",
    "might": "possible-01",
    "should": "recommend-01",
    "must": "obligate-01",
}
_TIMES = ("always", "already", "again", "ever", "soon", "sometimes", "then", "now", "before", "after", "until", "since")


class Rewriter:
    """Raises `LookupError` at what it does not cover."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.done = graph, set()
        self.arguments = [{e.role: e.end for e in graph.edges if e.start == n} for n in range(len(graph.nodes))]
        self.done |= {n for n, node in enumerate(graph.nodes) if _UNSAID.match(node.predicate)}
        self.asked = {
            own["BV"] for own, node in zip(self.arguments, graph.nodes, strict=True) if node.predicate == "which_q"
        }

    def roles(self, node: int, names: dict[str, str], but: int | None = None) -> str:
        return "".join(
            f" :{names[role]} {self.node(end)}" for role, end in sorted(self.arguments[node].items()) if end != but
        )

    def modifiers(self, host: int) -> Iterator[str]:
        for number, node in enumerate(self.graph.nodes):
            own, kind = self.arguments[number], node.part_of_speech
            if number in self.done or not (
                host in (own.get("ARG1"), own.get("BV")) or (kind == "_v" and host in own.values())
            ):
                continue
            is_of_thing, word = "PERS" in self.graph.nodes[host].properties, node.lemma.replace(" ", "-")
            self.done.add(number)
            if node.predicate == "compound" and self.graph.nodes[host].constant:
                raise LookupError
            if node.predicate == "card":
                yield f":quant {int(float(node.constant))}"
            elif node.predicate in ("poss", "compound", "loc_nonsp"):
                role = {"poss": "poss", "compound": "mod"}.get(node.predicate) or (
                    "location" if self.graph.nodes[own["ARG2"]].predicate == "place_n" else "time"
                )
                yield f":{role} {self.node(own['ARG2'])}"
            elif kind == "_p" and word in _PREPOSITIONS:
                yield f":{'time' if 'temp' in node.predicate else _PREPOSITIONS[word]} {self.node(own['ARG2'])}"
            elif kind == "_p":
                yield f":{'time' if word in _TIMES else 'location'} (v{number} / {word} :op1 {self.node(own['ARG2'])})"
            elif kind == "_v" and is_of_thing:
                role = {"ARG1": "ARG0", "ARG2": "ARG1", "ARG3": "ARG2"}[
                    next(r for r, end in own.items() if end == host)
                ]
                yield f":{role}-of {self.event(number, host)}"
            elif (kind in ("_a", "_q", "_x") or node.predicate == "much-many_a") and len(own) == 1:
                role = (
                    "degree"
                    if kind == "_x"
                    else "time"
                    if word in _TIMES
                    else "mod"
                    if is_of_thing or len(word) < 6
                    else "manner"
                )
                yield f":{role if word else 'quant'} (v{number} / {word or 'many'} {' '.join(self.modifiers(number))})"
            else:
                raise LookupError

    def event(self, number: int, but: int | None = None) -> str:
        node = self.graph.nodes[number]
        particle = re.search(r"_v_(up|out|down|off|away|back)$", node.predicate)
        roles = self.roles(number, {"ARG1": "ARG0", "ARG2": "ARG1", "ARG3": "ARG2"}, but)
        concept = "-".join([*node.lemma.split(), *(particle.groups() if particle else ()), "01"])
        return f"(v{number} / {concept}{roles} {' '.join(self.modifiers(number))})"

    def node(self, number: int) -> str:
        node, own = self.graph.nodes[number], self.arguments[number]
        if number in self.done:
            return f"v{number}"
        self.done.add(number)
        word, roles = node.lemma.replace(" ", "-"), ""
        if node.predicate == "neg" or word in ("would", "going-to"):
            return (
                self.node(own["ARG1"])[:-1]
                + " :polarity -" * (not word)
                + " ".join(["", *self.modifiers(number)])
                + ")"
            )
        if node.predicate == "_be_v_id":
            return f"{self.node(own['ARG2'])[:-1]} :domain {self.node(own['ARG1'])} {' '.join(self.modifiers(number))})"
        if word in ("if", "when", "because"):
            role = {
                "if": ":condition {}",
                "when": ":time {}",
                "because": f":ARG1-of (v{number} / cause-01 :ARG0 {{}})",
            }[word]
            return f"{self.node(own['ARG1'])[:-1]} {role.format(self.node(own['ARG2']))})"
        if number in self.asked:
            word = {"thing": "amr-unknown", "person": "amr-unknown", "place_n": "amr-unknown", "time_n": "amr-unknown"}[
                node.predicate
            ]
        elif node.predicate in ("place_n", "time_n", "generic_entity"):
            [only] = self.modifiers(number)
            return only.partition(" ")[2].replace("(v", f"(w{number}v", 1)
        elif node.predicate == "pron":
            person = "".join(node.properties.get(name, "") for name in ("PERS", "NUM", "GEND"))
            word = "you" if person[0] == "2" else _PRONOUNS[person]
        elif node.predicate in ("named", "named_n"):
            word, roles = (
                "person" if "PT" not in node.properties and len(node.lemma) < 7 else "thing",
                f' :name (n{number} / name :op1 "{node.lemma}")',
            )
        elif node.predicate.endswith("_modal"):
            word, roles = _MODALS[word], self.roles(number, {"ARG1": "ARG2" if word == "must" else "ARG1"})
        elif node.part_of_speech == "_v" and word != "be":
            return self.event(number)
        elif word in ("and", "or", "but"):
            names = {"ARG1": "ARG1", "ARG2": "ARG2"} if word == "but" else {"ARG1": "op1", "ARG2": "op2"}
            word, roles = "contrast-01" if word == "but" else word, self.roles(number, names)
        else:
            roles = self.roles(
                number, {"_a": {"ARG1": "domain", "ARG2": "ARG2"}, "_n": {"ARG1": "poss"}}[node.part_of_speech]
            )
        return f"(v{number} / {word}{roles} {' '.join(self.modifiers(number))})"

    def whole(self) -> str:
        force = self.graph.nodes[0].properties.get("SF")
        mood = " :mode imperative" * (force == "comm") + " :polarity (q / amr-unknown)" * (
            force == "ques" and not self.asked
        )
        text = self.node(0)[:-1] + mood + ")"
        if len(self.done) < len(self.graph.nodes) or any(edge.role == "LINK" for edge in self.graph.edges):
            raise LookupError
        return text


def rewritten(path: str) -> Iterator[str]:
    for source in nlgtui.read(path):
        text = " ".join(source.references[0].split())
        try:
            if (
                3 < len(text.split()) < 19
                and re.fullmatch(r"[A-Z].*\w[.?!]", text)
                and not re.search(r" [,.]|Browne|Abrams", text)
            ):
                graph = source_of(Rewriter(graph_of(source.content)).whole()).content
                yield f"# ::id {SILVER_ID}\n# ::snt {text}\n{graph}\n"
        except (LookupError, ValueError, nlgtui.InputError):
            continue


if __name__ == "__main__":
    found = list(dict.fromkeys(rewritten(sys.argv[1])))
    print("\n".join(random.Random(0).sample(found, min(len(found), int(sys.argv[2])))))
