"""Run the Python of docs/distributed.md for real, and keep what Spark and DuckDB write as fixtures.

usage: python test/oracle/distributed.py

Needs pyspark with Java, and duckdb.
"""

import csv
import os
import random
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIRECTORY = ROOT / "test/fixtures/distributed"


def write_predictions() -> None:
    rng = random.Random(1)
    with open("predictions.csv", "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["language", "y_true", "y_pred", "score"])
        for _ in range(600):
            label = rng.randint(0, 1)
            score = round((rng.random() + rng.random() + 0.7 * label) / 2.7, 2)
            writer.writerow([rng.choice(["de", "en", "fr"]), label, int(score >= 0.5), score])


def main() -> None:
    shutil.rmtree(DIRECTORY, ignore_errors=True)
    DIRECTORY.mkdir()
    os.chdir(DIRECTORY)
    write_predictions()
    for code in re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/distributed.md").read_text(), re.S | re.M):
        exec(code, {})


if __name__ == "__main__":
    main()
