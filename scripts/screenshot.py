"""Draws the README's picture from the running explorer: `make screenshot`."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from nlgtui import ReadOptions, Settings
from nlgtui.core.folders import samples
from nlgtui.tui.app import Explorer


async def main(path: Path) -> None:
    app = Explorer(Settings(), [str(sample) for sample in samples()], ReadOptions())
    async with app.run_test(size=(140, 36)) as pilot:
        for keys in ((), ("v",), ("s", "j", "2")):
            await pilot.press(*keys)
            await pilot.pause(0.5)
            while app.bench.activity:
                await pilot.pause(0.5)
        # Without the web font, the picture asks for nothing when it is viewed.
        picture = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(simplify=True), flags=re.DOTALL)
        path.write_text(picture, encoding="utf-8")


with tempfile.TemporaryDirectory() as no_stars:
    os.environ["NLGTUI_DATA"] = no_stars
    asyncio.run(main(Path(sys.argv[1])))
