"""Turns the many ways in which a decoder can fail into one refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gaborlab.common.refusal import Refusal

# What files turn out to be, by their first bytes.
_IMPOSTORS = {
    rb"version https://git-lfs": "a Git LFS pointer, not {}. Fetch the file with `git lfs pull`",
    rb"(\.\./)*(/|\.git/)annex/": "a git-annex pointer, not {}. Fetch it with `git annex get`",
    rb"(?i)\W*(<[?!][^>]*>\s*)*<(!doctype )?html": "a web page, not {}",
    rb"(?s)....ftyp(hei[cxms]|hev[cx])": "in the HEIC format. Export it as JPEG or PNG",
    rb"\0\0\0\x0cJXL ": "in the JPEG XL format. Export it as JPEG or PNG",
    rb"%PDF-": "a PDF document, not {}",
    rb"\x1f\x8b\x08": "compressed with gzip. Unpack it first",
    rb"\x89HDF\r\n": "in the HDF5 format. Save its array with numpy.save",
}


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Refuse `path`, with the cause, if the block fails to decode it as `kind`."""
    try:
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror}.") from None
    if not head:
        raise Refusal(f"{path} is empty.")
    for signature, truth in _IMPOSTORS.items():
        if re.match(signature, head):
            raise Refusal(f"{path} is {truth.format(kind)}.")
    try:
        yield
    except Refusal:
        raise
    # Decoders raise anything from SyntaxError to IndexError on damaged bytes.
    except Exception as error:
        raise Refusal(f"{path} is cut short, damaged or not {kind}.") from error
