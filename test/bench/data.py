"""Writes the benchmark's large files. usage: python data.py JOB SPEC_AS_JSON"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

RNG = np.random.default_rng()


def write_predictions(path: str, rows: int, labels: list[str]) -> None:
    actual = RNG.integers(0, len(labels), rows)
    predicted = np.where(RNG.random(rows) < 0.9, actual, RNG.integers(0, len(labels), rows))
    names = np.array(labels, dtype=object)
    table = pd.DataFrame({"id": np.arange(rows), "y_true": names[actual], "y_pred": names[predicted], "latency": RNG.random(rows)})
    if path.endswith(".jsonl"):
        table.to_json(path, orient="records", lines=True)
    else:
        (table.to_csv if path.endswith(".csv") else table.to_parquet)(path, index=False)


def write_logits(directory: str, rows: int, classes: int) -> None:
    actual = RNG.permutation(rows) % classes
    logits = RNG.standard_normal((rows, classes), dtype=np.float32)
    logits[np.arange(rows), actual] += 4
    np.save(Path(directory, "y.npy"), actual)
    np.save(Path(directory, "logits.npy"), logits)


def write_joined(directory: str, rows: int) -> None:
    """True labels and two models' predictions, each in its own row order, with text ids."""
    ids = np.char.add("sample-", np.char.mod("%08x", RNG.permutation(rows) * 1021))
    actual = RNG.integers(0, 10, rows)
    pd.DataFrame({"id": ids, "y_true": actual}).to_csv(Path(directory, "truth.csv"), index=False)
    for name in ("base", "new"):
        predicted = np.where(RNG.random(rows) < 0.9, actual, RNG.integers(0, 10, rows))
        table = pd.DataFrame({"id": ids, "y_true": actual, "y_pred": predicted}).sample(frac=1)
        table.to_csv(Path(directory, f"{name}.csv"), index=False)
    table.drop(columns="y_true").to_csv(Path(directory, "predictions.csv"), index=False)


def write_run(path: str, rows: int, classes: int, groups: int = 10, kind: str = "labels") -> None:
    """A run with ids, groups and subjects. Runs of one size share their true labels. `kind` is labels, scores or sets."""
    actual = np.random.default_rng(rows).permutation(rows) % classes
    index = np.arange(rows)
    table = pd.DataFrame({"id": index, "site": index % groups, "patient": index // 10, "y_true": actual})
    if kind == "scores":
        table["score"] = (1 / (1 + np.exp(1 - 2 * actual - RNG.standard_normal(rows)))).round(6)
    else:
        table["y_pred"] = np.where(RNG.random(rows) < 0.8, actual, RNG.integers(0, classes, rows))
    if kind == "sets":
        for name in ("y_true", "y_pred"):
            table[name] = "tag" + table[name].astype(str) + "|topic" + pd.Series(RNG.integers(0, 5, rows)).astype(str)
    if path.endswith(".xlsx"):
        table.to_excel(path, index=False)
    else:
        table.to_csv(path, index=False)


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
