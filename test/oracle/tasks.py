"""Seeded random boxes, masks and tags, with the results of pycocotools, scikit-learn, Pillow and seqeval.

usage: python test/oracle/tasks.py
"""

import base64
import contextlib
import copy
import io
import json
import random
import struct
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import seqeval.metrics
import seqeval.scheme
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn import metrics

Case = dict[str, Any]
SEED = 1
SCHEME_PREFIXES = {None: "BIES", "IOB1": "IB", "IOB2": "IB", "IOE1": "IE", "IOE2": "IE", "IOBES": "BIES", "BILOU": "BILU"}
ADAM7_PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def evaluate_boxes(instances: Case, results: list[Case], iou: float | None = None) -> COCOeval:
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO()
        truth.dataset = copy.deepcopy(instances)
        truth.createIndex()
        evaluation = COCOeval(truth, truth.loadRes(copy.deepcopy(results)), "bbox")
        if iou is not None:
            evaluation.params.iouThrs = np.array([iou])
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return evaluation


def create_detection_case(rng: random.Random, index: int) -> Case:
    """Integer boxes on a small grid give tied overlaps, and overlaps that equal a threshold."""
    category_ids = rng.sample(range(1, 30), rng.randint(1, 4))
    image_ids = rng.sample(range(1, 200), rng.randint(2, 9))
    digits = rng.choice([None, 2])
    draw = lambda low, high: rng.randint(low, high) if digits is None else round(rng.uniform(low, high), digits)
    draw_box = lambda: [draw(0, 8), draw(0, 8), draw(0, 10), draw(4, 10)]
    shift_box = lambda box: [max(0, round(value + draw(-1, 1) * (rng.random() < 0.4), 2)) for value in box]
    annotations, results = [], []
    for position, image_id in enumerate(image_ids):
        detections = [(rng.choice(category_ids), draw_box()) for _ in range(rng.choice([0, 0, 1, 3]))]
        for _ in range(rng.choice([0, 1, 3, 6]) if position else 4):
            category_id, box = rng.choice(category_ids), draw_box()
            is_crowd = bool(annotations) and rng.random() < 0.15
            annotations.append(
                {"id": len(annotations) + 1, "image_id": image_id, "category_id": category_id, "bbox": box, "area": 1, "iscrowd": int(is_crowd)}
            )
            for _ in range(rng.choice([0, 1, 1, 2, 3]) if position else 1):
                detections.append((category_id if rng.random() < 0.8 else rng.choice(category_ids), shift_box(box)))
        if position == 0 and index % 10 == 0:
            detections += [(annotations[0]["category_id"], draw_box()) for _ in range(120)]
        for category_id, box in detections:
            results.append({"image_id": image_id, "category_id": category_id, "bbox": box, "score": round(rng.random(), 1)})
    rng.shuffle(results)
    categories = [{"id": category_id, "name": f"class{category_id}"} for category_id in category_ids]
    instances = {"images": [{"id": image_id} for image_id in image_ids], "annotations": annotations, "categories": categories}
    iou, threshold = rng.choice([0.5, 0.5, 0.3, 0.75, 1]), rng.choice([0, 0.25, 0.5])

    at_iou = evaluate_boxes(instances, results, iou)
    classes = {}
    for k, category_id in enumerate(at_iou.params.catIds):
        outcomes = {"tp": 0, "fp": 0, "fn": 0}
        for image in at_iou.evalImgs:
            if image and image["category_id"] == category_id and image["aRng"] == at_iou.params.areaRng[0]:
                is_kept = (np.array(image["dtScores"]) >= threshold) & ~image["dtIgnore"][0].astype(bool)
                hit_count = int((is_kept & (image["dtMatches"][0] > 0)).sum())
                outcomes["tp"] += hit_count
                outcomes["fp"] += int(is_kept.sum()) - hit_count
                outcomes["fn"] += int((image["gtIgnore"] == 0).sum()) - hit_count
        average_precision = at_iou.eval["precision"][0, :, k, 0, -1].mean()
        classes[f"class{category_id}"] = outcomes | {"averagePrecision": average_precision if average_precision >= 0 else None}
    overall = dict(zip(["map", "map50", "map75"], evaluate_boxes(instances, results).stats))
    return {"instances": instances, "results": results, "options": {"iou": iou, "threshold": threshold}, "overall": overall, "classes": classes}


def create_span_case(rng: random.Random, scheme: str | None, prefixes: str) -> Case:
    """Random tags, so that every transition occurs, valid or not."""
    types = rng.choice([["-PER"], ["-PER", "-LOC"], ["-PER", "-LOC", "-WORK-OF-ART"], [""] if "L" not in prefixes else ["-X"]])
    draw_tag = lambda: "O" if rng.random() < 0.3 else rng.choice(prefixes) + rng.choice(types)
    y_true = [[draw_tag() for _ in range(rng.choice([0, 1, 4, 8, 12]))] for _ in range(20)]
    y_pred = [[tag if rng.random() < 0.8 else draw_tag() for tag in tags] for tags in y_true]
    mode = {"mode": "strict", "scheme": getattr(seqeval.scheme, scheme)} if scheme else {}
    with warnings.catch_warnings(action="ignore"):
        report = seqeval.metrics.classification_report(y_true, y_pred, output_dict=True, zero_division=0, **mode)
    rows = {
        name: {"precision": row["precision"], "recall": row["recall"], "f1": row["f1-score"], "support": int(row["support"])}
        for name, row in report.items()
    }
    averages = {name: rows.pop(f"{name} avg") for name in ("micro", "macro", "weighted")}
    for row in averages.values():
        del row["support"]
    join = lambda sentences: [" ".join(tags) for tags in sentences]
    return {"yTrue": join(y_true), "yPred": join(y_pred), "scheme": scheme, "averages": averages, "classes": rows}


def draw_mask(rng: random.Random, values: list[int], width: int, height: int) -> np.ndarray:
    mask = np.full((height, width), rng.choice(values))
    for _ in range(rng.randint(0, 5)):
        x, y = rng.randrange(width), rng.randrange(height)
        mask[y : y + rng.randint(1, height), x : x + rng.randint(1, width)] = rng.choice(values)
    return mask


def create_segmentation_case(rng: random.Random) -> Case:
    values = rng.sample(range(rng.choice([6, 1000])), rng.randint(2, 5))
    ignore = rng.choice([None, 255])
    sizes = [(rng.randint(1, 13), rng.randint(2, 7)) for _ in range(rng.randint(2, 4))]
    y_true = [draw_mask(rng, values + [ignore] * bool(ignore), *size) for size in sizes]
    y_pred = [np.where((mask == ignore) | (draw_mask(rng, [0, 1], *size) == 1), draw_mask(rng, values, *size), mask) for mask, size in zip(y_true, sizes)]
    actual, predicted = (np.concatenate([mask.ravel() for mask in masks]) for masks in (y_true, y_pred))
    actual, predicted = actual[actual != ignore], predicted[actual != ignore]
    with warnings.catch_warnings(action="ignore"):
        macro = {"jaccard": metrics.jaccard_score(actual, predicted, average="macro"), "f1": metrics.f1_score(actual, predicted, average="macro")}
        counts = metrics.confusion_matrix(actual, predicted).tolist()
    return {
        "yTrue": [mask.tolist() for mask in y_true],
        "yPred": [mask.tolist() for mask in y_pred],
        "ignore": ignore,
        "counts": counts,
        "overall": {"accuracy": metrics.accuracy_score(actual, predicted), "macro": macro},
    }


def filter_row(row: bytes, above: bytes, pixel_bytes: int, filter_type: int) -> bytes:
    residuals = [filter_type]
    for i, value in enumerate(row):
        left, corner = (row[i - pixel_bytes], above[i - pixel_bytes]) if i >= pixel_bytes else (0, 0)
        paeth = min((left, above[i], corner), key=lambda candidate: abs(left + above[i] - corner - candidate))
        residuals.append((value - [0, left, above[i], (left + above[i]) // 2, paeth][filter_type]) % 256)
    return bytes(residuals)


def create_png_case(rng: random.Random, color_type: int, depth: int, interlace: int) -> Case:
    """Pillow cannot write interlaced files or choose filters, so this writes the file and Pillow verifies it."""
    width, height = rng.choice([3, 37, 70, 101]), rng.randint(1, 12)
    is_color = color_type in (2, 6)
    mask = draw_mask(rng, [rng.randrange(2 ** (24 if is_color else depth)) for _ in range(4)], width, height)
    alpha_bits = "1" * depth * (color_type in (4, 6))
    format_pixel = lambda value: f"{value:0{24 if is_color else depth}b}{alpha_bits}"
    data = b""
    for x, y, step_x, step_y in ADAM7_PASSES if interlace else [(0, 0, 1, 1)]:
        above = bytes(4 * width)
        for pixels in mask[y::step_y, x::step_x] if x < width else []:
            bits = "".join(map(format_pixel, pixels))
            row = bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))
            data += filter_row(row, above, max(1, len(format_pixel(0)) // 8), rng.randrange(5))
            above = row
    compressed = zlib.compress(data)
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlace))]
    chunks += [(b"PLTE", rng.randbytes(3 * 2**depth))] * (color_type == 3)
    chunks += [(b"IDAT", compressed[:7]), (b"IDAT", compressed[7:]), (b"IEND", b"")]
    file = b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body)) for name, body in chunks)

    decoded = np.asarray(Image.open(io.BytesIO(file))).astype(np.int64)
    if decoded.ndim == 3:
        decoded = decoded[..., :3] @ [65536, 256, 1] if is_color else decoded[..., 0]
    if color_type == 0 and depth in (2, 4):
        decoded //= 255 // (2**depth - 1)
    assert (decoded == mask).all()
    checksum = zlib.crc32(",".join(map(str, decoded.ravel())).encode())
    return {"name": f"colour type {color_type}, {depth} bits, interlace {interlace}", "file": base64.b64encode(file).decode(), "width": width, "height": height, "crc32": checksum}


def create_fixtures() -> dict[str, list[Case]]:
    rng = random.Random(SEED)
    png_types = [(0, depth) for depth in (1, 2, 4, 8, 8, 8, 16)] + [(3, depth) for depth in (1, 2, 4, 8)] + [(2, 8), (4, 8), (6, 8)]
    span_modes = [*SCHEME_PREFIXES.items(), (None, "BI"), (None, "BILU")]
    return {
        "detection": [create_detection_case(rng, index) for index in range(40)],
        "spans": [create_span_case(rng, *mode) for mode in span_modes for _ in range(6)],
        "segmentation": [create_segmentation_case(rng) for _ in range(25)],
        "mask-files": [create_png_case(rng, *png_type, interlace) for png_type in png_types for interlace in (0, 0, 1)],
    }


if __name__ == "__main__":
    for name, cases in create_fixtures().items():
        lines = (json.dumps(case, separators=(",", ":")) for case in cases)
        (Path(__file__).parents[1] / "fixtures" / f"{name}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
