import json
import random
import re

from conftest import call, failures

import nlgtui
from nlgtui.core.folders import samples
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.systems.records.alignment import learn_habits, with_slots, words_of
from nlgtui.systems.records.records import records_of

RECORDS, [SAMPLE] = Settings(system="records"), samples("records")


def forecast(rng):
    low, wind = rng.randint(-20, 90), rng.randint(3, 30)
    return (
        f"temperature time 6-21 min {low} mean {low + 4} max {low + 9} windDir time 6-21 mode {rng.choice(['N', 'SSW'])} "
        f"windSpeed time 6-21 min {wind} mean {wind + 2} max {wind + 5} skyCover time 6-21 mode-bucket-0-100-4 25-50"
    )


def test_every_number_comes_from_a_chosen_record(save):
    rng = random.Random(0)
    path = save("a.jsonl", "\n".join(json.dumps({"records": forecast(rng)}) for _ in range(25)))
    for pair in nlgtui.generate(path, 2, RECORDS):
        chosen = {pair.source.entities[pair.source.facts[fact].object] for fact in pair.plan.sentences[0]}
        numbers = re.findall(r"-?\d+\b", pair.text)
        assert numbers and set(numbers) <= chosen


def test_the_gold_choice_is_scored_but_never_read(save):
    item = {"records": forecast(random.Random(1))}
    selected = "type | skyCover [SEP] time | 6-21 [X_SEP] type | windDir [SEP] time | 6-21"
    path = save("b.jsonl", json.dumps(item | {"selected": selected, "text": "Sunny ."}))
    [plain], [told] = (nlgtui.generate(file, settings=RECORDS) for file in (save("a.jsonl", json.dumps(item)), path))
    assert plain.text == told.text and len(plain.plan.structure) == 4
    report = json.loads(call("evaluate", path, "--system", "records", "--format", "json").stdout)
    assert report["measures"]["choice F1"]["values"] == [200 * 2 / (2 + 4)]


def test_a_record_can_be_left_out_and_taken_in():
    system, source = Pipeline(RECORDS).system("records"), next(nlgtui.read(SAMPLE))
    [best] = system.space(source).at([1])
    gust = next(place for place, fact in enumerate(source.facts) if fact.subject.startswith("gust"))
    without = system.edits(source, best, gust)["split"]
    again = system.edits(source, without, gust)["merge"]
    assert ["33" in text.text for text in system.realize([(source, without), (source, again)])] == [False, True]


def test_training_drops_what_no_record_bears_out():
    records = records_of(next(nlgtui.read(SAMPLE)))
    words = words_of("Patchy fog after 9am . Otherwise , cloudy , with a high near 57 . Snow to 99 inches .")
    said = with_slots(words, records, learn_habits([(records, words)]), {"cloudy", "snow"})
    assert " ".join(said) == "Cloudy , with a high near <temperature max> ."


def test_a_field_without_a_value_has_its_line(save):
    path = save("a.jsonl", '{"records": "gust max 3"}\n{"records": "gust max"}')
    assert [line for line, _ in failures(path)] == [2]
