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


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
