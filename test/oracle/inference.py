"""Seeded cases of the metrics, intervals and tests that scikit-learn, statsmodels and pROC compute.

RSCRIPT names an Rscript that has pROC and jsonlite.
"""

import json
import math
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from scores import to_json

AVERAGES = ["macro", "micro", "weighted", "samples"]


def draw_weights(rng: np.random.Generator, count: int) -> np.ndarray | None:
    return [None, rng.integers(1, 4, count), rng.uniform(0.1, 2, count).round(2)][rng.integers(3)]


def draw_labels(rng: np.random.Generator, class_count: int, count: int) -> np.ndarray:
    """Every class occurs at least twice."""
    return rng.permutation(np.r_[np.arange(2 * class_count) % class_count, rng.integers(0, class_count, count)])


def create_probability_case(rng: np.random.Generator) -> dict[str, Any]:
    class_count = int(rng.choice([2, 2, 3, 7]))
    y_true = draw_labels(rng, class_count, int(rng.integers(10, 60)))
    # Sixteenths tie often, reach 0 and 1, and sum to 1 exactly.
    rows = np.array([rng.multinomial(16, rng.dirichlet(0.5 + np.eye(class_count)[label])) for label in y_true]) / 16
    y_pred, weights = rows.argmax(axis=1), draw_weights(rng, len(y_true))
    y_score = rows[:, 1] if class_count == 2 and rng.random() < 0.6 else rows
    options = {"sample_weight": weights}
    expected = {
        "logLoss": metrics.log_loss(y_true, y_score, **options),
        "brier": metrics.brier_score_loss(y_true, y_score, **options),
        "linearKappa": metrics.cohen_kappa_score(y_true, y_pred, weights="linear", **options),
        "quadraticKappa": metrics.cohen_kappa_score(y_true, y_pred, weights="quadratic", **options),
        "classes": [],
    }
    if class_count > 2:
        expected["top2Accuracy"] = metrics.top_k_accuracy_score(y_true, rows, k=2, **options)
    for label in range(class_count):
        binary = y_true == label, y_pred == label
        ratios = metrics.class_likelihood_ratios(*binary, **options)
        values = dict(zip(["positiveLikelihoodRatio", "negativeLikelihoodRatio"], ratios))
        values["npv"] = metrics.precision_score(*binary, pos_label=False, zero_division=0, **options)
        expected["classes"].append({name: value for name, value in values.items() if not math.isnan(value)})
    case = {"yTrue": y_true, "yPred": y_pred, "yScore": y_score, "sampleWeight": weights, "expected": expected}
    if class_count == 2:
        fpr, fnr, _ = metrics.det_curve(y_true, rows[:, 1], **options)
        case["det"] = {"fpr": fpr, "fnr": fnr}
    if weights is None:
        outcomes, probabilities = (y_true, rows[:, 1]) if class_count == 2 else (y_pred == y_true, rows.max(axis=1))
        observed, predicted = calibration_curve(outcomes, probabilities, n_bins=10)
        sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], probabilities))
        expected["ece"] = np.average(np.abs(observed - predicted), weights=sizes[sizes > 0])
        case["calibration"] = {"fractionPositive": observed, "meanPredicted": predicted, "ece": expected["ece"]}
    return case


def create_multilabel_case(rng: np.random.Generator) -> dict[str, Any]:
    shape = int(rng.integers(5, 40)), int(rng.integers(2, 6))
    y_true = np.r_[np.ones((1, shape[1])), np.zeros((1, shape[1])), rng.random(shape) < 0.35].astype(int)
    y_score = (0.3 * y_true + 0.7 * rng.random(y_true.shape)).round(1)
    y_pred, weights = (y_score >= 0.5).astype(int), draw_weights(rng, len(y_true))
    options = {"sample_weight": weights}

    def compute_metrics(average: str | None) -> dict[str, Any]:
        arguments = {"average": average, "zero_division": 0, **options}
        values = dict(zip(["precision", "recall", "f1"], metrics.precision_recall_fscore_support(y_true, y_pred, **arguments)))
        values["jaccard"] = metrics.jaccard_score(y_true, y_pred, **arguments)
        if average != "samples":
            values["auc"] = metrics.roc_auc_score(y_true, y_score, average=average, **options)
            values["averagePrecision"] = metrics.average_precision_score(y_true, y_score, average=average, **options)
        return values

    by_label = compute_metrics(None)
    expected = {
        **{average: compute_metrics(average) for average in AVERAGES},
        "classes": [dict(zip(by_label, values)) for values in zip(*by_label.values())],
        "hammingLoss": metrics.hamming_loss(y_true, y_pred, **options),
        "subsetAccuracy": metrics.accuracy_score(y_true, y_pred, **options),
    }
    matrices = metrics.multilabel_confusion_matrix(y_true, y_pred, **options)
    return {"yTrue": y_true, "yPred": y_pred, "yScore": y_score, "sampleWeight": weights, "expected": expected, "matrices": matrices}


def create_paired_case(rng: np.random.Generator) -> dict[str, Any]:
    y_true = draw_labels(rng, 2, int(rng.choice([12, 40, 400])))
    noise = rng.normal(size=len(y_true))
    base, following = ((gain * y_true + noise + rng.normal(size=len(y_true))).round(rng.choice([0, 1, 3])) for gain in (1, 1.6))
    weights = rng.integers(1, rng.choice([2, 4]), len(y_true))
    confidence = float(rng.choice([0.9, 0.95, 0.99]))
    is_correct = [(scores >= 0.5) == y_true for scores in (base, following)]
    table = metrics.confusion_matrix(*is_correct, labels=[False, True], sample_weight=weights)
    (true_negatives, _), (false_negatives, _) = metrics.confusion_matrix(y_true, base >= 0.5, sample_weight=weights)
    return {
        "yTrue": y_true,
        "base": base,
        "next": following,
        "weights": weights,
        "confidence": confidence,
        "mcnemar": mcnemar(table, exact=True).pvalue,
        "npvInterval": proportion_confint(true_negatives, true_negatives + false_negatives, 1 - confidence, "wilson"),
    }


def create_calibration_case(rng: np.random.Generator) -> dict[str, Any]:
    subject_count = int(rng.choice([15, 40]))
    subjects = np.repeat(np.arange(subject_count), rng.integers(1, 7, subject_count))
    logits = rng.normal(size=subject_count)[subjects] + rng.normal(size=len(subjects))
    y_true = (rng.random(len(subjects)) < special.expit(logits)).astype(int)
    y_score = special.expit(rng.choice([0.3, 1, 4]) * logits + rng.normal()).round(4).clip(1e-4, 1 - 1e-4)
    predictors = special.logit(y_score)
    models = {
        "calibrationSlope": sm.GLM(y_true, sm.add_constant(predictors), sm.families.Binomial()),
        "calibrationIntercept": sm.GLM(y_true, np.ones(len(y_true)), sm.families.Binomial(), offset=predictors),
    }
    expected, clustered = {}, {}
    critical_value = stats.t.ppf(0.975, subject_count - 1) * math.sqrt(subject_count / (subject_count - 1))
    for name, model in models.items():
        fit = model.fit(method="newton", tol=1e-13, start_params=np.zeros(model.exog.shape[1]) if name.endswith("Slope") else [-predictors.mean()])
        expected |= {name: fit.params[-1], f"{name}Interval": fit.conf_int()[-1]}
        robust = model.fit(start_params=fit.params, cov_type="cluster", cov_kwds={"groups": subjects, "use_correction": False})
        clustered[f"{name}Interval"] = fit.params[-1] + critical_value * robust.bse[-1] * np.array([-1, 1])
    observed, predicted = calibration_curve(y_true, y_score, n_bins=4, strategy="quantile")
    edges = np.percentile(y_score, [0, 25, 50, 75, 100])
    sizes = np.bincount(np.searchsorted(edges[1:-1], y_score))
    expected["ece"] = np.average(np.abs(observed - predicted), weights=sizes)
    intervals = np.transpose(proportion_confint((observed * sizes).round(), sizes, method="wilson"))
    curve = {"fractionPositive": observed, "meanPredicted": predicted, "binEdges": edges, "fractionPositiveIntervals": intervals}
    return {"yTrue": y_true, "yScore": y_score, "subjects": subjects, "expected": expected, "clustered": clustered, "curve": curve}


def create_count_case(rng: np.random.Generator) -> dict[str, Any]:
    """Two independent 2 × 2 matrices with equal class sizes, where the permutation test of recall is Fisher's."""
    size = int(rng.choice([12, 60, 500]))
    tn, tp = (int(count) for count in rng.integers(size // 2, size, 2))
    fp, fn = size - tn, size - tp
    next_tp = int(rng.binomial(size, 0.9 * tp / size))
    jaccard = np.array(proportion_confint(tp, tp + fp + fn, method="wilson"))
    ratios = {"positiveLikelihoodRatioInterval": (tp, size, fp, size), "negativeLikelihoodRatioInterval": (fn, size, tn, size)}
    p_values = rng.uniform(0, 0.3, 5).round(2)
    return {
        "base": [[tn, fp], [fn, tp]],
        "next": [[tn, fp], [size - next_tp, next_tp]],
        "f1Interval": 2 * jaccard / (1 + jaccard),
        "ratios": {name: confint_proportions_2indep(*counts, method="score", compare="ratio") for name, counts in ratios.items()},
        "recallChangeInterval": confint_proportions_2indep(next_tp, size, tp, size, method="newcomb"),
        "fisher": stats.fisher_exact([[tp, fn], [next_tp, size - next_tp]]).pvalue,
        "pValues": p_values,
        "holm": multipletests(p_values, method="holm")[1],
    }


def create_fixtures() -> dict[str, list[Any]]:
    rng = np.random.default_rng(1)
    paired = to_json([create_paired_case(rng) for _ in range(30)])
    command = [os.environ.get("RSCRIPT", "Rscript"), str(Path(__file__).with_name("delong.R"))]
    output = subprocess.run(command, input=json.dumps(paired), stdout=subprocess.PIPE, text=True, check=True).stdout
    return {
        "paired": [case | {"delong": result} for case, result in zip(paired, json.loads(output))],
        "probabilities": to_json([create_probability_case(rng) for _ in range(60)]),
        "multilabel": to_json([create_multilabel_case(rng) for _ in range(30)]),
        "calibration": to_json([create_calibration_case(rng) for _ in range(12)]),
        "count-intervals": to_json([create_count_case(rng) for _ in range(20)]),
    }
