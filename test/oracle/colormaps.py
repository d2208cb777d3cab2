"""Write matplotlib's colour tables, and a digest of each for the tests."""

import base64
import hashlib
import json
from pathlib import Path

import matplotlib
import numpy as np

# The random cases draw from these.
NAMES = "jet Greens Blues Greys Oranges Purples Reds YlGnBu viridis cividis magma plasma inferno RdBu coolwarm".split()


ALL_NAMES = """viridis plasma inferno magma cividis Greys Purples Blues Greens Oranges Reds YlOrBr YlOrRd OrRd PuRd RdPu BuPu
GnBu PuBu YlGnBu PuBuGn BuGn YlGn binary gist_yarg gist_gray gray grey bone pink spring summer autumn winter cool Wistia hot
afmhot gist_heat copper PiYG PRGn BrBG PuOr RdGy RdBu RdYlBu RdYlGn Spectral coolwarm bwr seismic berlin managua vanimo
jet turbo cubehelix""".split()


def get_table(name: str) -> bytes:
    return matplotlib.colormaps[name](np.arange(256), bytes=True)[:, :3].tobytes()


def main(root: Path) -> None:
    # A reversed map is computed anew, and some of its entries round the other way; so both are stored.
    tables = {name + suffix: get_table(name + suffix) for name in ALL_NAMES for suffix in ("", "_r")}
    encoded = {name: base64.b64encode(colors).decode() for name, colors in tables.items()}
    (root / "src/colormap/tables.json").write_text(json.dumps(encoded, indent=1) + "\n")
    digests = {name: hashlib.sha1(colors).hexdigest() for name, colors in tables.items()}
    (root / "test/fixtures/colormaps.json").write_text(json.dumps(digests, indent=1) + "\n")
