"""Works out which axes of an array are rows, columns, colours and images."""

import numpy as np

from gaborlab.common.arrays import Array
from gaborlab.common.memory import require_memory
from gaborlab.common.refusal import Refusal
from gaborlab.data.flattened import are_samples
from gaborlab.data.grey import TO_GREY, grey, rgb
from gaborlab.data.levels import Batch

_CHANNELS = (1, 3, 4)
_LONGEST_ASPECT = 2.5
# Edges carry on from one row or colour to the next, and not from one image to the next.
_UNRELATED, _RELATED = 0.1, 0.25


def images_in_variables(variables: dict[str, Array], origin: str, colour: bool) -> list[Batch]:
    """The images among a file's arrays, and a note of how they were read."""
    found = {
        name: array
        for name, array in variables.items()
        if sum(side > max(_CHANNELS) for side in array.shape) >= 2 or len(variables) == 1
    }
    stacks = {name: array for name, array in found.items() if array.ndim > 2}
    named = {k: array for k, array in found.items() if k.lower().split(".")[-1] == "images"}
    is_list = all(name.startswith("arr_") or name.endswith("}") for name in found)
    chosen = found if is_list else named or stacks or found
    if not chosen:
        raise Refusal(f"{origin} holds no array that is large enough to be an image.")
    if len(chosen) > 1 and chosen is stacks:
        raise Refusal(
            f"{origin} is ambiguous: any of {', '.join(stacks)} could be the images. "
            "Name the right one `images`."
        )
    batches = []
    for name, array in chosen.items():
        stack, layout = _as_stack(array, f"{origin} ({name})" if name else origin)
        values = stack[..., 0].size * (3 if colour else 1)
        require_memory(12 * values, f"The images in {origin}", "Use fewer.")
        note = f"read {name if name and len(chosen) == 1 else 'arrays'} as {layout}"
        notes = [note] + [TO_GREY] * (stack.shape[-1] > 1 and not colour)
        batches.append(Batch(list(rgb(stack) if colour else grey(stack)), stack.dtype, notes))
    return batches


def _as_stack(array: Array, origin: str) -> tuple[Array, str]:
    """A view with the axes image, row, column and channel, and the array's own order in words."""
    size = " × ".join(map(str, array.shape)) or "one number"
    if array.dtype.kind not in "buif":
        raise Refusal(f"{origin} holds values of type {array.dtype.name}, not real numbers.")
    layouts = _layouts(array) if array.size else []
    if not layouts:
        raise Refusal(f"{origin} is an array of {size}, which is not an image or a stack of them.")
    if array.ndim == 2 and (are_samples(array) or are_samples(array.T)):
        raise Refusal(
            f"{origin} is a matrix of {size} that holds samples or flattened patches, not a "
            "picture. Give it to --samples, or in Python pass the array itself to train.\n"
            "If it is a picture, save it with four axes: array[None, :, :, None]."
        )
    if len(layouts) > 1:
        first, second = map(_in_words, layouts)
        raise Refusal(
            f"{origin} is ambiguous: {size} could be {first}, or {second}.\n"
            "Save it with four axes, image × row × column × channel, with 1 channel for grey."
        )
    (layout,) = layouts
    missing = "".join(axis for axis in "NHWC" if axis not in layout)
    padded = array[(..., *[None] * len(missing))]
    return padded.transpose([(layout + missing).index(axis) for axis in "NHWC"]), _in_words(layout)


def _layouts(array: Array) -> list[str]:
    """The orders of axes that the array could have: N images of H × W pixels and C channels."""

    def fits(layout: str) -> bool:
        sides = dict(zip(layout, array.shape, strict=True))
        return min(sides["H"], sides["W"]) > max(_CHANNELS) and sides.get("C", 1) in _CHANNELS

    orders = {2: ["HW"], 3: ["NHW", "HWN"], 4: ["NHWC", "NCHW", "HWCN"]}.get(array.ndim, [])
    layouts = list(filter(fits, orders))
    if array.ndim != 3 or not layouts:
        return layouts
    if len(layouts) == 2:
        return _by_content(array) or _by_shape(array.shape) or layouts
    (layout,) = layouts
    axis = layout.index("N")
    if array.shape[axis] not in (3, 4):
        return layouts
    likeness = _likeness(array.take(range(3), axis), axis)
    colour = layout.replace("N", "C")
    return [layout] * (likeness < _RELATED) + [colour] * (likeness > _UNRELATED)


def _by_content(array: Array) -> list[str]:
    first, last = _likeness(array, 0), _likeness(array, 2)
    if min(first, last) < _UNRELATED and max(first, last) > _RELATED:
        return ["NHW" if first < last else "HWN"]
    return []


def _by_shape(shape: tuple[int, ...]) -> list[str]:
    """The one reading that gives square images or, failing that, the one with usual proportions."""
    aspects = {"NHW": max(shape[1:]) / min(shape[1:]), "HWN": max(shape[:2]) / min(shape[:2])}
    for longest in (1, _LONGEST_ASPECT):
        layouts = [layout for layout, aspect in aspects.items() if aspect <= longest]
        if len(layouts) == 1:
            return layouts
    return []


def _likeness(array: Array, axis: int) -> float:
    """The correlation of the edges in neighbouring slices, over the middle of the array."""
    middle = array[tuple(slice(max(side // 2 - 96, 0), side // 2 + 96) for side in array.shape)]
    with np.errstate(all="ignore"):
        edges = np.moveaxis(np.diff(middle.astype(np.float64), axis=1), axis, 0)
        edges[~np.isfinite(edges)] = 0
        return float(np.nan_to_num((edges[1:] * edges[:-1]).mean() / np.square(edges).mean()))


def _in_words(layout: str) -> str:
    words = {"N": "image", "H": "row", "W": "column", "C": "channel"}
    return " × ".join(words[axis] for axis in layout)
