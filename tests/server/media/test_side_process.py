"""Pictures in the side process: one at a time, and within their memory."""

import asyncio
from random import Random

import psutil
import pytest
from PIL import Image

from tests.support.pictures import png_claiming, quarters, saved
from wallcade.camera.live_target import decode_photo
from wallcade.media import side_process
from wallcade.slides import jobs
from wallcade_shared.mistakes import Mistake

pytestmark = pytest.mark.slow


async def test_a_slide_and_the_cameras_photo_are_not_decoded_at_once():
    content, others = saved(quarters()), set(psutil.Process().children())
    slide = side_process.run_on_picture(jobs, jobs.ReadPicture(), "this slide", content)
    both, counts = asyncio.gather(slide, decode_photo(content)), set()
    while not both.done():
        counts.add(len(set(psutil.Process().children()) - others))
        await asyncio.sleep(0.01)
    assert max(counts) == 1
    assert both.result()[1].size == (400, 200)


async def test_a_process_that_outgrows_its_memory_is_ended_with_advice(monkeypatch):
    monkeypatch.setattr(side_process, "MAX_PICTURE_MEMORY", 20_000_000)
    # The result is too large for the pipe, so the process cannot finish while this one stalls.
    noise = Image.frombytes("L", (1000, 1000), Random(1).randbytes(1_000_000))
    with pytest.raises(Mistake, match=r"too little memory.*half its width"):
        await decode_photo(saved(noise))


async def test_a_refusal_names_the_configured_file_and_the_size_that_would_do(tmp_path):
    (path := tmp_path / "wall.png").write_bytes(png_claiming(12_000, 10_000))
    with pytest.raises(Mistake, match=r"wall\.png: ar\.target: .* 6900x5750 pixels"):
        await decode_photo(path)
