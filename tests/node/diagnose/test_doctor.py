import json

import pytest
from gpiozero import Device

from tests.node.boards import HDMI, USB_SPEAKER, fake_pi, sound_cards
from tests.node.stations.hardware import GAMEPAD, pins, plug  # noqa: F401
from tests.support.harness import NODE_KEY, free_port
from wallcade_node.config.node_file import read_config
from wallcade_node.diagnose.doctor import examine
from wallcade_node.stations import pads

STRIP = '[[output]]\ntype = "ws281x"\nwidth = 18\nheight = 18\nmax_milliamps = 4000\n'
KNOB = "[[station]]\nseat = 0\nknob = [17, 27]\n"
NETWORK = '[[output]]\nhost = "127.0.0.1"\nwidth = 256\nheight = 128\n'
SPI_READY = {
    "dev/spidev0.0": "",
    "boot/firmware/config.txt": "dtparam=spi=on\ncore_freq=500\ncore_freq_min=500\n",
}


@pytest.fixture
def doctor(tmp_path, monkeypatch, pins):  # noqa: F811
    async def findings(text, server=None, **pi):
        fake_pi(monkeypatch, tmp_path / "pi", **pi)
        (path := tmp_path / "node.toml").write_text(text)
        config = read_config(path, server or f"127.0.0.1:{free_port()}")
        return [finding async for finding in examine(config, tmp_path)]

    return findings


def faults(findings):
    return [
        str(each) for each in findings if each.level == "FAULT" and "No answer" not in each.text
    ]


@pytest.mark.parametrize(
    ("config", "pi", "problem", "mend"),
    [
        (STRIP, {"modules": ["snd_bcm2835"]}, "will not start", "blacklist snd_bcm2835"),
        (STRIP + "dma = 11", {}, "DMA 11 cannot drive a strip. The node will not", "dma = 9"),
        (
            '[[output]]\ntype = "hub75"\nrow_address_type = 3',
            {"model": "5 Model B Rev 1.0"},
            "0 or 2 only. The node will not start",
            "Pi 4",
        ),
        ('sound_card = "usb"', {"files": sound_cards(HDMI)}, "cards: `vc4hdmi0`", "`sound_card`"),
        (STRIP, {"root": False}, "needs root", "root"),
        (STRIP, {"model": "5 Model B Rev 1.0"}, "Pi 5", "pin = 10"),
        (
            STRIP.replace("18", "20") + "pin = 10",
            {"files": SPI_READY},
            "SPI buffer",
            "spidev.bufsiz",
        ),
        (STRIP.replace("18", "32"), {}, "24 frames a second", "second_pin"),
        (STRIP.replace("4000", "300"), {}, "even when dark", "max_milliamps"),
        (STRIP + KNOB.replace("27", "18"), {}, "GPIO 18 is also used by", "another pin"),
        (NETWORK + 'type = "opc"', {}, "an OPC channel", "`region`"),
        (NETWORK + 'type = "artnet"\nstart_universe = 32767', {}, "past the last", "Lower"),
        (KNOB + "buttons = { fire = 17 }", {}, "buttons.fire: GPIO 17 is also", "another pin"),
        (KNOB.replace("27", "9"), {"files": SPI_READY}, "system uses GPIO 9", "dtparam=spi=on"),
        (STRIP + '[rings]\ntype = "ws281x"\npin = 21\n' + KNOB + "ring = 8", {}, "DMA 10", "`dma`"),
    ],
)
async def test_each_problem_is_found_and_comes_with_its_mend(doctor, config, pi, problem, mend):
    [fault] = faults(await doctor(config, **pi))
    assert problem in fault
    assert mend in fault.partition("Mend: ")[2]


async def test_dma_11_still_serves_on_a_pi_3(doctor):
    assert faults(await doctor(STRIP + "dma = 11", model="3 Model B Rev 1.2")) == []


async def test_the_sound_cards_are_listed_with_the_one_that_plays(doctor):
    findings = await doctor("", files=sound_cards(HDMI, USB_SPEAKER))
    [text] = [each.text for each in findings if "Sound cards" in each.text]
    assert "`vc4hdmi0` (vc4-hdmi - vc4-hdmi-0); `Device` (USB-Audio" in text
    assert "plays on `Device`" in text


@pytest.mark.parametrize(("keys", "noted"), [("", True), ("gamma = 1", False)])
async def test_opc_is_told_that_fadecandy_applies_gamma_too(doctor, keys, noted):
    findings = await doctor(f'[[output]]\ntype = "opc"\nhost = "127.0.0.1"\n{keys}')
    assert any("set gamma = 1" in each.mend for each in findings) == noted


@pytest.mark.parametrize(("kernel", "count"), [("6.1.21-v8+", 0), ("6.12.25+rpt-rpi-v8", 1)])
async def test_gpiozeros_own_pins_are_a_fault_from_kernel_6_6(doctor, monkeypatch, kernel, count):
    monkeypatch.setattr(Device, "pin_factory", type("NativeFactory", (), {})())
    found = faults(await doctor(KNOB, files={"proc/sys/kernel/osrelease": kernel}))
    assert ["apt install python3-lgpio" in fault for fault in found] == [True] * count


async def test_a_strip_with_no_limit_is_told_what_it_could_draw(doctor):
    findings = await doctor(STRIP.replace("max_milliamps = 4000", "brightness = 0.5"))
    assert faults(findings) == []
    notes = "\n".join(each.text for each in findings if each.level == "note")
    assert "324 LEDs draw up to 10.0 A" in notes
    assert "no sound card" in notes


async def test_pads_are_listed_and_a_station_without_one_is_a_fault(doctor, plug, monkeypatch):  # noqa: F811
    plug(GAMEPAD, name="Big Pad", port="usb-1.3")
    config = "[[station]]\nseat = 0\npad = true\n[[station]]\nseat = 1\npad = true"
    findings = await doctor(config)
    assert any("station[0]: has the pad `Big Pad` at usb-1.3" in each.text for each in findings)
    [fault] = faults(findings)
    assert "station[1]: its pad was not found" in fault
    assert "Plug it in" in fault
    monkeypatch.setattr(pads.os, "access", lambda path, mode: False)
    assert "usermod -aG input" in faults(await doctor(config))[0]


@pytest.mark.slow
async def test_the_server_and_the_key_are_tried(doctor, serve, monkeypatch):
    server = serve("--size", "18x18")
    monkeypatch.setenv("WALLCADE_NODE_KEY", NODE_KEY)
    findings = await doctor(STRIP + KNOB, server.url)
    assert "FAULT" not in {finding.level for finding in findings}
    assert "wall of 18x18, and accepts the node key" in findings[1].text
    [fault] = faults(await doctor(STRIP + "region = [9, 0, 18, 18]", server.url))
    assert "reaches past the wall" in fault
    for key, problem in [("wrong", "refuses this node"), ("", "the stations cannot play")]:
        monkeypatch.setenv("WALLCADE_NODE_KEY", key)
        [fault] = faults(await doctor(KNOB, server.url))
        assert problem in fault
        assert ("Set WALLCADE_NODE_KEY" if key else "Type the node's code") in fault


@pytest.mark.slow
def test_the_command_fails_when_there_is_a_fault(spawn):
    doctor = spawn("wallcade-node", "doctor", "--server", f"127.0.0.1:{free_port()}")
    assert doctor.wait() == 1
    assert "FAULT  No answer from" in doctor.output
    assert "Mend: Start `wallcade serve`" in doctor.output


@pytest.mark.slow
def test_a_named_node_is_checked_with_the_outputs_that_the_page_chose(spawn, tmp_path):
    strip = {"type": "ws281x", "width": 18, "height": 18}
    wled = {"type": "wled", "host": f"127.0.0.1:{free_port()}"}
    kept = {"outputs": [strip, wled]}
    (tmp_path / "node-garden.json").write_text(json.dumps(kept))
    flags = ["--server", f"127.0.0.1:{free_port()}", "--data-dir", tmp_path, "--name", "garden"]
    doctor = spawn("wallcade-node", "doctor", *flags)
    assert doctor.wait() == 1
    assert "FAULT  Output 1 (ws281x)" in doctor.output
    assert "FAULT  Output 2 (wled at 127.0.0.1" in doctor.output


@pytest.mark.slow
def test_run_refuses_a_pin_that_is_used_twice(spawn, tmp_path):
    (config := tmp_path / "node.toml").write_text(STRIP + KNOB.replace("27", "18"))
    node = spawn("wallcade-node", "run", "--config", config, "--server", f"127.0.0.1:{free_port()}")
    assert node.wait() == 2
    assert "station[0].knob: GPIO 18 is also used by" in node.output
