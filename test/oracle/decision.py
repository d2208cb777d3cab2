"""Compute net benefit with NumPy, for the decision curve's fixture.

A case is {"yTrue", "yScore", "sampleWeight"?, "netBenefit", "treatAll"}, at the thresholds 0, 0.01, ... 0.99.
"""

from typing import Any

import numpy as np

THRESHOLDS = np.arange(100) / 100


def compute_net_benefit(y_true: np.ndarray, treated: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`treated` has a row for each threshold and a column for each sample."""
    true_positives = treated @ (weights * y_true)
    false_positives = treated @ (weights * (1 - y_true))
    return (true_positives - false_positives * THRESHOLDS / (1 - THRESHOLDS)) / weights.sum()


def create_cases() -> list[dict[str, Any]]:
    generator = np.random.default_rng(0)
    cases = []
    # With two decimals, many scores equal a threshold.
    for size, decimals, is_weighted in [(12, 1, False), (200, 2, False), (200, 6, False), (150, 2, True)]:
        y_score = generator.beta(1, 2, size).round(decimals)
        y_true = (generator.random(size) < y_score).astype(int)
        weights = generator.uniform(0, 3, size).round(3) if is_weighted else np.ones(size)
        treated = y_score >= THRESHOLDS[:, None]
        case = {
            "yTrue": y_true.tolist(),
            "yScore": y_score.tolist(),
            "netBenefit": compute_net_benefit(y_true, treated, weights).tolist(),
            "treatAll": compute_net_benefit(y_true, np.ones_like(treated), weights).tolist(),
        }
        cases.append(case | ({"sampleWeight": weights.tolist()} if is_weighted else {}))
    return cases
