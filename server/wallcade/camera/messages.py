"""The bodies of the set-up's routes for the camera view. Each answers with `CameraSetup`.

    GET /api/setup/camera
    PUT /api/setup/camera/photo       Uploads a photo. Clears the corners, and keeps the windows.
    DELETE /api/setup/camera/photo    Clears the photo and the corners, and keeps the windows.
    DELETE /api/setup/camera/windows  Clears all windows, with or without a photo.

Corners and windows are the settings `ar.corners` and `wall.blocked`. Windows are part of the wall,
and games steer round them, so a page shows `blocked` and offers to clear it even without a photo.
"""

from msgspec import Struct


class CameraPhoto(Struct):
    digest: str
    width: int  # of the original, upright, in whose pixels `ar.corners` are given
    height: int


class CameraSetup(Struct):
    photo: CameraPhoto | None  # served as /ar/target.jpg
    corners: tuple[  # as fractions of the photo
        tuple[float, float], tuple[float, float], tuple[float, float], tuple[float, float]
    ]
    width: int  # of the wall
    height: int
    blocked: list[tuple[int, int, int, int]]  # the windows, as far as they lie on the wall
    locked: dict[str, str]  # why "ar.target", "ar.corners" or "wall.blocked" is locked


class CameraState(Struct):
    camera: CameraSetup
