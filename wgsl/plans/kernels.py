"""The hand-written WGSL, and what it asks of a dispatch."""

import re
from pathlib import Path

SOURCES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parent.parent / "kernels").glob("*.wgsl"))
}

OVERRIDE = re.compile(r"override (\w+): (\w+);")
BINDING = re.compile(r"@binding\((\d+)\) var<storage, (\w+)> (\w+)")
