"""Journeys through the real app, by keys, with the shipped model."""

import json
import shutil
import threading

import pytest
from conftest import APPENDIX, INPUTS
from journeys import SYSTEM, exploring
from rich.cells import cell_len

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.system import Settings
from nlgtui.render.colours import colour
from nlgtui.tui.app import Explorer


@pytest.fixture
def mill(save):
    return save("mill.txt", "Mill | owner | Trust\nMill | river | Wend\nWend | length | 40 km\n")


async def test_plans_stand_beside_their_texts_and_q_quits():
    async with exploring(APPENDIX) as user:
        assert "William Anders · 912 plans" in user.screen
        assert "graph-small · " in user.screen
        row = next(line for line in user.screen.splitlines() if "▶" in line)
        assert "William Anders >" in row and user.bench.current.text[:30] in row
        await user.press("j", "down", "k")
        assert user.bench.current.plan.rank == 2
        await user.press("G")
        assert user.bench.current.plan.rank == 912 and user.bench.current.text[:20] in user.screen
        await user.pilot.press("q")
    assert user.app.return_code == 0


async def test_an_entity_keeps_its_colour_and_lights_up_everywhere(mill):
    async with exploring(mill) as user:
        for ground in ("dark", "light"):
            assert {style.color.triplet.hex for style in user.styles("Trust")} == {colour(1, ground)}
            assert all(style.bold or style.underline for style in user.styles("Trust"))
            await user.press("t")
        await user.press("shift+tab", "j", "j")
        assert user.bench.entity == "Trust"
        assert len(user.styles("Trust")) > 3 and all(style.reverse for style in user.styles("Trust"))
        assert not any(style.reverse for style in user.styles("Wend"))
        await user.press("escape")
        y, line = next((y, line) for y, line in enumerate(user.screen.splitlines()) if "[Wend" in line and y > 6)
        await user.pilot.click(offset=(line.index("[Wend") + 2, y))
        assert user.bench.entity == "Wend" and user.bench.state.cursor > 0


def test_thirty_entities_have_thirty_colours():
    assert all(len({colour(n, ground) for n in range(30)}) == 30 for ground in ("dark", "light", "either"))


async def test_search_jump_views_and_filter():
    async with exploring(APPENDIX) as user:
        await user.press("/", *"buzz", "enter", ":")
        await user.answer("999999")
        assert "from 1 to 171,024" in user.screen
        await user.answer("100,000")
        assert user.bench.current.plan.rank == 100_000 and "▶  100,000" in user.screen
        await user.press("v", "j", "4")
        assert user.bench.current.plan.rank == 714 and "score against rank" in user.screen
        await user.press("v")
        sample = user.bench.listing.ranks
        await user.press("S")
        assert user.bench.listing.ranks != sample
        await user.press(
            "v", "v", "f", "enter", "down", "down", "enter", "tab", "2", "tab", *"1+2", "tab", *"2+3", "enter"
        )
        assert "plans fit the filter" in user.screen
        sentences = user.bench.current.plan.sentences
        assert user.plan.startswith("Glen Ridge") and len(sentences) == 2
        assert {0, 1} <= set(sentences[0]) and 2 in sentences[1]


async def test_opening_another_file_and_a_sample(mill):
    async with exploring(APPENDIX) as user:
        await user.press("o")
        await user.answer(str(mill))
        assert user.plan.startswith("Mill")
        await user.press("o", "tab", "down", "enter")
        assert "Ridgeway" in user.screen
        await user.press("]")
        assert "camping.csv 2/3" in user.screen


async def test_steering_and_undo_leave_the_file_alone(mill):
    saved = mill.read_bytes()
    async with exploring(mill) as user:
        first = user.bench.current
        await user.press("shift+tab", "j", "j", "j", "tab")
        plans = [user.plan]
        for key in "xmd<>":
            await user.press(key)
            assert user.plan != plans[-1], key
            plans.append(user.plan)
        assert "edited" in user.screen and user.bench.current.text
        assert user.bench.current.plan.score < first.plan.score
        await user.press(*"uuuuu")
        assert user.bench.current == first
        await user.press("r")
        assert user.plan.startswith("Wend")

        await user.press("u", "w")
        await user.answer("{subject} stands on the banks of the {object}")
        assert "stands on the banks of the Wend" in user.bench.current.text
        await user.press("c")
        await user.answer("Mill | river | Ouse")
        await user.press("a")
        await user.answer("Mill | listed")
        assert "expected `subject | relation | object`" in user.screen
        await user.answer("Mill | listed | no")
        assert "Ouse" in user.bench.current.text and "not listed" in user.bench.current.text
        await user.press("D")
        assert "Ouse" not in user.bench.current.text and "Source (edited)" in user.screen
        await user.press(*"uuuu")
        assert user.bench.current == first
    assert mill.read_bytes() == saved


async def test_looking_closer(save):
    entry = "<entry><modifiedtripleset><mtriple>Mill | owner | Trust</mtriple><mtriple>Mill | цвет | red</mtriple></modifiedtripleset><lex>A red mill.</lex></entry>"
    async with exploring(save("a.xml", f"<benchmark>{entry}</benchmark>")) as user:
        assert "A red mill." in user.screen and "⚠ literal" in user.screen and ".⚠" in user.screen
        await user.press("2")
        assert "sentence sizes" in user.screen
    async with exploring(APPENDIX) as user:
        await user.press("3")
        assert "fluency" in user.screen and "read back" not in user.screen
        await user.press("R")
        assert "read back" in user.screen
        await user.press("p", "j", "p", "j")
        assert "rank 1, score" in user.screen and "rank 2, score" in user.screen
        assert any(segment.style.reverse for strip in user.strips[-11:-2] for segment in strip)


async def test_stars_and_notes_return_and_export(mill, tmp_path):
    async with exploring(mill) as user:
        await user.press("j", "s", "y")
        liked = user.bench.current.text
        assert user.app.clipboard == liked
        await user.press("a")
        await user.answer("Mill | height | 9 m")
        await user.press("n")
        await user.answer("[b]taller")
        # Nothing waits for a clean exit: a second app sees them while the first still runs.
        assert len(Explorer(Settings(), [], nlgtui.ReadOptions()).bench.stars.starred(user.bench.original.key())) == 2

    async with exploring(mill) as user:
        assert "★" in user.screen
        await user.press("v", "v", "v", "j")
        assert "[b]taller" in user.screen and "9 m" in user.bench.current.text
        for name, keys in {"starred": (), "visible": ("down",), "top": ("down", "down")}.items():
            await user.press("e", "tab", "enter", *keys, "enter", "shift+tab")
            await user.answer(str(tmp_path / f"{name}.jsonl"))
        await user.press("e")
        await user.answer(str(tmp_path / "top.jsonl"))
        assert "exists" in user.screen

    starred, visible, top = (
        [json.loads(line) for line in (tmp_path / f"{name}.jsonl").read_text().splitlines()]
        for name in ("starred", "visible", "top")
    )
    assert (starred[0]["text"], starred[1]["note"]) == (liked, "[b]taller")
    assert [record["key"] for record in visible] == [record["key"] for record in starred]
    assert [record["rank"] for record in top] == list(range(1, 26))
    async with exploring(tmp_path / "starred.jsonl") as user:
        assert "starred and saved" in user.screen and user.bench.current.text == liked


async def test_help_palette_and_zoom_on_a_small_screen(mill):
    async with exploring(mill, size=(80, 24)) as user:
        assert all(word in user.screen for word in ("Source", "Plans", "Texts", "? Help", "q Quit"))
        await user.press("?")
        assert "A new sentence" in user.screen
        await user.press("escape", "z")
        assert "─ Source" not in user.screen
        await user.press("z", "ctrl+p", *"star the")
        await user.until(lambda: "Key: s" in user.screen)
        await user.press("enter")
        await user.until(lambda: "★" in user.screen)


async def test_markup_codes_and_wide_names_keep_the_columns_aligned(save):
    codes = save("codes.txt", "[b]Box[ | la\x1b[2Jbel | \x1b]0;x\x07 \u202eevil\n")
    async with exploring(INPUTS / "values_rich_markup.txt", INPUTS / "names_non_latin.txt", codes) as user:
        for shown in ("[bold]x[/]", "京都", "␛]0;x"):
            assert shown in user.screen and "\x1b" not in user.screen and "\u202e" not in user.screen
            rows = user.screen.splitlines()[2:4]
            assert len({cell_len(line[: line.rindex(" │", 0, -20)]) for line in rows}) == 1
            for key in "f/e":
                await user.press(key)
                assert "\x1b" not in user.screen
                await user.press("escape")
            await user.press("l", "w", "escape", "c", "escape", "]")


async def test_plans_come_before_the_model_and_a_held_key_leaves_no_queue(monkeypatch):
    loaded, batches, realize = threading.Event(), [], SYSTEM.realize
    monkeypatch.setattr(SYSTEM, "load", lambda: loaded.wait(60) and "cpu")

    def counting(jobs, checkpoint):
        checkpoint()
        batches.append([plan.rank for _, plan in jobs])
        return realize(jobs, checkpoint)

    monkeypatch.setattr(SYSTEM, "realize", counting)
    async with exploring(APPENDIX, wait=False) as user:
        await user.until(lambda: "William Anders >" in user.screen and "loading the model" in user.screen)
        await user.pilot.press(*["pagedown"] * 12)
        await user.until(lambda: user.bench.current)
        loaded.set()
        await user.settle()
        assert user.bench.current.text
        assert min(rank for batch in batches for rank in batch) > user.bench.current.plan.rank - 30 > 1


async def test_failures_become_notices(mill, save, tmp_path, monkeypatch):
    shutil.copytree(shipped("assets") / "graph", tmp_path / "model", ignore=shutil.ignore_patterns("weights*"))
    async with exploring(save("bad.txt", "[/oops"), mill, settings=Settings(model=tmp_path / "model")) as user:
        await user.press("j")
        assert sorted(notice.split(":")[0].split()[0] for notice in user.notices) == [
            str(tmp_path / "bad.txt"),
            "cannot",
        ]
        assert "no text" in user.screen and user.bench.current.plan.rank == 2

    async with exploring(tmp_path / "missing.txt") as user:
        await user.press("s", "j", "2")
        assert "Nothing is open" in user.screen
        with monkeypatch.context() as patch:
            patch.setattr(SYSTEM, "realize", lambda *_: 1 / 0)
            await user.press("o")
            await user.answer(str(mill))
        assert "ZeroDivisionError: division by zero" in user.notices
        await user.press("]")
        assert user.bench.current.text
