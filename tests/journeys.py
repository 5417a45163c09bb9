"""Drives the real app by keys."""

import asyncio
from contextlib import asynccontextmanager

import nlgtui
from nlgtui.core.system import Settings
from nlgtui.core.views import unmarked
from nlgtui.systems.graph.system import GraphSystem
from nlgtui.tui.app import Explorer

SYSTEM = GraphSystem(Settings())


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.bench = pilot, pilot.app, pilot.app.bench

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def settle(self):
        for _ in range(3):
            await self.until(lambda: not self.bench.activity)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def answer(self, text):
        """Replaces a dialog's text, and accepts."""
        await self.pilot.press("end", "ctrl+u")
        self.app.focused.insert_text_at_cursor(text)
        await self.press("enter")

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def plan(self):
        return unmarked(self.bench.current.notation)

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]

    def styles(self, text):
        return [segment.style for strip in self.strips for segment in strip if segment.text == text]


@asynccontextmanager
async def exploring(*files, size=(160, 44), settings=None, wait=True, options=None):
    app = Explorer(settings or Settings(), list(map(str, files)), options or nlgtui.ReadOptions())
    if not settings:
        app.bench.pipeline._systems["graph"] = SYSTEM  # One model load and one sentence cache for all journeys.
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        if wait:
            await user.settle()
        yield user
