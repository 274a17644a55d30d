"""RGBMatrixEmulator stands in for the library, with the adapter that opens no socket or window."""

import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.support.harness import ROOT, free_port
from wallcade_node import Mistake
from wallcade_node.config.output_table import read_output
from wallcade_node.outputs.hub75 import LIBRARY

pytestmark = pytest.mark.slow

WALL = np.random.default_rng(1).integers(0, 256, (64, 32, 3), np.uint8)
REJECTING_LIBRARY = """
import os, signal, sys
class RGBMatrixOptions: pass
def RGBMatrix(options):
    print("Multiplexing can only be one of 0=normal", file=sys.stderr, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""
EMULATED_LIBRARY = """
import os, pathlib, numpy, RGBMatrixEmulator
from RGBMatrixEmulator import RGBMatrixOptions
from RGBMatrixEmulator.adapters.raw_adapter import RawAdapter
pathlib.Path("pid").write_text(str(os.getpid()))
class RGBMatrix(RGBMatrixEmulator.RGBMatrix):
    def SwapOnVSync(self, canvas):
        assert RawAdapter.INSTANCE.options.drop_privileges is False
        canvas = super().SwapOnVSync(canvas)
        numpy.save("shown.npy", RawAdapter.INSTANCE._last_frame())
        return canvas
"""


@pytest.fixture
def open_panels(monkeypatch, tmp_path):
    config = '{"display_adapter": "raw", "allow_adapter_fallback": false}'
    (tmp_path / "emulator_config.json").write_text(config)
    (tmp_path / "rgbmatrix.py").write_text(EMULATED_LIBRARY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)

    def open_panels(wall, **keys):
        config = read_output({"type": "hub75", **keys}, Path(), "output")
        pipeline = config.pipeline(wall.shape[1], wall.shape[0])
        return closing(config.kind(config.settings, pipeline.shape)), pipeline.pixels(wall)

    return open_panels


@pytest.fixture
def shown(open_panels):
    def shown(wall, **keys):
        opened, pixels = open_panels(wall, **keys)
        with opened as panels:
            panels.show(pixels)
            return np.load("shown.npy")

    return shown


def library_process():
    return psutil.Process(int(Path("pid").read_text()))


def test_parallel_chains_show_the_wall_with_no_gamma_added(shown):
    assert np.array_equal(shown(WALL, parallel=2), WALL)


def test_a_chain_stood_on_end_shows_the_wall_turned_clockwise(shown):
    assert np.array_equal(shown(WALL, chain_length=2, rotation=90), WALL[::-1].swapaxes(0, 1))


def test_a_size_that_the_panels_do_not_make_is_refused(shown):
    with pytest.raises(Mistake, match="the panels make 64x32"):
        shown(WALL, cols=64, width=32, height=64)


def test_the_panels_outlive_a_signal_so_that_they_can_be_shown_black(open_panels):
    opened, pixels = open_panels(WALL, parallel=2)
    with opened as panels:
        panels.show(pixels)
        (process := library_process()).terminate()
        panels.show(np.zeros_like(pixels))
    assert not np.load("shown.npy").any()
    assert not process.is_running()


def test_a_crash_of_the_library_is_a_failure_of_that_output_alone(open_panels):
    opened, pixels = open_panels(WALL, parallel=2)
    with opened as panels, pytest.raises(Mistake, match="rpi-rgb-led-matrix stopped"):
        library_process().kill()
        panels.show(pixels)


def test_the_installer_builds_the_commit_that_the_node_asks_for():
    assert f"={LIBRARY}\n" in (ROOT / "scripts/install-pi").read_text()


def test_a_multiplexing_that_the_library_does_not_have_is_refused():
    with pytest.raises(Mistake, match=r"multiplexing.*22"):
        read_output({"type": "hub75", "multiplexing": 23}, Path(), "output")


def test_whatever_else_the_library_dies_of_is_a_mistake_in_its_own_words(spawn, tmp_path):
    (tmp_path / "rgbmatrix.py").write_text(REJECTING_LIBRARY)
    (config := tmp_path / "node.toml").write_text('[[output]]\ntype = "hub75"\nmultiplexing = 22')
    arguments = ["--config", config, "--server", f"127.0.0.1:{free_port()}"]
    node = spawn("wallcade-node", "run", *arguments, env={"PYTHONPATH": tmp_path})
    assert node.wait() == 2
    assert "Multiplexing can only be one of" in node.output


def test_a_missing_library_comes_with_all_that_builds_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rgbmatrix", None)
    config = read_output({"type": "hub75"}, Path(), "output")
    with pytest.raises(Mistake, match="python3-pil") as mistake:
        config.kind(config.settings, (32, 32, 3))
    assert f"{sys.executable} -m pip install" in str(mistake.value)
