"""What the live page's objective compiler knows before Pyodide has started."""

from site_builder.site import Site
from wgsl.describe import describe
from wgsl.presets import PRESETS


def add_compiler(site: Site) -> dict[str, object]:
    return {
        "presets": [
            {"rate": preset.rate, "note": preset.note, "objective": describe(preset.text)}
            for preset in PRESETS
        ],
    }
