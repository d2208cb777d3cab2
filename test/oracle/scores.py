"""Seeded cases with what scikit-learn makes of them, and Python's item number formats."""

import math
import random
import warnings
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics

NAMES = ["cat", "Dog", "éclair", "zebra", "猫", "😀", "\uff21", "10", "2"]


def to_json(value: Any) -> Any:
    """As JSON can hold it: NaN and infinity become text."""
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, np.ndarray)):
        return [to_json(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity"
    return value


def draw_weights(rng: random.Random, count: int) -> list[float] | None:
    draw = rng.choice([None, None, lambda: rng.randint(0, 3), lambda: round(rng.random() * 2, 2)])
    return draw and [1, *(draw() for _ in range(count - 1))]


def create_report_case(rng: random.Random) -> dict[str, Any]:
    pool = rng.sample(rng.choice([NAMES, range(-2, 12)]), rng.randint(1, 6))
    y_true = [rng.choice(pool[: max(1, len(pool) - 1)]) for _ in range(rng.randint(1, 30))]
    y_pred = [label if rng.random() < 0.6 else rng.choice(pool) for label in y_true]
    labels = None
    if rng.random() < 0.5:
        labels = list(dict.fromkeys([*rng.sample(pool, rng.randint(1, len(pool))), y_true[0]]))
    weight, beta, zero = draw_weights(rng, len(y_true)), rng.choice([0.5, 1, 2, 3.3]), rng.choice([0, 0, 1, math.nan])
    pair, chosen = (y_true, y_pred), {"labels": labels, "sample_weight": weight}

    def averaged(average: str | None) -> dict[str, Any]:
        options = {**chosen, "average": average, "zero_division": zero}
        precision, recall, f_beta, _ = metrics.precision_recall_fscore_support(*pair, beta=beta, **options)
        scores = {"precision": precision, "recall": recall, "fBeta": f_beta, "f1": metrics.f1_score(*pair, **options)}
        # jaccard_score does not take NaN.
        return scores if math.isnan(zero) else {**scores, "jaccard": metrics.jaccard_score(*pair, **options)}

    outcomes = metrics.multilabel_confusion_matrix(*pair, **chosen).reshape(-1, 4).T
    return {
        "input": {"yTrue": y_true, "yPred": y_pred, "labels": labels, "sampleWeight": weight},
        "options": {"beta": beta, "zeroDivision": zero},
        "matrix": {str(mode): metrics.confusion_matrix(*pair, **chosen, normalize=mode) for mode in (None, rng.choice(["true", "pred", "all"]))},
        "classes": {**averaged(None), **dict(zip(["tn", "fp", "fn", "tp"], outcomes))},
        "overall": {
            **{average: averaged(average) for average in ("macro", "micro", "weighted")},
            "accuracy": metrics.accuracy_score(*pair, sample_weight=weight),
            "balancedAccuracy": metrics.balanced_accuracy_score(*pair, sample_weight=weight),
            "mcc": metrics.matthews_corrcoef(*pair, sample_weight=weight),
            "kappa": metrics.cohen_kappa_score(*pair, **chosen),
        },
    }


def create_curve_case(rng: random.Random) -> dict[str, Any]:
    y_true = [0, 1, *(rng.randint(0, 1) for _ in range(rng.randint(0, 30)))]
    digits = rng.choice([0, 1, 3])
    y_score = [round(rng.gauss(label, 1), digits) for label in y_true]
    weight = draw_weights(rng, len(y_true))
    if weight:
        weight[1] = 2
    pair, options = (y_true, y_score), {"sample_weight": weight}
    return {
        "input": {"yTrue": y_true, "yScore": y_score, "sampleWeight": weight},
        "roc": {
            **dict(zip(["fpr", "tpr", "thresholds"], metrics.roc_curve(*pair, **options))),
            "auc": metrics.roc_auc_score(*pair, **options),
        },
        "pr": {
            **dict(zip(["precision", "recall", "thresholds"], metrics.precision_recall_curve(*pair, **options))),
            "averagePrecision": metrics.average_precision_score(*pair, **options),
        },
    }


def create_per_class_case(rng: random.Random) -> dict[str, Any]:
    classes = rng.randint(3, 5)
    y_true = [*range(classes), *(rng.randrange(classes) for _ in range(rng.randint(2, 20)))]
    y_score = [[round(rng.gauss(k == label, 1), 1) for k in range(classes)] for label in y_true]
    weight = draw_weights(rng, len(y_true))
    if weight:
        weight[:classes] = [1] * classes
    pair = np.eye(classes)[y_true], y_score
    return {
        "input": {"yTrue": y_true, "yScore": y_score, "sampleWeight": weight},
        **{
            average or "classes": {
                "auc": metrics.roc_auc_score(*pair, average=average, sample_weight=weight),
                "averagePrecision": metrics.average_precision_score(*pair, average=average, sample_weight=weight),
            }
            for average in (None, "macro", "micro", "weighted")
        },
    }


def create_wilson_case(rng: random.Random) -> dict[str, Any]:
    trials, level = rng.choice([1, 7, 100, 50_000]), rng.choice([0.5, 0.9, 0.95, 0.999])
    hits = rng.randint(0, trials)
    return {"hits": hits, "trials": trials, "level": level, "interval": binomtest(hits, trials).proportion_ci(level, "wilson")}


def create_format_case(rng: random.Random) -> list[Any]:
    spec = rng.choice([".0f", ".2f", ",.1f", "+.3f", ".0%", ".1%", ".2g", ".4g", "g", ".0e", ".1e"])
    value = rng.choice([rng.randint(0, 64) / 16, rng.random() * 10 ** rng.randint(-6, 8), rng.randint(0, 9999)])
    return [value, spec, format(value, spec)]


def create_fixtures() -> dict[str, list[Any]]:
    rng = random.Random(0)
    makers = {"reports": (create_report_case, 300), "curves": (create_curve_case, 120), "per-class": (create_per_class_case, 30), "wilson": (create_wilson_case, 30), "formats": (create_format_case, 400)}
    with warnings.catch_warnings(action="ignore"):
        return {name: [to_json(make(rng)) for _ in range(count)] for name, (make, count) in makers.items()}
