"""The same six predictions, as pandas and NumPy write them. Their matrix is [[1, 1, 0], [0, 2, 0], [1, 0, 1]]."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

TRUE, PRED = np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 1, 1, 0, 2])
NAMES = np.array(["cat", "dog", "狐"])
SCORES = np.eye(3)[PRED] * 0.625 + 0.125


def main(directory: Path) -> None:
    for part in ("tables", "arrays"):
        (directory / part).mkdir(parents=True, exist_ok=True)
    tables = directory / "tables"
    frame = pd.DataFrame({"y_true": NAMES[TRUE], "y_pred": NAMES[PRED]})
    frame.to_csv(tables / "indexed.csv")
    frame.value_counts().to_csv(tables / "counted.csv")
    frame.to_json(tables / "lines.jsonl", orient="records", lines=True)
    for orient in ("columns", "index", "records", "split", "table"):
        frame.to_json(tables / f"{orient}.json", orient=orient)
    for codec in ("snappy", "zstd", "gzip", "brotli", None):
        frame.to_parquet(tables / f"{codec or 'plain'}.parquet", compression=codec, row_group_size=4)
    frame.astype("category").to_parquet(tables / "categories.parquet")
    listed = pd.DataFrame({"y_true": NAMES[TRUE], "probs": list(SCORES)})
    listed.to_parquet(tables / "lists.parquet")
    listed.to_csv(tables / "lists.csv", index=False)
    pd.crosstab(frame.y_true, frame.y_pred, margins=True).to_csv(tables / "crosstab.csv")
    pd.crosstab(frame.y_pred, frame.y_true).to_csv(tables / "crosstab-turned.csv")
    counts = confusion_matrix(TRUE, PRED)
    pd.DataFrame(counts, NAMES, NAMES).to_csv(tables / "named-matrix.csv")
    pd.DataFrame(counts).to_csv(tables / "numbered-matrix.csv")
    pd.DataFrame(counts).to_csv(tables / "headed-matrix.csv", index=False)
    pd.DataFrame({"y_true": TRUE, "y_pred": PRED.astype("float32")}).to_parquet(tables / "numbers.parquet")
    np.savetxt(tables / "savetxt-matrix.txt", counts)
    np.save(tables / "matrix.npy", counts)

    arrays = {
        "true": TRUE,
        "true-one-hot": np.eye(3, dtype=bool)[TRUE],
        "true-text": NAMES[TRUE],
        "true-column": TRUE.astype("uint8")[:, None],
        "pred": PRED.astype("float32"),
        "pred-big-endian": PRED.astype(">i4"),
        "pred-text": NAMES[PRED],
        "pred-scores": SCORES,
        "pred-half-fortran": np.asfortranarray(SCORES.astype("float16")),
        "objects": NAMES[TRUE].astype(object),
    }
    for name, array in arrays.items():
        np.save(directory / "arrays" / f"{name}.npy", array)
