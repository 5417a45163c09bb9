"""One HTML page that needs nothing else: plans beside texts, each entity in its colour."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from nlgtui.core.pair import Record
from nlgtui.core.words import printable
from nlgtui.render.colours import colour
from nlgtui.writers.fields import faults_of, source_of, standing_of, stretches, title_of

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Plans and texts</title>
<style>
:root { color-scheme: light dark; --rule: #8884; }
body { font: 16px/1.6 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
section { content-visibility: auto; contain-intrinsic-size: auto 10rem; margin-bottom: 2rem; }
h2 { font-size: 1.15rem; margin: 0 0 .4rem; }
h2 small, .standing { font-size: .8rem; font-weight: normal; opacity: .7; }
h2 small { margin-left: .6rem; }
article { display: grid; grid-template-columns: 6rem 1fr 1fr; gap: 0 1.5rem; padding: .6rem 0; }
article { border-top: 1px solid var(--rule); }
article > * { margin: 0; overflow-wrap: anywhere; }
bdi { color: var(--entity); }
.plan { font-size: .88rem; line-height: 1.8; }
.plan bdi { padding: .05rem .3rem; border-radius: .3rem;
  background: color-mix(in srgb, var(--entity) 14%, transparent); }
.text bdi { text-decoration: underline; text-underline-offset: .2em; }
.remark { grid-column: 3; font-size: .8rem; opacity: .8; }
@media (max-width: 45rem) { article { display: block; } }
</style>
"""


def _safe(text: str) -> str:
    return escape(printable(text))


def _coloured(record: Record, field: str, mentions: str) -> str:
    numbers = {entity: number for number, entity in enumerate(record["entities"])}
    return "".join(
        escape(part)
        if entity is None
        else f'<bdi class="e{numbers[entity]}" title="{_safe(entity)}">{escape(part)}</bdi>'
        for part, entity in stretches(record[field], record[mentions])
    )


def _article(record: Record) -> Iterator[str]:
    yield f'<article><p class="standing">{standing_of(record).replace(", score", "<br>score")}</p>'
    yield f'<p class="plan">{_coloured(record, "plan", "plan_mentions")}</p>'
    yield f'<p class="text">{_coloured(record, "text", "mentions")}</p>'
    for sign, remark in (("⚠", faults_of(record)), ("Note:", record.get("note"))):
        if remark:
            yield f'<p class="remark">{sign} {_safe(remark)}</p>'
    yield "</article>\n"


def write(records: Iterable[Record], path: Path) -> None:
    colours = 0
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEAD)
        for (name, source_id, _), group in groupby(records, source_of):
            for place, record in enumerate(group):
                if not place:
                    origin = f"{_safe(Path(name).name)}, source {_safe(source_id)}"
                    file.write(f"<section><h2>{escape(title_of(record))}<small>{origin}</small></h2>\n")
                colours = max(colours, len(record["entities"]))
                file.writelines(_article(record))
            file.write("</section>\n")
        rules = (
            f".e{n} {{ --entity: light-dark({colour(n, 'light')}, {colour(n, 'dark')}); }}" for n in range(colours)
        )
        file.write("<style>\n{}\n</style>\n</html>\n".format("\n".join(rules)))
