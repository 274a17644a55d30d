"""Pictures in the side process: one at a time, and within their memory."""

import asyncio
import subprocess
import sys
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

# `decoding_cost.PYTHON_BYTES` allows for these. Run `bench.pictures` before you add to them.
LIBRARIES = {"PIL", "pi_heif", "pillow_heif", "numpy", "msgspec", "rapidfuzz", "regex"}
LIBRARIES |= {"platformdirs", "psutil", "typing_extensions", "cython_runtime"}


@pytest.mark.parametrize("module", ["wallcade.slides.jobs", "wallcade.camera.jobs"])
def test_no_other_library_takes_the_memory_that_is_promised_to_a_picture(module):
    code = f"import sys; old = set(sys.modules); import {module}; print(*sys.modules.keys() - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.partition(".")[0] for name in loaded if not name.startswith(("_", "wallcade"))}
    assert packages - sys.stdlib_module_names <= LIBRARIES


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
