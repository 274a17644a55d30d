import zlib

import pytest

from wallcade_shared import frames


def test_pixels_are_zlib_of_rgb_row_by_row():
    frame = frames.decode(zlib.compress(bytes(range(18))), 3, 2)
    assert frame[1, 0].tolist() == [9, 10, 11]
    assert zlib.decompress(frames.encode(frame)) == bytes(range(18))


@pytest.mark.parametrize("size", [17, 19, 10_000_000])
def test_pixels_of_another_size_are_refused(size):
    with pytest.raises(ValueError, match="not those of a 3x2 wall"):
        frames.decode(zlib.compress(bytes(size)), 3, 2)


def test_a_change_is_a_mask_and_then_what_to_add_to_each_marked_pixel():
    before, after = bytes([9] * 27), bytes([9, 10, 8] + [9] * 21 + [0, 9, 9])
    change = frames.encode_change(before, after)
    assert list(zlib.decompress(change, -15)) == [0x80, 0x80, 0, 1, 255, 247, 0, 0]
    assert frames.apply_change(before, change) == after


@pytest.mark.parametrize("plain", [b"", b"\x80", b"\x00abc", b"\x80" + bytes(1_000_000)], ids=len)
def test_a_change_that_does_not_fit_is_refused(plain):
    with pytest.raises(ValueError, match="not one of a picture of 2 pixels"):
        frames.apply_change(bytes(6), zlib.compress(plain, wbits=-15))
