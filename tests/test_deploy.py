"""The files of deploy/: systemd accepts them, and they fit the programs that they start."""

import asyncio
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import tomllib
from configparser import ConfigParser
from pathlib import Path

import pytest

from tests.support.harness import free_port
from wallcade.settings import sources
from wallcade.wall.session import LOAD_FILE_S, MAX_OVERRUN_S
from wallcade.wall.tick_loop import STUCK_S
from wallcade_node.config.node_file import read_config

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "deploy"
UNITS = SERVER, NODE = "wallcade.service", "wallcade-node.service"


def section(unit, name="Service"):
    parser = ConfigParser(interpolation=None)
    parser.read(DEPLOY / unit)
    return parser[name]


def seconds(text):
    return float(text[:-2]) / 1000 if text.endswith("ms") else float(text)


def complaints(unit, folder, extra=""):
    """What systemd says of a unit. A misspelt key is only a warning, so the status is not all."""
    text = (DEPLOY / unit).read_text().replace("/opt/wallcade/venv", sys.prefix)
    (copy := folder / Path(unit).name).write_text(text + extra)
    command = ["systemd-analyze", "verify", "--recursive-errors=no", copy]
    result = subprocess.run(command, capture_output=True, text=True)
    return (result.stdout + result.stderr) or result.returncode


@pytest.mark.slow
@pytest.mark.parametrize("unit", UNITS)
def test_systemd_finds_no_fault_in_a_unit(unit, tmp_path):
    assert not complaints(unit, tmp_path)
    assert "Restartt" in complaints(unit, tmp_path, extra="[Service]\nRestartt=always\n")


@pytest.mark.slow
def test_systemd_finds_no_fault_in_the_access_points_units(tmp_path):
    shutil.copytree(DEPLOY / "access-point", tmp_path, dirs_exist_ok=True)
    for unit in ("checks.socket", "checks.service", "address.service"):
        assert not complaints(f"access-point/wallcade-{unit}", tmp_path)


@pytest.mark.parametrize("unit", UNITS)
def test_a_hung_service_is_always_started_again_within_ten_seconds(unit):
    service = section(unit)
    assert service["Restart"] == "always"
    assert section(unit, "Unit")["StartLimitIntervalSec"] == "0"
    waits = ("WatchdogSec", "TimeoutAbortSec", "RestartSec")
    assert sum(seconds(service[wait]) for wait in waits) < 10


def test_the_watchdog_is_fed_for_long_enough_to_replace_a_stuck_game():
    assert MAX_OVERRUN_S + LOAD_FILE_S < STUCK_S


def test_a_game_that_the_kernel_kills_for_its_memory_does_not_stop_the_service():
    assert section(SERVER)["OOMPolicy"] == "continue"


def test_the_sample_configs_load_and_fit_each_other_and_the_unit():
    wall, node = sources.load(DEPLOY / "wall.toml"), read_config(DEPLOY / "node.toml")
    assert node.server.endswith(f":{wall.port}")
    assert int(section(SERVER)["LimitNOFILE"]) > wall.max_connections + 1000


def test_the_sample_configs_leave_every_choice_to_the_operators_page():
    assert sources.read(DEPLOY / "wall.toml").locked == {}
    assert tomllib.loads((DEPLOY / "node.toml").read_text()).keys() == {"server"}


def test_the_settings_that_are_commented_out_load_too(tmp_path):
    for name in ("wall.toml", "node.toml"):
        text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", (DEPLOY / name).read_text())
        (tmp_path / name).write_text(text)
    wall = sources.load(tmp_path / "wall.toml")
    assert wall.public_url and wall.wifi
    assert len(read_config(tmp_path / "node.toml").outputs) == 1


@pytest.mark.slow
@pytest.mark.parametrize("unit", UNITS)
async def test_the_command_of_a_unit_says_it_is_ready_and_feeds_the_watchdog(unit, spawn, tmp_path):
    port = free_port()
    wall = f'host = "127.0.0.1"\nport = {port}\nhttps = false\n'
    (tmp_path / "wall.toml").write_text(wall + (DEPLOY / "wall.toml").read_text())
    (tmp_path / "node.toml").write_text(f'server = "127.0.0.1:{port}"\nvolume = 0\n')
    program, *args = section(unit)["ExecStart"].removesuffix("$INSTALL_FLAGS").split()
    args = [re.sub("^/(etc|var/lib)/wallcade", str(tmp_path), arg) for arg in args]
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{folder}/notify")
        systemd.setblocking(False)
        env = {"NOTIFY_SOCKET": f"{folder}/notify", "WATCHDOG_USEC": 500_000, "WATCHDOG_PID": None}
        command = spawn(Path(program).name, *args, env=env)
        async with asyncio.timeout(45):
            heard = [await asyncio.get_running_loop().sock_recv(systemd, 100) for _ in range(3)]
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    assert command.stop() == 0
