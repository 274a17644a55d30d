"""scripts/install-pi, run against a scratch root."""

import asyncio
import re
import shutil

import numpy as np
import pytest
import zxingcpp

from tests.support.harness import NODE_KEY, OPERATOR_KEY, ROOT, until
from tests.support.receivers import DdpReceiver
from tests.support.scratch_pi import ScratchPi
from tests.support.setup_owner import SetupOwner
from wallcade.data.folder import DataFolder
from wallcade.owner.sign_in import SignInCodes

BOTH = {"wallcade.service", "wallcade-node.service"}
WHEEL = "wallcade-1.0-py3-none-any.whl"


@pytest.fixture
def pi(tmp_path):
    return ScratchPi(tmp_path / "pi")


def scan(screen):
    """The text of the QR code on a dark terminal, where a character is two squares high."""
    rows = [line for line in screen.splitlines() if "█" in line or "▀" in line]
    light = [[char in half for char in row] for row in rows for half in ("█▀", "█▄")]
    return zxingcpp.read_barcode(np.kron(light, np.full((4, 4), 255)).astype(np.uint8)).text


def test_a_blank_pi_gets_both_services_with_their_user_and_configs(pi):
    assert "sudo reboot" in pi.install()
    assert pi.enabled == BOTH
    assert "systemctl restart wallcade wallcade-node" in pi.calls
    assert f"\n{pi.unit('wallcade.service')['User']}:" in (pi.root / "etc/passwd").read_text()
    for command in map(pi.exec_start, BOTH):
        assert (pi.root / command[command.index("--config") + 1]).is_file()
    assert (pi.root / "etc/modprobe.d/wallcade.conf").read_text() == "blacklist snd_bcm2835\n"
    assert "nmcli" not in pi.calls


def test_a_second_run_changes_no_file(pi):
    pi.install("--access-point", "Wall", "--password", "play the wall")
    before = pi.files()
    assert "reboot" not in pi.install()
    assert pi.files() == before
    assert pi.calls.count("pip install -c") == 2


def test_an_upgrade_replaces_the_units_and_loses_nothing_of_the_owners(pi):
    pi.install()
    unit = pi.root / "etc/systemd/system/wallcade.service"
    owners = {
        pi.root / "etc/wallcade/wall.toml": "port = 9000\n",
        pi.root / "etc/wallcade/node.toml": "volume = 0.5\n",
        pi.root / "etc/systemd/journald.conf.d/wallcade.conf": "[Journal]\n",
        pi.root / "etc/modprobe.d/wallcade.conf": "# I need the jack\n",
        pi.root / "var/lib/wallcade/scores.db": "scores",
    }
    for path, text in {**owners, unit: (older := unit.read_text() + "# older\n")}.items():
        path.write_text(text)
    assert ":9000/operator" in pi.install()
    assert {path: path.read_text() for path in owners} == owners
    assert unit.read_text() == (ROOT / "deploy/wallcade.service").read_text()
    assert unit.with_suffix(".service.~1~").read_text() == older


def test_an_upgrade_brings_the_lasting_log_and_the_access_points_new_address(pi):
    pi.install("--access-point", "Wall")
    before = pi.files()
    (pi.root / "etc/systemd/journald.conf.d/50-wallcade-storage.conf").unlink()
    names = pi.root / "etc/NetworkManager/dnsmasq-shared.d/wallcade.conf"
    names.write_text("address=/#/10.42.0.1\n")
    assert "sudo reboot" in pi.install()
    assert pi.files().items() >= before.items()


def test_a_wheel_needs_a_compiler_only_for_strips_on_the_pins(pi):
    (pi.root / WHEEL).touch()
    pi.install("--wheel", WHEEL)
    assert f"/{WHEEL}[gpio,mqtt]" in pi.calls
    assert not re.search("build-essential|pip wheel|ws281x", pi.calls)
    pi.install("--wheel", WHEEL, "--ws281x")
    assert f"/{WHEEL}[gpio,mqtt,ws281x]" in pi.calls
    assert "build-essential" in pi.calls


def test_a_clone_is_built_on_the_disk_and_gets_the_library_for_strips(pi):
    pi.install()
    assert set(re.findall(r"TMPDIR=(.*)/", pi.calls)) == {"/var/tmp"}
    assert "[gpio,mqtt,ws281x]" in pi.calls


def test_a_32_bit_system_is_refused_before_anything_changes(pi):
    (pi.root / "architecture").write_text("armhf\n")
    assert "64-bit" in pi.attempt().stderr
    assert "apt-get" not in pi.calls


def test_a_run_that_lost_the_internet_is_finished_by_the_next(pi):
    (pi.root / "broken/pip").touch()
    assert pi.attempt().returncode == 1
    assert not pi.enabled
    assert not any((pi.root / "var/tmp").iterdir())
    (pi.root / "broken/pip").unlink()
    pi.install()
    assert pi.enabled == BOTH


def test_the_code_on_a_terminal_signs_the_owner_in(pi):
    (pi.root / "var/lib/wallcade").mkdir(parents=True)
    (pi.root / "var/lib/wallcade/operator.key").write_text("my own key & more\n")
    screen = pi.install_at_a_terminal("--access-point=Wall")
    sign_in = SignInCodes("my own key & more", DataFolder(pi.root / "var/lib/wallcade"))
    assert scan(screen) == sign_in.link("https://10.42.0.1:8443")
    assert "will warn once" in screen
    assert "own key" not in pi.calls


def test_output_that_may_be_a_log_only_says_where_the_key_is(pi):
    output = pi.install()
    assert "/var/lib/wallcade/operator.key" in output
    assert OPERATOR_KEY not in output
    assert "█" not in output


def test_a_networks_name_and_password_stay_text_in_a_private_file(pi):
    name, password = "Zoë's $(wall) *", 'a "b" `c` \\ ;$d'
    pi.install("--access-point", name, "--password", password)
    assert (pi.profile["ssid"], pi.profile["wifi-sec.psk"]) == (name, password)
    [profile] = pi.root.glob("etc/NetworkManager/system-connections/*")
    assert profile.stat().st_mode & 0o777 == 0o600


def test_the_access_point_can_be_taken_away_without_a_trace(pi):
    pi.install()
    before = pi.files()
    pi.install("--access-point", "Wall")
    assert pi.enabled == {*BOTH, "wallcade-checks.socket", "wallcade-address.service"}
    pi.install("--no-access-point")
    assert (pi.files(), pi.enabled) == (before, BOTH)


def test_a_pi_runs_only_the_node_until_it_is_given_its_own_server_again(pi):
    pi.install("--server", "https://wall.example")
    pi.install()
    assert pi.enabled == {"wallcade-node.service"}
    assert "--server=https://wall.example" in pi.exec_start("wallcade-node.service")
    pi.install("--own-server")
    assert pi.enabled == BOTH
    assert "wall.example" not in str(pi.exec_start("wallcade-node.service"))


def start_node(pi, spawn):
    _, *args = pi.exec_start("wallcade-node.service")
    return spawn("wallcade-node", *args, env={"WALLCADE_NODE_KEY": None})


async def test_the_pis_node_lights_what_the_browser_chose_even_with_no_server(pi, serve, spawn):
    server = await asyncio.to_thread(serve, "--game", "snake")
    pi.install()
    (pi.root / "var/lib/wallcade/node.key").write_text(NODE_KEY)
    (pi.root / "etc/wallcade/node.toml").write_text(f'server = "{server.url}"')
    node, owner = start_node(pi, spawn), SetupOwner(server.url)
    await owner.node("local")
    writable = pi.root / "var/lib" / pi.unit("wallcade-node.service")["StateDirectory"]
    with DdpReceiver() as leds:
        await owner.put("local", {"type": "ddp", "host": "127.0.0.1", "port": leds.port})
        await until((writable / "node-local.json").exists)
        server.stop()
        node.stop()
        leds.frames.clear()
        node.start()
        await until(lambda: leds.frames and leds.frames[-1].any())


async def test_a_pi_away_from_its_server_shows_a_code_and_keeps_the_key_it_gets(pi, serve, spawn):
    server = await asyncio.to_thread(serve, "--game", "snake")
    assert "journalctl" in pi.install("--server", server.url)
    node, owner = start_node(pi, spawn), SetupOwner(server.url)
    await until(lambda: "/setup" in node.output)
    (pi.root / "journal").write_text(node.output)
    await owner.post("admit", {"code": re.search(r"type (\d+ \d+)", pi.install())[1]})
    await owner.node("far-pi")
    pi.install()
    key = pi.root / "var/lib/wallcade-node/node.key"
    assert key.with_name("node-far-pi.key").read_text().strip() not in ("", NODE_KEY)
    pi.install("--own-server")
    assert key.resolve() == pi.root / "var/lib/wallcade/node.key"


def test_panels_get_their_library_and_take_the_jack(pi):
    blacklist = pi.root / "etc/modprobe.d/wallcade.conf"
    pi.install("--headphone-jack")
    assert not blacklist.exists()
    assert "rpi-rgb-led-matrix" not in pi.calls
    pi.install("--hub75")
    assert "snd_bcm2835" in blacklist.read_text()
    assert "rpi-rgb-led-matrix" in pi.calls


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--access-point"], "needs a value"),
        (["--access-point", "--hub75"], "needs a value"),
        (["--access-point", "My", "Wall"], "in quotes"),
        (["--access-point", "é" * 17], "32 bytes"),
        (["--access-point", "Wall", "--password", "short"], "8 to 63"),
        (["--password", "play the wall"], "goes with --access-point"),
        (["--server", "wall.example\nUser=pi"], "not an address"),
        (["--server", "wall.example", "--access-point", "Wall"], "needs the server on this Pi"),
        (["--wheel", WHEEL], "is not a file"),
        (["--wheel", "/calls"], "a name like"),
        (["--hub75", "--headphone-jack"], "cannot work beside"),
    ],
)
def test_a_wrong_option_is_explained_before_anything_changes(pi, options, cause):
    before = pi.files()
    result = pi.attempt(*options)
    assert result.returncode == 2
    assert cause in result.stderr
    assert pi.files() == before
    assert "apt-get" not in pi.calls


def test_it_asks_for_sudo(pi):
    assert "with sudo" in pi.attempt(uid=1000).stderr


def test_a_pi_with_no_radio_is_refused_an_access_point(pi):
    shutil.rmtree(pi.root / "sys")
    assert "no Wi-Fi" in pi.attempt("--access-point", "Wall").stderr


def test_the_guide_has_every_option(pi):
    options = set(re.findall(r"(?m)^  (--[\w-]+)", pi.install("--help")))
    guide = set(re.findall(r"`(--[\w-]+)", (ROOT / "docs/owners/pi.md").read_text()))
    assert options and options == guide
