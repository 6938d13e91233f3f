"""Writes exports that end in their own checksum, so that only an untouched one is replaced."""

import hashlib
import re
import stat
import struct
import zlib
from pathlib import Path

from gaborlab.common.refusal import Refusal
from gaborlab.store.atomic import write_files

_MARK = b"Exported by gaborlab"
_SEAL = re.compile(_MARK + rb" as ([a-z ]+) [0-9a-f]{64}")
_REACH = 256
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


def write_sealed(data: bytes, path: Path, kind: str) -> None:
    """Write a .npz, .png or .gif file. `kind` says what it is an export of, such as "a run"."""
    check_replaceable(path, kind)
    write_file(_sealed(data, path.suffix.lower(), kind), path)


def write_file(data: bytes, path: Path) -> None:
    # Through a link, as other programs write; a rename would replace the link itself.
    target = path.resolve() if path.is_symlink() else path
    write_files(target.parent, {target.name: data})


def content_to_replace(path: Path) -> bytes:
    """What writing to `path` would destroy. A rename would even destroy a read-only file."""
    try:
        data, mode = path.read_bytes(), path.stat().st_mode
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from error
    if not mode & stat.S_IWUSR:
        raise Refusal(f"{path} is read-only. Choose another name.")
    return data


def check_replaceable(path: Path, kind: str) -> None:
    if not (data := content_to_replace(path)):
        return
    seal = _SEAL.search(data, max(0, len(data) - _REACH))
    if _MARK not in data:
        cause = "exists, and gaborlab did not write it"
    elif not seal or not _is_intact(data, seal, path.suffix.lower()):
        cause = "may have been changed since gaborlab wrote it"
    elif (earlier := seal[1].decode()) != kind:
        cause = f"is an export of {earlier}, not of {kind}"
    else:
        return
    raise Refusal(f"{path} {cause}. Remove it, or choose another name.")


def _sealed(data: bytes, suffix: str, kind: str) -> bytes:
    """The seal is a comment, the last thing in the file that its format allows."""
    length = len(_seal(b"", kind))
    if suffix == ".npz":
        head = data[:-2] + struct.pack("<H", length)
    elif suffix == ".gif":
        head = data[:-1] + b"\x21\xfe" + bytes([length])
    else:
        head = data.removesuffix(_PNG_END) + struct.pack(">I", 8 + length) + b"tEXtComment\0"
    return head + _ending(head, suffix, kind)


def _is_intact(data: bytes, seal: re.Match[bytes], suffix: str) -> bool:
    return data[seal.start() :] == _ending(data[: seal.start()], suffix, seal[1].decode())


def _ending(head: bytes, suffix: str, kind: str) -> bytes:
    seal = _seal(head, kind)
    png_tail = struct.pack(">I", zlib.crc32(b"tEXtComment\0" + seal)) + _PNG_END
    return seal + {".npz": b"", ".gif": b"\0;", ".png": png_tail}[suffix]


def _seal(head: bytes, kind: str) -> bytes:
    return _MARK + f" as {kind} {hashlib.sha256(head).hexdigest()}".encode()
