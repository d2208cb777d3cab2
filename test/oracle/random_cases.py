"""Seeded random cases for figure.py.

Where matplotlib lets labels overlap or cuts them off, confmat is meant to differ; such a draw is replaced by the next.
"""

import itertools
import random
import warnings
from typing import Any, Iterator

import numpy as np
from matplotlib.path import Path
from matplotlib.text import Text

import colormaps
import figure

WORDS = {
    "latin": "cat dog airplane truck Wolf AVATAR fjord office jay T-shirt not_spam Zoë São_Paulo Ångström ok B-PER".split(),
    "cyrillic and greek": "кошка собака Птица лиса ёж дом γάτα σκύλος Ψάρι πουλί ζ Ω жук река мир луна".split(),
    "chinese": "猫 狗 飞机 汽车 鸟 鹿 青蛙 马 船 卡车 正面 负面 中性 SUV越野车 貓 體育".split(),
    "japanese and korean": "いぬ ねこ トリ さかな 電車 クルマ 새 고양이 개 물고기 자동차 배 うま 말 りんご 사과".split(),
}
TITLES = ["Confusion matrix", "", "ResNet-50 (epoch 12)", "混淆矩阵", "Held-out set\njanuary, gypsy moth", "혼동 행렬"]


def create_matrix_case(rng: random.Random) -> dict[str, Any]:
    classes = rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 10, 12, 16])
    scale = rng.choice([3, 20, 100, 100, 1000, 40_000, 3_000_000])
    off_diagonal = max(1, scale // rng.choice([2, 10]))
    counts = [[rng.randint(0, scale if i == j else off_diagonal) for j in range(classes)] for i in range(classes)]
    options = {
        "size": [round(rng.uniform(3, 7.5), rng.choice([0, 1, 2])), round(rng.uniform(2.6, 6), rng.choice([0, 1, 2]))],
        "dpi": rng.choice([72, 72, 80, 96, 100, 100, 110, 120, 150, 200]),
        "fontSize": rng.choice([6, 7, 8, 8.5, 9, 10, 10, 10.5, 11, 12, 14]),
        "rotation": rng.choice([0, 0, 0, 15, 30, 45, 45, 60, 90]),
        "cmap": rng.choice(colormaps.NAMES) + rng.choice(["", "", "_r"]),
        "title": rng.choice(TITLES),
        "colorbar": rng.random() < 0.85,
    }
    options["valueFontSize"] = options["fontSize"] * rng.choice([1, 1, 0.75])
    if normalize := rng.choice([None, None, "true", "pred", "all"]):
        options["normalize"] = normalize
    case = {"counts": counts, "options": options}
    script = rng.choice([None, "mixed", *WORDS])
    if script:
        case["labels"] = rng.sample(WORDS.get(script) or sum(WORDS.values(), []), classes)
    return case


def create_heatmap_case(rng: random.Random) -> dict[str, Any]:
    row_count, column_count = rng.sample(range(1, 13), 2)
    low, high = rng.choice([(-1, 1), (0, 1), (-40, 5), (-300, 300)])
    is_integer = high > 1 and rng.random() < 0.5
    sample = (lambda: rng.randint(low, high)) if is_integer else (lambda: round(rng.uniform(low, high), 4))
    options = create_matrix_case(rng)["options"] | {"xLabel": rng.choice(["", "Key"]), "yLabel": rng.choice(["", "Query"])}
    options.pop("normalize", None)
    return {
        "values": [[sample() for _ in range(column_count)] for _ in range(row_count)],
        "rowLabels": rng.choices(WORDS["latin"], k=row_count),
        "columnLabels": rng.choices(WORDS["latin"], k=column_count),
        "options": options,
    }


def get_outline(text: Text) -> Path:
    """A text's own rectangle, rotated as the text is."""
    angle, rotated = text.get_rotation(), text.get_window_extent()
    text.set_rotation(0)
    flat = text.get_window_extent()
    text.set_rotation(angle)
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * flat.size / 2
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return Path(corners @ [[cos, sin], [-sin, cos]] + (rotated.p0 + rotated.p1) / 2)


def is_legible(case: dict[str, Any]) -> bool:
    try:
        with warnings.catch_warnings(action="error"):
            result = figure.draw(case)
    except (ValueError, UserWarning):
        return False
    result.draw_without_rendering()
    axes = result.axes[0]
    texts = [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.title, axes.xaxis.label, axes.yaxis.label]
    texts += [bar.yaxis.offsetText for bar in result.axes[1:]]
    outlines = [get_outline(text) for text in texts if text.get_text()]
    cell = axes.get_window_extent().width / len((case.get("values") or case["counts"])[0])
    return all(max(value.get_window_extent().size) <= cell for value in axes.texts) and not any(
        a.intersects_path(b) for a, b in itertools.combinations(outlines, 2)
    )


def create_cases(seed: int, count: int, create_case=create_matrix_case) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    legible = filter(is_legible, (create_case(rng) for _ in itertools.count()))
    return ({"name": f"{i:03}", **case} for i, case in zip(range(count), legible))
