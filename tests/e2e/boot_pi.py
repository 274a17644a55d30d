"""scripts/install-pi and the real units, on a booted Debian. Only `make test-boot` runs these."""

import asyncio
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.booted_pi import (
    BootedPi,
    arm64_emulator,
    build_root,
    native_architecture,
    output_of,
)
from tests.support.harness import ROOT, SLIDER, Client, until
from tests.support.setup_owner import SetupOwner, stand_in_wled

RELEASE = "c86495a"
URL = "http://127.0.0.1:8080"
UNITS = "wallcade", "wallcade-node"
SIDE = 16
WALL = f'game = "/etc/wallcade/slider.py"\n[wall]\nwidth = {SIDE}\nheight = {SIDE}\n'
WAIT_S = 180  # under emulation
INSTALL_CLONE = "/root/clone/scripts/install-pi"
INSTALL_WHEEL = f"{INSTALL_CLONE} --wheel /root/dist/wallcade-*.whl"


@pytest.fixture
def pi(request):
    """It has a copy of the work tree, the wheel, and a config for a game of ten presses."""
    architecture = getattr(request, "param", native_architecture())
    is_emulated = architecture != native_architecture()
    with ExitStack() as stack:
        if is_emulated:
            stack.enter_context(arm64_emulator())
        root = Path(tempfile.mkdtemp(prefix="wallcade-boot-", dir="/var/tmp"))
        stack.callback(output_of, "rm", "-rf", "--one-file-system", root)
        root.chmod(0o755)
        build_root(root, architecture)
        (root / "root/clone").mkdir()
        copy = f"git ls-files -co --exclude-standard | tar -cT - | tar -xC {root}/root/clone"
        output_of("sh", "-c", copy, cwd=ROOT)
        shutil.copytree(ROOT / "dist", root / "root/dist")
        (root / "etc/wallcade").mkdir()
        (root / "etc/wallcade/wall.toml").write_text(WALL)
        shutil.copy(SLIDER, root / "etc/wallcade")
        pi = stack.enter_context(BootedPi(root, is_emulated))
        stack.callback(lambda: print(pi.run("journalctl -n 80 -u wallcade -u wallcade-node")))
        yield pi


@pytest.fixture
async def wled():
    async with stand_in_wled(SIDE, SIDE) as leds:
        yield leds


def owner_of(pi):
    return SetupOwner(URL, (pi.root / "var/lib/wallcade/operator.key").read_text().strip())


async def until_answer(owner, path, condition=bool):
    async with asyncio.timeout(WAIT_S):
        while not condition(answer := await owner.call("GET", path)):  # noqa: ASYNC110
            await asyncio.sleep(0.2)
    return answer


async def choose(pi, wled):
    owner = owner_of(pi)
    await until_answer(owner, "status", lambda status: status["nodes"])
    await owner.put("local", {"type": "ddp", "host": wled.address.partition(":")[0]})


async def is_lit(wled):
    wled.frames.clear()
    await until(lambda: wled.picture(SIDE, SIDE) is not None and wled.frames[-1].any(), WAIT_S)
    return True


async def win_a_round(pi, wled):
    """Play as a phone does, see the dot move on the WLED, and return the scores."""
    owner = owner_of(pi)
    before = await owner.call("GET", "scores")
    player = await (await Client().connect(URL, "player")).join()
    await until(lambda: player.show["phase"] == "play" and player.you["seat"] is not None, WAIT_S)
    for slide, x in ((1.0, SIDE - 1), (0.0, 0)):
        await player.input("slide", slide)
        lit = [player.you["seat"] * SIDE + x]
        await until(
            lambda lit=lit: wled.frames and list(wled.frames[-1].any(axis=1).nonzero()[0]) == lit
        )
    for _ in range(10):
        await player.tap("tap")
    scores = await until_answer(owner, "scores", lambda scores: len(scores) > len(before))
    await player.close()
    assert [each["score"] for each in scores] == [10] * (len(before) + 1)
    return scores


def check_units(pi):
    for unit in UNITS:
        assert (pi.property(unit, "SubState"), pi.property(unit, "NRestarts")) == ("running", "0")
    assert "Traceback" not in pi.run("journalctl -b -u wallcade -u wallcade-node")


def check_sandboxes(pi):
    """A container may be unable to set a sandbox up, and systemd then goes on without one."""
    for unit in UNITS:
        process = f"/proc/{pi.property(unit, 'MainPID')}"
        assert pi.run(f"awk '/^(NoNewPrivs|Seccomp):/ {{print $2}}' {process}/status") == "1\n2"
        assert "Read-only file system" in pi.run(f"! touch {process}/root/etc/wallcade/written")
        assert not pi.run(f"ls {process}/root/root")


def check_log_outlasts_a_reboot(pi):
    boot = pi.run("tr -d - </proc/sys/kernel/random/boot_id")
    pi.reboot()
    assert "Started wallcade.service" in pi.run(f"journalctl --boot {boot} -u wallcade")


async def test_the_wheel_makes_a_wall_that_outlasts_a_hang_and_a_reboot(pi, wled):
    assert "Wallcade is installed" in pi.run(INSTALL_WHEEL)
    assert not pi.run("for each in cc gcc node npm; do command -v $each || true; done")
    pi.run("/opt/wallcade/venv/bin/python -c 'import evdev, gpiozero'")
    await choose(pi, wled)
    scores = await win_a_round(pi, wled)
    await owner_of(pi).call("PATCH", "settings", {"timezone": "Asia/Calcutta"})
    check_units(pi)
    check_sandboxes(pi)

    for unit in UNITS:
        pi.run(f"kill -STOP {pi.property(unit, 'MainPID')}")
        await until(lambda unit=unit: pi.property(unit, "NRestarts") == "1")
        await until(lambda unit=unit: pi.property(unit, "SubState") == "running")
        assert "Watchdog timeout" in pi.run(f"journalctl -u {unit}")
        assert await is_lit(wled)

    check_log_outlasts_a_reboot(pi)
    assert await is_lit(wled)
    assert await owner_of(pi).call("GET", "scores") == scores
    await win_a_round(pi, wled)
    check_units(pi)

    # A wheel must replace what is installed even if its version is the same.
    pi.run("echo 'raise SystemExit(1)' >$(echo /opt/wallcade/venv/lib/*/*/wallcade/cli.py)")
    pi.run(INSTALL_WHEEL)
    assert await is_lit(wled)


async def test_a_clone_upgrades_the_last_release_with_its_data(pi, wled):
    output_of("git", "archive", "--prefix=release/", "-o", pi.root / "root/release.tar", RELEASE)
    # That release unpacks Node in /tmp, where it does not fit.
    pi.run("cd /root && tar -xf release.tar && TMPDIR=/var/tmp release/scripts/install-pi")
    await choose(pi, wled)
    scores, owner = await win_a_round(pi, wled), owner_of(pi)
    await owner.call("PATCH", "settings", {"event_name": "Fiesta"})

    assert "Wallcade is installed" in pi.run(INSTALL_CLONE)
    check_units(pi)
    check_log_outlasts_a_reboot(pi)
    assert await is_lit(wled)
    [kept] = await owner.call("GET", "scores")
    assert kept.items() >= scores[0].items()
    assert (await owner.call("GET", "settings"))["event_name"] == "Fiesta"
    await win_a_round(pi, wled)
    check_units(pi)


def test_the_access_points_units_answer_a_phones_check_after_a_reboot(pi):
    """There is no radio, so NetworkManager loads the profile but brings no network up."""
    settings = pi.root / "etc/NetworkManager/conf.d/hands-off.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("[main]\ndns=none\n[keyfile]\nunmanaged-devices=*\n")
    pi.run("""
        apt-get update && apt-get install -y --no-install-recommends network-manager curl
        systemctl start NetworkManager
        ip link add wlan0 type veth
    """)
    pi.run(f"{INSTALL_WHEEL} --access-point Wall --password 'play the wall'")
    pi.reboot()
    assert pi.run("nmcli -g 802-11-wireless.mode connection show wallcade") == "ap"
    assert pi.run("ip route get 192.0.2.1").startswith("local ")
    assert pi.run("curl -sw '%{http_code}' http://192.0.2.1/generate_204") == "204"
    pi.run(f"{INSTALL_WHEEL} --no-access-point")
    assert "192.0.2.1" not in pi.run("ip route show table local")


def test_pip_installs_from_a_git_url(pi):
    pi.run("""
        apt-get update && apt-get install -y --no-install-recommends git python3-venv
        cd /root/clone && git init && git add .
        git -c user.name=Test -c user.email=test@example.com commit -m Test
        python3 -m venv /root/venv
        TMPDIR=/var/tmp /root/venv/bin/pip install git+file:///root/clone
        /root/venv/bin/wallcade --help
    """)
    assert list(pi.root.glob("root/venv/lib/*/site-packages/wallcade_web/**/play.js"))


@pytest.mark.parametrize("pi", ["arm64"], indirect=True)
async def test_a_round_is_played_on_a_pis_own_architecture(pi, wled):
    assert "Wallcade is installed" in pi.run(INSTALL_WHEEL)
    assert pi.run("/opt/wallcade/venv/bin/python -c 'import os; print(os.uname()[4])'") == "aarch64"
    await choose(pi, wled)
    await win_a_round(pi, wled)
    check_units(pi)
    check_sandboxes(pi)
