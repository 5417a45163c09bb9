import random

import pytest
import torch
import transformers

from nlgtui.core.errors import Cancelled, ModelError
from nlgtui.core.system import Schedule, carry_on
from nlgtui.neural import batches, int8, search, store, trainer
from nlgtui.neural.packing import pack, unpack
from nlgtui.neural.pretrained import renamed_weights
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.search import Rules
from nlgtui.neural.t5 import END, T5, T5Config, pad
from nlgtui.neural.vocabulary import Vocabulary

CPU = torch.device("cpu")
CONFIG = T5Config(vocabulary=20, width=64, hidden=128, heads=4, encoder_layers=2, decoder_layers=2)
SOURCES = [[5, 6, 7, 8, END], [9, END], [10, 11, 12, 13, 14, 15, 16, END], [7, 19, END]]


def published():
    torch.manual_seed(0)
    shape = {"vocab_size": 20, "d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 2, "num_heads": 4}
    return transformers.T5ForConditionalGeneration(transformers.T5Config(**shape, decoder_start_token_id=0)).eval()


def tiny():
    return T5.from_weights(CONFIG, renamed_weights(published().state_dict(), CONFIG))


def rules(count, most=(0, 0), longest=40):
    return Rules([3, 4], [most] * count, [], range(5, 20), [[]] * count, [longest] * count)


@pytest.fixture(scope="module")
def copier(tmp_path_factory):
    model, rng = tiny(), random.Random(0)
    rows = [[*sorted(rng.sample(range(5, 20), rng.randint(1, 7))), END] for _ in range(2500)]
    schedule = Schedule(epochs=5, rate=4e-3, batch_tokens=300)
    trainer.train(model, [(row, row) for row in rows], schedule, 0, tmp_path_factory.mktemp("run") / "checkpoint")
    return model


def test_logits_equal_transformers():
    torch.manual_seed(1)
    sources, targets = pad([[5, 6, END], torch.randint(2, 20, (150,)).tolist()], CPU), torch.randint(2, 20, (2, 140))
    expected = published()(input_ids=sources, attention_mask=sources != 0, labels=targets).logits
    torch.testing.assert_close(tiny()(sources, targets), expected, atol=1e-4, rtol=1e-4)


def test_the_trainer_learns_to_copy(copier):
    found = batches.write(copier, SOURCES, rules(4), 1, carry_on)
    assert [[*hypotheses[0].tokens, END] for hypotheses in found] == SOURCES


@pytest.mark.parametrize("width", [1, 3])
def test_cached_batched_search_scores_as_the_plain_model_does(copier, width):
    together = batches.write(copier, SOURCES, rules(4, most=(1, 2)), width, carry_on)
    for source, hypotheses in zip(SOURCES, together, strict=True):
        [alone] = batches.write(copier, [source], rules(1, most=(1, 2)), width, carry_on)
        assert [tokens for tokens, _ in alone] == [tokens for tokens, _ in hypotheses]
        for tokens, score in hypotheses:
            assert (tokens.count(3), 2 in tokens) == (1, False)
            assert 1 <= tokens.count(4) <= 2
            [total] = batches.log_likelihoods(copier, [(source, [*tokens, END])], carry_on)
            assert score == pytest.approx(total / (len(tokens) + 1), abs=1e-3)


def test_rules_make_an_unwilling_model_say_what_is_due(copier):
    only_slots = Rules([3, 4], [(1, 1)], [], [], [[]], [40])
    [hypotheses] = batches.write(copier, [[5, END]], only_slots, 3, carry_on)
    assert {tokens for tokens, _ in hypotheses} == {(3, 4), (4, 3)}
    assert batches.write(copier, [[5, END]], only_slots._replace(longest=[1]), 3, carry_on) == [[]]


@pytest.mark.parametrize("width", [1, 3])
def test_looking_seldom_as_on_a_gpu_changes_nothing(copier, monkeypatch, width):
    def texts():
        limits = rules(4)._replace(longest=[3, 4, 9, 10])
        return [[found.tokens for found in row] for row in batches.write(copier, SOURCES, limits, width, carry_on)]

    expected = texts()
    monkeypatch.setitem(search.STEPS_BETWEEN_LOOKS, "cpu", 4)
    assert texts() == expected != [[]] * 4


def test_batches_on_several_threads_halve_when_memory_runs_out(copier, monkeypatch):
    sizes, encode, threads = [], copier.encode, torch.get_num_threads()

    def cramped(sources):
        sizes.append(len(sources))
        if len(sources) > 2:
            raise torch.OutOfMemoryError
        return encode(sources)

    monkeypatch.setattr(copier, "encode", cramped)
    monkeypatch.setitem(batches._BATCH_TOKENS, "cpu", 30)
    found = batches.write(copier, SOURCES * 5, rules(20), 1, carry_on)
    assert [[*row[0].tokens, END] for row in found] == SOURCES * 5
    assert max(sizes) > 2 and torch.get_num_threads() == threads


def test_a_sources_own_tokens_are_barred_to_the_rest_of_its_batch(copier):
    narrow = rules(2)._replace(common=range(6, 20), own=[[5], []])
    (first,), (second,) = batches.write(copier, [SOURCES[0]] * 2, narrow, 1, carry_on)
    assert 5 in first.tokens and 5 not in second.tokens


def test_search_stops_at_the_step_where_it_is_cancelled(copier):
    steps = []

    def checkpoint():
        steps.append(1)
        if len(steps) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        batches.write(copier, SOURCES, rules(4), 1, checkpoint)
    assert len(steps) == 3


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    examples, schedule = [(row, row) for row in SOURCES * 6], Schedule(2, rate=8e-4, batch_tokens=20)
    unbroken, resumed, steps = tiny(), tiny(), []
    trainer.train(unbroken, examples, schedule, 0, tmp_path / "a")

    def interrupt(progress):
        if progress.step == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trainer.train(tiny(), examples, schedule, 0, tmp_path / "b", interrupt)
    trainer.train(resumed, examples, schedule, 0, tmp_path / "b", lambda progress: steps.append(progress.step))
    assert steps[0] == 4
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())
    with pytest.raises(ModelError, match="other data"):
        trainer.train(tiny(), examples[1:], schedule, 0, tmp_path / "b")


def test_packing_takes_five_and_a_quarter_bits_and_loses_little():
    weight = torch.randn(32, 256, generator=torch.Generator().manual_seed(0))
    packed = pack({"w": weight})
    assert sum(part.nbytes for part in packed.values()) * 8 == 5.25 * weight.numel()
    assert (unpack(packed, "w") - weight).norm() / weight.norm() < 0.05


@pytest.mark.skipif(not int8.is_fast_here(), reason="this processor runs float32")
def test_int8_is_close_to_floats_and_each_row_stands_alone():
    torch.manual_seed(0)
    weight, x = torch.randn(48, 128), torch.randn(5, 1, 128) * torch.tensor([1e-3, 1, 1, 1e3, 0])[:, None, None]
    layer = int8.Int8Linear(weight)
    assert ((layer(x) - x @ weight.T).norm(dim=-1) <= 0.03 * (x @ weight.T).norm(dim=-1)).all()
    assert torch.equal(layer(x)[1], layer(x[1]))
    extreme = int8.Int8Linear(torch.ones(16, 128), non_negative_input=True)(torch.ones(1, 128))
    torch.testing.assert_close(extreme, torch.full((1, 16), 128.0))


@pytest.mark.parametrize("number_format", [torch.float32, torch.bfloat16, *[torch.int8] * int8.is_fast_here()])
def test_a_stored_model_still_copies_in_each_number_format(copier, tmp_path, number_format):
    store.save(tmp_path, copier, Vocabulary(["a", "b"], [(chr(97 + n), -1.0) for n in range(15)]))
    model, vocabulary = store.load(tmp_path, CPU, number_format)
    assert len(vocabulary) == 20
    assert [[*found[0].tokens, END] for found in batches.write(model, SOURCES, rules(4), 2, carry_on)] == SOURCES
    (tmp_path / "weights-1.safetensors").write_bytes(b"\x80\x04not weights")
    with pytest.raises(ModelError, match="cannot load"):
        store.load(tmp_path, CPU, number_format)


def small(**config):
    torch.manual_seed(0)
    return Recurrent(vocabulary=20, width=16, **config).eval()


@pytest.mark.parametrize("ordered", [True, False])
def test_the_lstm_steps_as_it_trains_whatever_its_batch(ordered):
    model = small(ordered=ordered)
    free = Rules.uncounted([0, *range(2, 20)], [40] * 4)._replace(
        guards=[lambda w: [0, END] if len(w) < 5 else [0, *range(2, 20)]] * 4
    )
    for source, [(tokens, score)] in zip(SOURCES, batches.write(model, SOURCES, free, 1, carry_on), strict=True):
        [total] = batches.log_likelihoods(model, [(source, [*tokens, END])], carry_on)
        assert score == pytest.approx(total / (len(tokens) + 1), abs=1e-4)


def test_draws_follow_their_seed_not_their_batch_and_obey_the_guards():
    def drawn(seeds):
        free = Rules.uncounted(range(2, 20), [40] * len(seeds))._replace(
            guards=[lambda written: [*written, END] if len(written) < 8 else range(2, 20)] * len(seeds),
            draws=[search.Draw(seed, 1.0) for seed in seeds],
        )
        return [found[0].tokens for found in batches.write(small(), SOURCES[:1] * len(seeds), free, 1, carry_on)]

    texts = drawn([1, 2, 3])
    assert len(set(texts)) == 3 and drawn([3]) == texts[2:] and all(len(set(text)) == 8 for text in texts)
