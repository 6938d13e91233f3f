"""Page 02, the live demo."""

from site_builder.pages.live_data import add_data_sets
from site_builder.pages.live_settings import settings_table
from site_builder.pyodide import add_compiler
from site_builder.site import Site
from wgsl.describe import describe
from wgsl.plans import bundle

FOLDER = "02-live"


def build(site: Site) -> None:
    table = settings_table() | {"dataSets": add_data_sets(site, FOLDER)}
    setup = {
        "table": table,
        "compiler": add_compiler(site),
        "objectives": [describe(method["contrast"]) for method in table["methods"]],
        "kernels": bundle(),
    }
    site.render(f"{FOLDER}/index.html", "live/index.html", setup=setup)
