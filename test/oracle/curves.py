"""Draw ROC, precision-recall, DET and calibration curves with matplotlib: the pictures that confmat must reproduce.

A case is {"name", "kind": a key of HEADINGS, "models": {name: {"yTrue", "yScore"}}, "legend", "options"?}.
"legend" is the position that confmat must choose.
"""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.stats import norm
from sklearn import metrics
from sklearn.calibration import calibration_curve

import figure

HEADINGS = {
    "roc": ("ROC curve", "False positive rate", "True positive rate"),
    "pr": ("Precision-recall curve", "Recall", "Precision"),
    "det": ("DET curve", "False positive rate", "False negative rate"),
    "calibration": ("Calibration curve", "Mean predicted probability", "Fraction of positives"),
}
DET_TICKS = [0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99]
BIN_COUNT = 10


def plot_det(axes: Axes, name: str, y_true: list, y_score: list) -> None:
    fpr, fnr, _ = metrics.det_curve(y_true, y_score)
    all_fpr, tpr, _ = metrics.roc_curve(y_true, y_score, drop_intermediate=False)
    eer = np.interp(0, all_fpr + tpr - 1, all_fpr)
    axes.plot(*(norm.ppf(np.clip(rates, 1e-15, 1 - 1e-15)) for rates in (fpr, fnr)), label=f"{name} (EER = {eer:.3f})")


def plot_calibration(axes: Axes, name: str, y_true: list, y_score: list) -> np.ndarray:
    """Returns each bin's share of the samples."""
    observed, predicted = calibration_curve(y_true, y_score, n_bins=BIN_COUNT)
    bins = np.searchsorted(np.linspace(0, 1, BIN_COUNT + 1)[1:-1], y_score)
    shares = np.bincount(bins, minlength=BIN_COUNT) / len(y_score)
    ece = np.abs(observed - predicted) @ shares[shares > 0]
    axes.plot(predicted, observed, "s-", markersize=5.25, markeredgewidth=0, label=f"{name} (ECE = {ece:.3f})")
    return shares


def draw(case: dict[str, Any], lines: bool = True) -> Figure:
    options, kind = case.get("options", {}), case["kind"]
    matplotlib.rcParams["font.size"] = options.get("fontSize", 10)
    result = Figure(figsize=options.get("size", (6.4, 4.8)), dpi=options.get("dpi", 100))
    FigureCanvasAgg(result)
    axes = result.subplots()
    for name, model in case["models"].items():
        samples = model["yTrue"], model["yScore"]
        if kind == "roc":
            x, y, _ = metrics.roc_curve(*samples)
            axes.plot(x, y, label=f"{name} (AUC = {metrics.auc(x, y):.3f})")
        elif kind == "pr":
            y, x, _ = metrics.precision_recall_curve(*samples)
            area = metrics.average_precision_score(*samples)
            axes.plot(x, y, drawstyle="steps-post", label=f"{name} (AP = {area:.3f})")
        elif kind == "det":
            plot_det(axes, name, *samples)
        else:
            shares = plot_calibration(axes, name, *samples)

    limits = (-3, 3) if kind == "det" else (-0.01, 1.01)
    if kind == "det":
        axes.plot(limits, limits[::-1], "k--", label="Chance")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(norm.ppf(DET_TICKS), [f"{tick:.0%}" for tick in DET_TICKS])
    elif kind == "calibration":
        axes.plot([0, 1], [0, 1], "k--", label="Perfectly calibrated")
        centers = (np.arange(BIN_COUNT) + 0.5) / BIN_COUNT
        axes.bar(centers, shares, 0.9 / BIN_COUNT, color="C0", alpha=0.25, label="Share of samples")
    else:
        axes.plot([0, 1], [0, 1] if kind == "roc" else [np.mean(samples[0])] * 2, "k--", label="Chance")
    title, x_label, y_label = HEADINGS[kind]
    axes.set(xlim=limits, ylim=limits, aspect="equal", xlabel=x_label, ylabel=y_label)
    axes.set_title(options.get("title", title))
    legend = axes.legend(loc=case["legend"])
    figure.fit(result)
    if not lines:
        for artist in [*axes.lines, *axes.patches, *legend.get_lines(), *legend.get_patches(), legend.get_frame()]:
            artist.set_visible(False)
    return result


def create_cases(scores: dict[str, dict[str, list]]) -> list[dict[str, Any]]:
    one = dict(list(scores.items())[:1])
    small = {"size": [3.5, 3.2], "dpi": 200, "fontSize": 7, "title": ""}
    return [
        {"name": "roc-one", "kind": "roc", "models": one, "legend": "lower right"},
        {"name": "roc-two", "kind": "roc", "models": scores, "legend": "lower right", "options": small},
        {"name": "pr-one", "kind": "pr", "models": one, "legend": "lower left", "options": {"title": "乳腺癌"}},
        {"name": "pr-two", "kind": "pr", "models": scores, "legend": "lower left", "options": {"size": [5, 5], "dpi": 120}},
        {"name": "det-two", "kind": "det", "models": scores, "legend": "upper right"},
        {"name": "calibration-one", "kind": "calibration", "models": one, "legend": "upper left"},
    ]
