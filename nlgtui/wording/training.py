"""Trains the realizer on sources with texts: forwards, and on a share of the sentences backwards too."""

import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch

from nlgtui.core.errors import InputError
from nlgtui.core.folders import CHECKPOINT
from nlgtui.core.source import Source
from nlgtui.core.system import Progress, Schedule, Settings
from nlgtui.neural import store
from nlgtui.neural.devices import pick_device
from nlgtui.neural.pretrained import pretrained
from nlgtui.neural.trainer import train
from nlgtui.wording.codec import MARKS, Codec, plain_texts
from nlgtui.wording.examples import aligned_pairs, training_pairs
from nlgtui.wording.frames import Frame
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.realizer import Realizer
from nlgtui.wording.self_training import self_labelled

_BACKWARD_SHARE = 0.12


def train_realizer(
    sources: Iterable[Source],
    unlabelled: Sequence[Frame],
    start: Path | None,
    out: Path,
    schedule: Schedule,
    settings: Settings,
    report: Callable[[Progress], None],
) -> None:
    """Goes on from the model in `start`, or else from the published base. Only the first can label frames."""
    device = pick_device(settings.device)
    aligned = aligned_pairs(sources)
    lexicon = Lexicon.learn(aligned, Lexicon.load(start) if start else Lexicon())
    pairs = training_pairs(aligned, lexicon, settings.seed)
    if start and unlabelled:
        realizer = Realizer(start, settings.device)
        realizer.lexicon.weights = lexicon.weights
        pairs += self_labelled(realizer, unlabelled, random.Random(settings.seed))
    if not pairs:
        raise InputError("nothing to train on: no text has a sentence that says its facts and names their entities")
    if start:
        model, vocabulary = store.load(start, device, torch.float32)
    else:
        model, vocabulary = pretrained((text for pair in pairs for text in plain_texts(*pair)), MARKS)
    codec = Codec(vocabulary)
    examples = [(codec.encode_frame(frame), codec.encode_template(template)) for frame, template in pairs]
    backward = random.Random(settings.seed).sample(pairs, int(len(pairs) * _BACKWARD_SHARE))
    examples += [codec.encode_backwards(*pair) for pair in backward]

    # Words that training never shows must stay where the base model put them, among those it does.
    model.embedding.requires_grad_(False)
    train(model.to(device), examples, schedule, settings.seed, out / CHECKPOINT, report)
    store.save(out, model, vocabulary)
    lexicon.save(out)
