"""Seeded axis ranges with the ticks and labels that matplotlib gives them."""

import random
from typing import Any

import matplotlib
from matplotlib.figure import Figure


def create_cases() -> list[dict[str, Any]]:
    rng, cases = random.Random(1), []
    axes = Figure().subplots()
    for _ in range(200):
        span = round(rng.uniform(1, 10), 2) * 10.0 ** rng.randint(-7, 8)
        low = span * rng.choice([0, 0, -0.5, round(rng.uniform(-3, 3), 2), rng.randint(1000, 90000)])
        intervals = rng.randint(1, 9)
        axes.set_xlim(low, low + span)
        axes.locator_params("x", nbins=intervals)
        ticks, formatter = axes.get_xticks(), axes.xaxis.get_major_formatter()
        with matplotlib.rc_context({"axes.unicode_minus": False}):
            labels, offset = formatter.format_ticks(ticks), formatter.get_offset()
        cases.append({"min": low, "max": low + span, "intervals": intervals, "ticks": ticks.tolist(), "labels": labels, "offset": offset})
    return cases
