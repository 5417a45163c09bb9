"""Large inputs for the benchmarks, made from a seed."""

import csv
import random
from pathlib import Path

from nlgtui.core.folders import shipped

SYLLABLES = "ka lo mi ren tas vo qui dor bel na sor ti wen pha lu zen".split()


def _name(rng: random.Random) -> str:
    return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))).title()


def write_aldrin(path: Path) -> Path:
    """The 6-fact graph of the Step-by-Step appendix."""
    graphs = (shipped("samples") / "appendix.txt").read_text(encoding="utf-8").split("\n\n")
    path.write_text(graphs[-1], encoding="utf-8")
    return path


def write_table(path: Path, rows: int) -> Path:
    """Six facts a row, under names that all but never repeat."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Name", "Maker", "Price (€)", "Seat height (cm)", "Upholstery", "Origin", "Swivels"])
        for _ in range(rows):
            name = f"{_name(rng)} {rng.choice(['Stool', 'Armchair', 'Recliner', 'Pouffe'])}"
            cover, origin = rng.choice(["velvet", "tweed", "suede", "cane"]), rng.choice(["Italy", "Poland", "Chile"])
            price, height = f"{rng.uniform(20, 2000):.2f}", rng.randint(30, 80)
            writer.writerow([name, _name(rng), price, height, cover, origin, rng.choice(["yes", "no"])])
    return path


def write_ntriples(path: Path, triples: int) -> Path:
    """A label, two links and two values for each entity."""
    rng, entities, base = random.Random(0), triples // 5, "http://example.org/"
    with path.open("w", encoding="utf-8") as file:
        for number in range(entities):
            statements = {
                "http://www.w3.org/2000/01/rdf-schema#label": f'"{_name(rng)} {number}"@en',
                f"{base}twinTown": f"<{base}e{rng.randrange(entities)}>",
                f"{base}tradesWith": f"<{base}e{rng.randrange(entities)}>",
                f"{base}population": f'"{rng.randrange(10**6)}"^^<http://www.w3.org/2001/XMLSchema#integer>',
                f"{base}patron": f'"{_name(rng)}"',
            }
            file.writelines(f"<{base}e{number}> <{predicate}> {value} .\n" for predicate, value in statements.items())
    return path


def write_star(path: Path, facts: int) -> Path:
    rng = random.Random(0)
    kinds = ("main", "spare", "rear", "upper", "inner", "former")
    parts = ("pump", "valve", "sensor", "gate", "crane")
    lines = (f"Weir Station | {kinds[n % 6]} {parts[n // 6 % 5]} | {_name(rng)}\n" for n in range(facts))
    path.write_text("".join(lines), encoding="utf-8")
    return path
