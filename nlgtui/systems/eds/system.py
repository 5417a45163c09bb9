"""The `eds` system: a DAG transducer's run gives a program, the program gives lemmas, and a tagger words."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Audit, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.core.views import Branch, Marked
from nlgtui.readers.eds import parse
from nlgtui.readers.eds_rules import State, parse_rules
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.systems.eds import display
from nlgtui.systems.eds.automaton import Lemmas, Step, Steps, evaluate, matches, runs
from nlgtui.systems.eds.graph import graph_of
from nlgtui.systems.eds.proposing import LearntProposer
from nlgtui.systems.eds.surface import lost, sentence
from nlgtui.systems.eds.templates import KINDS, template_of
from nlgtui.wording.english import words

if TYPE_CHECKING:
    from nlgtui.systems.eds.model import EdsModel

_BEAM, _OWN_RULES_BEAM, _BATCH = 8, 128, 64


def lemmas_of(plan: Plan) -> Lemmas:
    return evaluate(cast(Steps, plan.structure)) or []


class EdsSystem(LearntSystem["EdsModel"]):
    name, reads, epochs, batch_tokens = "eds", "EDS or MRS graphs", 14, 700
    rate = 3e-3
    kinds: Sequence[str] = KINDS
    orders = 3
    """How many templates are tried for each choice of states at a node."""

    def load_model(self, folder: Path) -> "EdsModel":
        from nlgtui.systems.eds.model import EdsModel

        return EdsModel(folder, self.device)

    def _proposer(self, source: Source) -> LearntProposer:
        graph, model = graph_of(source.content), self.model(source)
        return LearntProposer(graph, model.judge(graph), model.book, self.orders, self.kinds)

    def ranked(self, source: Source, draw: int) -> Listed:
        graph, own = graph_of(source.content), parse(source.content)[1]
        if own:
            rules = parse_rules(own)
            found = runs(graph, lambda node, _: matches(graph, rules, node), _OWN_RULES_BEAM)
            ruleless = (node.predicate for n, node in enumerate(graph.nodes) if not any(matches(graph, rules, n)))
            cause = next((f"none fits the node {predicate}" for predicate in ruleless), "their states do not agree")
        else:
            found, cause = runs(graph, self._proposer(source), _BEAM), "none of the learnt ones fits"
        if not found:
            raise InputError(f"the rules accept no run of this graph: {cause}")
        if own and not any(evaluate(steps) for _, steps in found):
            raise InputError("the rules give this graph no word")
        # Runs that differ only in their states give the same lemmas.
        firsts = {tuple(evaluate(steps) or ()): steps for _, steps in reversed(found)}
        return Listed([self._plan(source, steps) for _, steps in found if steps in firsts.values()])

    def _plan(self, source: Source, steps: Steps) -> Plan:
        graph, terms = graph_of(source.content), Counter[str]()
        if own := parse(source.content)[1]:
            weights = (
                {s: w for w, s in sorted(matches(graph, parse_rules(own), n), key=lambda m: m[0])}
                for n in range(len(steps))
            )
            total = sum(found[step] for found, step in zip(weights, steps, strict=True))
            return Plan(steps, ((),), total, {"rules": total})
        proposer = self._proposer(source)
        for node, step in enumerate(steps):
            terms.update(proposer.terms(node, template_of(graph, node, step)))
        return Plan(steps, ((),), terms.total(), dict(terms))

    def plan_of(self, source: Source, structure: Any) -> Plan:
        steps = tuple(Step(tuple((edge, State(*state)) for edge, state in states), said) for states, said in structure)
        if len(steps) != len(source.entities) or evaluate(steps) is None:
            raise ValueError("no run of this graph")
        return self._plan(source, steps)

    def notation(self, source: Source, plan: Plan) -> Marked:
        return display.notation(graph_of(source.content), lemmas_of(plan))

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        graph, steps = graph_of(source.content), cast(Steps, plan.structure) if plan else None
        if steps is None or parse(source.content)[1]:
            return display.outline(graph, steps, ["your rule"] * len(graph.nodes))
        proposer = self._proposer(source)
        return display.outline(graph, steps, [proposer.kind(n, template_of(graph, n, s)) for n, s in enumerate(steps)])

    def say(self, model: "EdsModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        texts = []
        for start in range(0, len(jobs), _BATCH):
            checkpoint()
            batch = [(graph_of(source.content), lemmas_of(plan)) for source, plan in jobs[start : start + _BATCH]]
            tags = model.tag(
                [(graph, [lemma for lemma in lemmas if isinstance(lemma, int)]) for graph, lemmas in batch]
            )
            texts += [sentence(*job, own, model.irregular) for job, own in zip(batch, tags, strict=True)]
        return texts

    def audit(self, source: Source, text: str) -> Audit:
        """Of the names, nouns, verbs and adjectives, and of negation."""
        graph, said, model = graph_of(source.content), set(words(text)), self.model(source)
        due = [
            n
            for n in graph.nodes
            if n.predicate == "named" or (n.part_of_speech in ("_n", "_v", "_a") and not n.is_prefix)
        ]
        named = sum(any(said.issuperset(words(form)) for form in model.spellings(node)) for node in due)
        return Audit(len(due), named, len(due) - named + ("negation" in lost(graph, text, True)), 0, 0)

    def with_text(self, source: Source, text: Realization) -> Source:
        """Its mentions serve as the spans."""
        spans = {entity: [start, end] for entity, start, end in text.mentions}
        return replace(source, references=(text.text,), annotation=json.dumps([spans, ""]) if spans else "")

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.eds.training import learn

        exported = (self.with_text(s, pick.realization) for s in sources for pick in s.picks if pick.realization)
        learn([*sources, *exported], run)
        return {}
