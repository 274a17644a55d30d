"""The bodies of the set-up's routes for the camera view."""

from msgspec import Struct


class CameraPhoto(Struct):
    digest: str
    width: int  # of the original, upright, in whose pixels `ar.corners` are given
    height: int


class CameraSetup(Struct):
    photo: CameraPhoto | None  # served as /ar/target.jpg
    corners: tuple[  # as fractions of it
        tuple[float, float], tuple[float, float], tuple[float, float], tuple[float, float]
    ]
    width: int  # of the wall
    height: int
    blocked: list[tuple[int, int, int, int]]
    locked: dict[str, str]  # by "ar.target", "ar.corners" or "wall.blocked", the reason


class CameraState(Struct):
    camera: CameraSetup
