"""What `gaborlab sfa` does."""

from pathlib import Path
from typing import Any

from gaborlab.common.refusal import Refusal
from gaborlab.data.samples import read_array
from gaborlab.sfa.stack import Stack
from gaborlab.store import export_arrays
from gaborlab.store.sealing import check_replaceable

_KIND = "slow features"


def analyse_file(
    path: str | Path,
    degree: int = 1,
    outputs: int | None = None,
    stages: int = 1,
    out: str | Path | None = None,
) -> dict[str, Any]:
    """Fit the one array in a file, and describe the outputs. With `out`, also save them."""
    if out is not None:
        if Path(out).suffix.lower() != ".npz":
            raise Refusal(f"{out} must end in .npz.")
        check_replaceable(Path(out), _KIND)
    signal = read_array(path)
    try:
        model = Stack(outputs, degree=degree, stages=stages).fit(signal)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    measures = {"delta": model.delta_, "eta": model.eta_, "autocorrelation": model.autocorrelation_}
    if out is not None:
        export_arrays({"outputs": model.transform(signal), **measures}, out, _KIND)
    return {
        **{name: values.tolist() for name, values in measures.items()},
        "degree": degree,
        "rank": model.stages_[-1].rank,
        "delta_by_stage": [stage.delta.tolist() for stage in model.stages_],
    }
