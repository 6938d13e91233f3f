"""Where the templates and the built browser assets are, in a checkout and in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE.parent
ASSETS = PACKAGE / "assets"
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else ROOT / "templates"
RESULTS_DATA = "01-sparse-coding/data"
"""Within a site."""
