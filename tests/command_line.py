"""The real `gaborlab` command, for tests."""

import subprocess
import sys
from pathlib import Path

GABORLAB = Path(sys.executable).with_name("gaborlab")


def gaborlab(*words, status=0, **options):
    done = subprocess.run([GABORLAB, *map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(*words, **options):
    """The message of a command that must be refused."""
    done = gaborlab(*words, status=2, **options)
    assert not done.stdout
    assert 1 <= len(done.stderr.splitlines()) <= 2, done.stderr
    return done.stderr
