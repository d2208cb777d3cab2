"""Regenerate the output of the reference implementations for the tests and the examples.

usage: python test/oracle/regenerate.py

Needs matplotlib 3.11, scikit-learn 1.9, statsmodels, pandas, pyarrow, pycocotools, seqeval, R with pROC and jsonlite,
and the fonts that `npm install` puts in fonts/.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import colormaps
import curves
import decision
import example_data
import figure
import inference
import random_cases
import sample_files
import scores
import task_examples
import tasks
import ticks

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "test/fixtures"
SNAPSHOTS = ROOT / "snapshots/matplotlib"
SEED = 1


def write_fixture(name: str, cases: list[Any]) -> None:
    lines = (json.dumps(case, ensure_ascii=False, separators=(",", ":")) for case in cases)
    (FIXTURES / f"{name}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


def write_snapshot(result: Figure, name: str) -> None:
    path = SNAPSHOTS / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    result.canvas.draw()
    Image.fromarray(np.asarray(result.canvas.buffer_rgba())).convert("RGB").save(path, optimize=True)


def write_heatmaps() -> None:
    cases = list(random_cases.create_cases(SEED, 100, random_cases.create_heatmap_case))
    write_fixture("heatmap-cases", cases)
    for case in cases:
        write_snapshot(figure.draw(case), f"heatmaps/{case['name']}")


def main() -> None:
    figure.use_fonts([str(ROOT / "fonts" / name) for name in ("NotoSansSC.ttf", "NotoSansKR.ttf")])
    colormaps.main(ROOT)
    sample_files.main(FIXTURES)
    for name, cases in (scores.create_fixtures() | inference.create_fixtures() | tasks.create_fixtures()).items():
        write_fixture(name, cases)

    task_examples.main(ROOT / "examples/data")
    write_fixture("decision", decision.create_cases())
    write_fixture("ticks", ticks.create_cases())

    curve_cases = curves.create_cases(example_data.main(ROOT / "examples/data"))
    write_fixture("curve-cases", curve_cases)
    for case in curve_cases:
        write_snapshot(curves.draw(case), case["name"])
        write_snapshot(curves.draw(case, lines=False), f"{case['name']}-no-lines")

    for case in json.loads((FIXTURES / "reference-cases.json").read_text(encoding="utf-8")):
        write_snapshot(figure.draw(case), case["name"])
    matrix_cases = list(random_cases.create_cases(SEED, 200))
    write_fixture("random-cases", matrix_cases)
    for case in matrix_cases:
        write_snapshot(figure.draw(case), f"random/{case['name']}")
    write_heatmaps()


if __name__ == "__main__":
    main()
