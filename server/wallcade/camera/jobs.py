"""Decodes the camera view's photo, for which the server runs this module as a side process."""

from pathlib import Path

import msgspec

from wallcade.camera.target import read_photo
from wallcade.media import side_process


def do(path: str | None) -> bytes:
    """Return an encoded `Photo`, from the file at this path or else from the attachment."""
    return msgspec.msgpack.encode(read_photo(Path(path) if path else side_process.attachment()))


if __name__ == "__main__":
    side_process.serve(str | None, do)
