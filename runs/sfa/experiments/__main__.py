"""Computes the published results: `python -m runs.sfa.experiments [FASTICA_RUN]`."""

import sys

from runs.data.sources import load_images
from runs.refusal import Refusal
from runs.sfa.experiments.checks import checks
from runs.sfa.experiments.closed_form import closed_form
from runs.sfa.experiments.complex_cells import complex_cells
from runs.sfa.experiments.limits import limits
from runs.sfa.experiments.results import RESULTS, save_results
from runs.sfa.experiments.stacking import stacking
from runs.sfa.experiments.where_what import where_what
from runs.store import load_run


def main(fastica_run: str = "ica_M192_logcosh") -> None:
    save_results(
        {
            "cells": complex_cells(load_images("olshausen"), load_run(fastica_run)),
            "closed_form": closed_form(),
            "checks": checks(),
            "stacking": stacking(),
            "where_what": where_what(),
            "limits": limits(),
        }
    )
    print(f"Wrote {RESULTS}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(2)
