"""Small synthetic boxes, masks and tags for the guides. usage: python test/oracle/task_examples.py"""

import json
import random
from pathlib import Path

from PIL import Image, ImageDraw

SIMILAR_OBJECTS = {"person": "person", "bicycle": "motorcycle", "motorcycle": "bicycle", "car": "truck", "truck": "car"}
MASK_PALETTE = [70, 130, 180, 128, 64, 128, 107, 142, 35, 0, 0, 142]
ENTITIES = {
    "LOC": ["Lisbon", "New Zealand", "Lake Victoria", "Osaka"],
    "ORG": ["UNESCO", "Red Cross", "World Bank", "Interpol"],
    "DATE": ["Monday", "3 May", "last week", "June"],
}
TEMPLATES = ["ORG opened an office in LOC", "Talks in LOC ended DATE", "ORG and ORG met DATE", "Rain is expected in LOC"]


def write_boxes(directory: Path, rng: random.Random) -> None:
    names = list(SIMILAR_OBJECTS)
    draw_box = lambda: [rng.randint(0, 480), rng.randint(0, 320), rng.randint(50, 160), rng.randint(50, 160)]
    images, annotations, results = [], [], []
    for image_id in range(1, 41):
        time = rng.choice(["day", "night"])
        images.append({"id": image_id, "file_name": f"{image_id:03}.jpg", "time": time})
        detections = [(rng.choice(names), draw_box(), rng.uniform(0.05, 0.55)) for _ in range(rng.randint(0, 2))]
        for name in rng.choices(names, [5, 2, 2, 5, 2], k=rng.randint(0, 6)):
            box = draw_box()
            fields = {"category_id": names.index(name) + 1, "bbox": box, "area": box[2] * box[3], "iscrowd": 0}
            annotations.append({"id": len(annotations) + 1, "image_id": image_id} | fields)
            if rng.random() < (0.95 if time == "day" else 0.8):
                predicted = name if rng.random() < 0.87 else SIMILAR_OBJECTS[name]
                detections.append((predicted, [value + rng.randint(-8, 8) for value in box], rng.uniform(0.2, 1)))
        for name, box, score in detections:
            results.append({"image_id": image_id, "category_id": names.index(name) + 1, "bbox": box, "score": round(score, 3)})
    categories = [{"id": index + 1, "name": name} for index, name in enumerate(names)]
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "instances.json").write_text(json.dumps({"images": images, "categories": categories, "annotations": annotations}) + "\n")
    (directory / "results.json").write_text(json.dumps(results) + "\n")


def write_masks(directory: Path, rng: random.Random) -> None:
    """Sky (0), road (1), tree (2) and car (3). The bottom rows of a true mask are void (255)."""
    for index in range(1, 7):
        horizon = rng.randint(24, 36)
        shapes = [(rng.randint(0, 100), horizon - 20, 22, 24, 2) for _ in range(2)] + [(rng.randint(0, 100), horizon + 6, 24, 12, 3)]
        for side, shift in (("true", 0), ("pred", 3)):
            mask = Image.new("P", (128, 64))
            mask.putpalette(MASK_PALETTE + [0] * (768 - len(MASK_PALETTE)))
            draw = ImageDraw.Draw(mask)
            draw.rectangle((0, horizon + rng.randint(-shift, shift), 128, 64), 1)
            for x, y, width, height, value in shapes:
                x, y = x + rng.randint(-shift, shift), y + rng.randint(-shift, shift)
                draw.ellipse((x, y, x + width, y + height), value)
            if side == "true":
                draw.rectangle((0, 60, 128, 64), 255)
            (directory / side).mkdir(parents=True, exist_ok=True)
            mask.save(directory / side / f"{index:03}.png")


def write_tags(path: Path, rng: random.Random) -> None:
    create_tags = lambda name, length: [f"B-{name}"] + [f"I-{name}"] * (length - 1)
    with path.open("w") as file:
        for _ in range(60):
            record = {"tokens": [], "y_true": [], "y_pred": []}
            for word in rng.choice(TEMPLATES).split():
                tokens = rng.choice(ENTITIES[word]).split() if word in ENTITIES else [word]
                actual = create_tags(word, len(tokens)) if word in ENTITIES else ["O"]
                errors = [["O"] * len(tokens), create_tags("LOC" if word == "ORG" else "ORG", len(tokens)), ["O"] + actual[1:]]
                record["tokens"] += tokens
                record["y_true"] += actual
                record["y_pred"] += rng.choice(errors) if rng.random() < (0.2 if word in ENTITIES else 0.03) else actual
            file.write(json.dumps(record) + "\n")


def main(directory: Path) -> None:
    write_boxes(directory / "boxes", random.Random(1))
    write_masks(directory / "masks", random.Random(1))
    write_tags(directory / "entities.jsonl", random.Random(1))


if __name__ == "__main__":
    main(Path(__file__).resolve().parents[2] / "examples/data")
