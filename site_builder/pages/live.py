"""Page 02, the live demo."""

from gaborlab.methods import PLANS
from site_builder.live.data import add_data_sets
from site_builder.live.table import settings_table
from site_builder.results.method_groups import TABS
from site_builder.site import Site
from wgsl.derivative import BUMP_WIDTH
from wgsl.describe import describe
from wgsl.functions import FUNCTIONS
from wgsl.plans import bundle
from wgsl.presets import PRESETS

FOLDER = "02-live"
EXAMPLE = {
    "method": "agf",
    "contrast": next(preset.text for preset in PRESETS if " where " in preset.text),
    # With few patches for so many dimensions, a steep G can single one out.
    "knobs": {"patches": 20_000, "dims": 128, "units": 64, "steps": 1000},
}
"""What the opening page offers to steer."""


def build(site: Site) -> None:
    table = settings_table() | {"dataSets": add_data_sets(site, FOLDER)}
    setup = {
        "table": table,
        "presets": [{"note": each.note, "objective": describe(each.text)} for each in PRESETS],
        "defaults": [{"objective": describe(each["contrast"])} for each in table["methods"]],
        "example": EXAMPLE,
        "kernels": bundle(PLANS),
    }
    site.render(
        f"{FOLDER}/index.html",
        "live/index.html",
        setup=setup,
        functions=list(FUNCTIONS),
        bump_width=BUMP_WIDTH,
        published_tabs=TABS if site.runs is None else {},
    )
