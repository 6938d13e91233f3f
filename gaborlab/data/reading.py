"""Turns the many ways in which a decoder can fail into one refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gaborlab.common.refusal import Refusal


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
    try:
        yield
    except Refusal:
        raise
    # Decoders raise anything from SyntaxError to IndexError on damaged bytes.
    except Exception as error:
        if any(tag in head.lower() for tag in (b"<!doctype html", b"<html")):
            raise Refusal(f"{path} is a web page, not {kind}.") from None
        raise Refusal(f"{path} is cut short, damaged or not {kind}.") from error
