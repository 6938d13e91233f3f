"""Page 02, the live demo."""

from gaborlab.methods import PLANS
from site_builder.live.data import add_data_sets
from site_builder.live.table import settings_table
from site_builder.pyodide import add_compiler
from site_builder.results.method_groups import TABS
from site_builder.site import Site
from wgsl.derivative import BUMP_WIDTH
from wgsl.describe import describe
from wgsl.functions import FUNCTIONS
from wgsl.plans import bundle

FOLDER = "02-live"


def build(site: Site) -> None:
    table = settings_table() | {"dataSets": add_data_sets(site, FOLDER)}
    setup = {
        "table": table,
        "compiler": add_compiler(site),
        "objectives": [describe(method["contrast"]) for method in table["methods"]],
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
