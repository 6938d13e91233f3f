import subprocess
import sys

SITE = {"site_builder", "click", "jinja2", "markdown", "markupsafe", "math_core"}
SLOW = {"scipy", "sklearn", "wgpu", "jax", "pandas", "requests", "tifffile", "distributed"}


def test_the_library_loads_neither_the_site_nor_what_is_slow():
    script = "import sys, gaborlab; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.split())
    assert "gaborlab" in loaded
    assert not loaded & (SITE | SLOW)
