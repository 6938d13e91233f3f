"""What can be done with a set of units, whether it has just been trained or has been loaded."""

import base64
import html
import io
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.store.coding import Coder
from gaborlab.store.pictures import sheet_image

if TYPE_CHECKING:
    from PIL.Image import Image

    from gaborlab.store.run import Run


class Model(ABC):
    """K units over samples of D values. `train` and `load_run` each return one."""

    @property
    @abstractmethod
    def coder(self) -> Coder:
        """The final units, with what turns samples into their responses."""

    @property
    @abstractmethod
    def basis(self) -> Floats | None: ...

    @property
    @abstractmethod
    def patch_shape(self) -> tuple[int, ...] | None: ...

    @property
    @abstractmethod
    def run(self) -> "Run":
        """The same units in the same order, with all their measures."""

    def transform(self, X: ArrayLike, **knobs: object) -> Floats:
        """The N × K responses to N × D samples, or to N × side × side patches.

        Sparse coding infers them, and takes knobs for that, such as `noise_variance`. Neurons
        give σ of their input.

        >>> model = gaborlab.load_run("sn_M256_nohomeo")
        >>> model.transform(np.zeros((3, 16, 16))).shape
        (3, 256)
        """
        return self.coder.encode(X, knobs)

    def inverse_transform(self, codes: ArrayLike) -> Floats:
        """The N × D samples that N × K responses stand for.

        >>> gaborlab.load_run("ica_M192_logcosh").inverse_transform(np.eye(192)).shape
        (192, 256)
        """
        return self.coder.decode(codes)

    def sheet(self) -> "Image":
        """The basis functions as a Pillow image, each tile at its own scale, with grey for zero.

        >>> gaborlab.load_run("ica_M192_logcosh").sheet().size
        (956, 956)
        """
        if self.basis is None:
            raise Refusal(f"{self.run.name} was kept as metrics, so it has no tiles to draw.")
        return sheet_image(self.basis, self.patch_shape)

    def save(self, folder: str | Path, *, replace: bool = False) -> None:
        """Write an ordinary run. A different run in `folder` is refused, unless `replace` is set.

        >>> gaborlab.load_run("ica_M192_logcosh").save("my-runs/copy")
        """
        from gaborlab.store.saving import save_run

        save_run(self.run, folder, replace)

    def _repr_html_(self) -> str:
        """For notebooks."""
        run, picture = self.run, ""
        if run.record.patch_shape and run.space:
            file = io.BytesIO()
            self.sheet().save(file, "PNG")
            source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
            picture = f'<img src="{source}" alt="The basis functions" style="max-height: 36em">'
        lines = [html.escape(line) for line in (repr(self), run.record.scores) if line]
        return f"<p>{'<br>'.join(lines)}</p>{picture}"


def outline(
    title: str,
    units: int,
    patch_shape: tuple[int, ...] | None,
    steps: int,
    converged: bool | None,
    diverged_at: int | None,
) -> str:
    """A model in one line."""
    tiles = f" of {' × '.join(map(str, patch_shape))}" if patch_shape else ""
    verdict = {None: "", True: ", converged", False: ", not converged"}[converged]
    verdict = verdict if diverged_at is None else f", diverged at step {diverged_at:,}"
    return f"<{title}: {units:,} units{tiles}, {steps:,} steps{verdict}>"
