"""Data and Python peers for the benchmarks of boxes, masks and tags. usage: python tasks.py JOB SPEC_AS_JSON"""

import json
import random
import sys
from pathlib import Path


def write_boxes(directory: str, images: int) -> None:
    """Like COCO's validation set: 80 classes, about 7 objects and exactly 100 detections per image."""
    rng = random.Random(1)
    draw_box = lambda: [rng.uniform(0, 400), rng.uniform(0, 300), rng.uniform(10, 240), rng.uniform(10, 180)]
    annotations, results = [], []
    for image_id in range(1, images + 1):
        categories = rng.sample(range(1, 81), 3)
        objects = [(rng.choice(categories), [round(value, 2) for value in draw_box()]) for _ in range(rng.randint(1, 14))]
        for category_id, box in objects:
            fields = {"bbox": box, "area": box[2] * box[3], "iscrowd": int(rng.random() < 0.01)}
            annotations.append({"id": len(annotations) + 1, "image_id": image_id, "category_id": category_id} | fields)
        for index in range(100):
            category_id, box = objects[index % len(objects)]
            box = [abs(value + rng.gauss(0, 6)) for value in box] if index < 30 else draw_box()
            category_id = category_id if rng.random() < 0.7 else rng.randint(1, 80)
            score = rng.random() ** (1 if index < len(objects) else 8)
            results.append({"image_id": image_id, "category_id": category_id, "bbox": [round(value, 2) for value in box], "score": round(score, 5)})
    instances = {
        "images": [{"id": image_id} for image_id in range(1, images + 1)],
        "annotations": annotations,
        "categories": [{"id": category_id, "name": f"class{category_id}"} for category_id in range(1, 81)],
    }
    Path(directory).mkdir(parents=True, exist_ok=True)
    Path(directory, "instances.json").write_text(json.dumps(instances))
    Path(directory, "results.json").write_text(json.dumps(results))


def evaluate_boxes(directory: str) -> None:
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    truth = COCO(f"{directory}/instances.json")
    evaluation = COCOeval(truth, truth.loadRes(f"{directory}/results.json"), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()


def write_masks(directory: str, images: int) -> None:
    """Grey masks of 1024 × 512 with 19 classes: 60 ellipses each, which the prediction displaces."""
    from PIL import Image, ImageDraw

    rng = random.Random(1)
    for index in range(images):
        shapes = [(rng.randrange(1024), rng.randrange(512), rng.randint(5, 200), rng.randint(5, 120), rng.randrange(19)) for _ in range(60)]
        for side, shift in (("true", 0), ("pred", 6)):
            mask = Image.new("L", (1024, 512))
            for x, y, radius_x, radius_y, value in shapes:
                x, y = x + rng.randint(-shift, shift), y + rng.randint(-shift, shift)
                fill = rng.randrange(19) if shift and rng.random() < 0.1 else value
                ImageDraw.Draw(mask).ellipse((x - radius_x, y - radius_y, x + radius_x, y + radius_y), fill)
            Path(directory, side).mkdir(parents=True, exist_ok=True)
            mask.save(Path(directory, side, f"{index:05}.png"))


def evaluate_masks(directory: str) -> None:
    import numpy as np
    from PIL import Image

    counts = np.zeros(19 * 19, np.int64)
    for path in sorted(Path(directory, "true").iterdir()):
        actual, predicted = (np.asarray(Image.open(Path(directory, side, path.name))).ravel() for side in ("true", "pred"))
        counts += np.bincount(19 * actual.astype(np.int64) + predicted, minlength=19 * 19)
    matrix = counts.reshape(19, 19)
    print(np.mean(matrix.diagonal() / (matrix.sum(0) + matrix.sum(1) - matrix.diagonal())))


def write_tags(directory: str, tags: int) -> None:
    """Sentences of 20 tokens, as JSON Lines and as CoNLL columns."""
    rng = random.Random(1)
    types = ["PER", "LOC", "ORG", "MISC"]
    Path(directory).mkdir(parents=True, exist_ok=True)
    with open(Path(directory, "tags.jsonl"), "w") as records, open(Path(directory, "tags.conll"), "w") as columns:
        for _ in range(tags // 20):
            actual = []
            while len(actual) < 20:
                name = rng.choice(types)
                actual += ["O"] if rng.random() < 0.85 else [f"B-{name}"] + [f"I-{name}"] * rng.randrange(3)
            actual = actual[:20]
            predicted = [tag if rng.random() < 0.97 else rng.choice(["O", f"B-{rng.choice(types)}"]) for tag in actual]
            records.write(json.dumps({"y_true": actual, "y_pred": predicted}) + "\n")
            columns.writelines([*(f"word{i} {a} {p}\n" for i, (a, p) in enumerate(zip(actual, predicted))), "\n"])


def evaluate_tags(path: str) -> None:
    from seqeval.metrics import classification_report

    text = Path(path).read_text()
    if path.endswith(".jsonl"):
        records = [json.loads(line) for line in text.splitlines()]
        actual, predicted = ([record[key] for record in records] for key in ("y_true", "y_pred"))
    else:
        sentences = [[line.split() for line in block.splitlines()] for block in text.strip().split("\n\n")]
        actual, predicted = ([[fields[column] for fields in lines] for lines in sentences] for column in (-2, -1))
    print(classification_report(actual, predicted, digits=6))


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
