"""Computes the published results: `python -m gaborlab.sfa.experiments [FASTICA_RUN]`."""

import sys

from gaborlab.common.refusal import Refusal
from gaborlab.data.sources import load_images
from gaborlab.sfa.experiments.checks import checks
from gaborlab.sfa.experiments.closed_form import closed_form
from gaborlab.sfa.experiments.complex_cells import complex_cells
from gaborlab.sfa.experiments.limits import limits
from gaborlab.sfa.experiments.results import RESULTS, save_results
from gaborlab.sfa.experiments.stacking import stacking
from gaborlab.sfa.experiments.where_what import where_what
from gaborlab.store import load_run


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
