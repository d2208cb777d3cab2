"""The benchmark's jobs in Python. usage: python peers.py JOB SPEC_AS_JSON"""

import functools
import io
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "test/oracle"))


def time_calls(create_data: Callable[[], Any], work: Callable[[Any], Any]) -> None:
    def run_phase(seconds: float, min_runs: int) -> list[tuple[float, int]]:
        runs, end = [], time.perf_counter() + seconds
        while len(runs) < min_runs or time.perf_counter() < end:
            data = create_data()
            start = time.perf_counter()
            result = work(data)
            runs.append((1000 * (time.perf_counter() - start), len(result) if isinstance(result, bytes) else 0))
        return runs

    run_phase(1, 1)
    print(json.dumps(dict(zip(["ms", "bytes"], map(statistics.median, zip(*run_phase(2, 5)))))))


def encode_figure(result: Any, kind: str = "png") -> bytes:
    file = io.BytesIO()
    result.savefig(file, format=kind)
    return file.getvalue()


def time_matrix(classes: int, options: dict[str, Any], labels: list[str] | None = None, script: str | None = None) -> None:
    import figure
    import matplotlib
    import numpy as np

    rng = np.random.default_rng()
    figure.use_fonts([str(ROOT / "fonts/NotoSansSC.ttf")] if script == "chinese" else [])
    matplotlib.rcParams["pdf.fonttype"] = 42

    def create_case() -> dict[str, Any]:
        counts = rng.integers(0, 30, (classes, classes))
        if classes > 100:
            counts = rng.integers(1, 10, counts.shape) * (rng.random(counts.shape) < 0.01)
        np.fill_diagonal(counts, rng.integers(400, 900, classes))
        first, count, length = (0x4E00, 3500, 3) if script == "chinese" else (97, 26, 7)
        new = ["".join(map(chr, first + rng.integers(0, count, length))) for _ in range(10)]
        return {"counts": counts, "labels": new if script else labels or range(classes), "options": options}

    def draw_sparse_ticks(case: dict[str, Any]) -> Any:
        result = figure.Figure(figsize=options["size"])
        figure.FigureCanvasAgg(result)
        axes = result.subplots()
        result.colorbar(axes.imshow(case["counts"], interpolation="nearest", cmap="Greens"))
        ticks = range(0, classes, classes // 20)
        axes.set(xticks=ticks, yticks=ticks, title="Confusion matrix", xlabel="Predicted label", ylabel="True label")
        result.tight_layout()
        return result

    draw = draw_sparse_ticks if classes > 100 else figure.draw
    time_calls(create_case, lambda case: encode_figure(draw(case), options.get("format", "png")))


def time_counting(rows: int, names: list[str] | None = None) -> None:
    import numpy as np
    from sklearn.metrics import confusion_matrix

    rng = np.random.default_rng()

    def create_pair() -> list[Any]:
        actual = rng.integers(0, 10, rows)
        pair = [actual, np.where(rng.random(rows) < 0.9, actual, rng.integers(0, 10, rows))]
        return [np.array(names)[side] for side in pair] if names else pair

    time_calls(create_pair, lambda pair: confusion_matrix(*pair))


def create_scores(rows: int) -> dict[str, Any]:
    import numpy as np

    rng = np.random.default_rng()
    labels = rng.integers(0, 2, rows)
    return {"yTrue": labels, "yScore": (rng.random(rows) + rng.random(rows) + 0.7 * labels) / 2.7}


def time_auc(rows: int) -> None:
    from sklearn.metrics import roc_auc_score

    time_calls(lambda: create_scores(rows), lambda samples: roc_auc_score(*samples.values()))


def time_roc(rows: int) -> None:
    import curves

    time_calls(lambda: create_scores(rows), lambda samples: encode_figure(curves.draw({"kind": "roc", "models": {"model": samples}, "legend": "lower right"})))


def time_panels(labels: list[str], size: list[float]) -> None:
    import figure
    import numpy as np

    rng = np.random.default_rng()

    def draw_panels(matrices: Any) -> bytes:
        result = figure.Figure(figsize=size, layout="constrained")
        figure.FigureCanvasAgg(result)
        grid = result.subplots(2, 2, sharex=True, sharey=True)
        for axes, counts, name in zip(grid.flat, matrices, "abcd"):
            image = axes.imshow(counts, cmap="Greens", interpolation="nearest", vmin=matrices.min(), vmax=matrices.max())
            axes.set_xticks(range(10), labels, rotation=45, ha="right", rotation_mode="anchor")
            axes.set_yticks(range(10), labels)
            axes.set(title=f"({name}) {name}", xlabel="Predicted label", ylabel="True label")
            axes.label_outer()
            for (row, column), count in np.ndenumerate(counts):
                axes.text(column, row, count, ha="center", va="center", color="w" if count > 500 else "k", in_layout=False)
        result.colorbar(image, ax=grid)
        return encode_figure(result)

    time_calls(lambda: rng.integers(0, 30, (4, 10, 10)) + np.eye(10, dtype=int) * rng.integers(400, 870, (4, 1, 10)), draw_panels)


def time_bootstrap(metric: str, rows: int) -> None:
    """One call takes seconds, so it is timed once, after a short warm-up."""
    import numpy as np
    from scipy.stats import bootstrap
    from sklearn import metrics

    rng = np.random.default_rng()
    if metric == "f1":
        actual = rng.integers(0, 10, rows)
        data = actual, np.where(rng.random(rows) < 0.9, actual, rng.integers(0, 10, rows))
        statistic = functools.partial(metrics.f1_score, average="macro")
    else:
        data, statistic = tuple(create_scores(rows).values()), metrics.average_precision_score
    for resample_count in (20, 2000):
        start = time.perf_counter()
        bootstrap(data, statistic, n_resamples=resample_count, paired=True, vectorized=False, method="percentile")
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start)}))


def count_with_polars(path: str) -> None:
    import polars as pl

    scan = {".csv": pl.scan_csv, ".parquet": pl.scan_parquet, ".jsonl": pl.scan_ndjson}[Path(path).suffix]
    scan(path).group_by("y_true", "y_pred").len().collect()


def join_with_polars(left: str, right: str, columns: list[str]) -> None:
    import polars as pl

    pl.scan_csv(left).join(pl.scan_csv(right), on="id").group_by(*columns).len().collect()


def time_three_charts(rows: int, size: list[float]) -> None:
    import figure
    from sklearn.calibration import CalibrationDisplay
    from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay

    def draw_charts(samples: dict[str, Any]) -> bytes:
        actual, scores = samples.values()
        result = figure.Figure(figsize=size, layout="constrained")
        figure.FigureCanvasAgg(result)
        grid = result.subplots(1, 3)
        ConfusionMatrixDisplay.from_predictions(actual, (scores >= 0.5).astype(int), cmap="Greens", ax=grid[0])
        RocCurveDisplay.from_predictions(actual, scores, plot_chance_level=True, ax=grid[1])
        CalibrationDisplay.from_predictions(actual, scores, n_bins=10, ax=grid[2])
        for axes, letter in zip(grid, "abc"):
            axes.set_title(f"({letter})")
        return encode_figure(result)

    time_calls(lambda: create_scores(rows), draw_charts)


def count_with_duckdb(path: str) -> None:
    import duckdb

    duckdb.sql(f"SELECT y_true, y_pred, count(*) FROM '{path}' GROUP BY ALL").fetchall()


def measure_logits(directory: str, averages: list[str | None]) -> None:
    """The metrics of the matrix, and both areas. confmat's report holds them for each class (None) and pooled."""
    import numpy as np
    from sklearn import metrics

    actual, logits = (np.load(Path(directory, name)) for name in ("y.npy", "logits.npy"))
    metrics.classification_report(actual, logits.argmax(axis=1))
    indicators = actual[:, None] == np.arange(logits.shape[1])
    for compute_area in (metrics.roc_auc_score, metrics.average_precision_score):
        for average in averages:
            compute_area(indicators, logits, average=average)


def count_file(path: str, output: str | None = None) -> None:
    import pandas as pd
    from sklearn.metrics import confusion_matrix

    table = pd.read_csv(path)
    counts = confusion_matrix(table.iloc[:, 0], table.iloc[:, 1])
    if output:
        import figure

        figure.draw({"counts": counts}).savefig(output)


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
