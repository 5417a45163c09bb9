"""A loaded EDS model: judges a graph's choices, and tags its lemmas."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
from torch.nn import functional

from nlgtui.neural import store
from nlgtui.neural.words import Words
from nlgtui.systems.eds.english import INFLECTIONS, inflected
from nlgtui.systems.eds.features import encode, lemma_rows
from nlgtui.systems.eds.graph import Graph, Node
from nlgtui.systems.eds.induction import LITERAL, Tag
from nlgtui.systems.eds.network import PART_KINDS, EdsNetwork
from nlgtui.systems.eds.proposing import Judgement
from nlgtui.systems.eds.templates import LABELS, ONLY_LEMMA, Part, Rulebook

_INFLECTED = {"_n": ("base", "s"), "_v": INFLECTIONS[:5], "_a": ("base", "er", "est"), "named": ("base", "s")}


class EdsModel:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.network, tables = store.load_small(folder, EdsNetwork, device)
        self.book, self.irregular = Rulebook(tables["rules"]), tables["irregular"]
        self._words, self._speakers = Words(tables["words"]), set(tables["speakers"])
        self._classes, self._literals = tables["classes"], tables["literals"]
        self._forms = {form: number for number, form in enumerate(self._classes[2])}
        self.judge = lru_cache(maxsize=64)(self._judge)

    def speaks(self, node: Node) -> bool:
        return bool(node.lemma) or node.lexeme in self._speakers

    @torch.inference_mode()
    def _judge(self, graph: Graph) -> Judgement:
        network, count = self.network, len(graph.nodes)
        nodes, parents, _ = network.read([encode(graph, self._words)])
        states = network.state_logits(nodes, parents).log_softmax(-1).view(count, 2, -1)
        everything = torch.cartesian_prod(torch.arange(count), torch.arange(PART_KINDS)).to(network.device)
        early, late = network.part_keys(nodes, parents, everything)
        odds = early @ late.T
        table = functional.logsigmoid(odds - odds.T).cpu().numpy()
        before = []
        for node, children in enumerate(graph.children):
            parts = [Part(child, kind) for child in children for kind in range(ONLY_LEMMA)]
            parts += [Part(node, kind) for kind in range(ONLY_LEMMA, PART_KINDS)]
            places = [part.node * PART_KINDS + part.kind for part in parts]
            rows = zip(parts, table[places][:, places].tolist(), strict=True)
            before.append({part: dict(zip(parts, row, strict=True)) for part, row in rows})
        labels = [[LABELS[label] for label in row] for row in states.argmax(-1).tolist()]
        speaks = list(map(self.speaks, graph.nodes))
        speaks[0] |= not any(speaks)
        return Judgement(speaks, labels, states.logsumexp(-1).tolist(), before)

    def _allowed(self, node: Node) -> list[int]:
        """A node is said by its own lemma, or as it has been before. So no word is made up for it."""
        inflections = _INFLECTED.get(node.part_of_speech, ("base",)) if node.lemma else ()
        return [self._forms[form] for form in (*inflections, *self._literals.get(node.lexeme, ()))] or [
            self._forms[LITERAL]
        ]

    def spellings(self, node: Node) -> list[str]:
        forms = (self._classes[2][form] for form in self._allowed(node))
        return [form[1:] if form[0] == LITERAL else inflected(node.lemma, form, self.irregular) for form in forms]

    @torch.inference_mode()
    def tag(self, jobs: Sequence[tuple[Graph, Sequence[int]]]) -> list[list[Tag]]:
        """For each graph and order of its lemmas."""
        network = self.network
        nodes, _, starts = network.read([encode(graph, self._words) for graph, _ in jobs])
        logits = network.tag_logits(nodes, [lemma_rows(*job) for job in jobs], starts).cpu()
        signs, words, forms, cases = logits.split(list(network.config.classes), -1)
        rows = zip(
            signs.argmax(-1).tolist(), words.argmax(-1).tolist(), forms.numpy(), cases.argmax(-1).tolist(), strict=True
        )
        found = []
        for graph, order in jobs:
            tags = []
            for allowed in (*(self._allowed(graph.nodes[node]) for node in order), [self._forms[LITERAL]]):
                sign, word, scores, case = next(rows)
                picks = sign, word, max(allowed, key=scores.__getitem__), case
                tags.append(Tag(*(names[pick] for names, pick in zip(self._classes, picks, strict=True))))
            found.append(tags)
        return found
