"""Runs the named benchmarks, or all that this machine can, each in a process of its own."""

import shutil
import subprocess
import sys

ON_A_CPU = (
    *("ica_cpu", "sparse_coding", "encoding", "gabor_fit", "sfa", "commands", "objectives"),
    *("site_build", "site_browser", "live_browser", "demo"),
)
ON_A_GPU = ("batch_gpu", "demo_waits", "demo_features")

for name in sys.argv[1:] or ON_A_CPU + ON_A_GPU * bool(shutil.which("nvidia-smi")):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
