"""`wallcade-node doctor`: checks a config against this machine and the server."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from wallcade_node import machine
from wallcade_node.audio.cards import choose_card, list_cards
from wallcade_node.config.node_config import NodeConfig
from wallcade_node.config.wled import ask_wled
from wallcade_node.connection.auth import Credentials, key_mend
from wallcade_node.connection.connection import Connection
from wallcade_node.discovery import ASK_S
from wallcade_node.hardware import DEFAULT_SIZE
from wallcade_node.render.levels import CHANNEL_MA
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.stations import pads
from wallcade_node.stations.gpio import load_gpiozero
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import (
    IDLE_MA,
    NetworkSettings,
    OpcSettings,
    StripSettings,
    is_multicast,
)
from wallcade_shared.protocol import Hello

DEFAULT_FPS = 60
SMOOTH_FPS = 30
LOOK_UP_S = 5.0
CHECK_ARRIVAL = "Run `wallcade-node test` to see whether the picture arrives."
# Pins that the kernel takes when a line in config.txt asks it to.
BUS_PINS = {
    "dtparam=i2c_arm=on": (2, 3),
    "dtparam=spi=on": (7, 8, 9, 10, 11),
    "enable_uart=1": (14, 15),
}


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "FAULT"]
    text: str
    mend: str = ""

    def __str__(self) -> str:
        return f"{self.level:7}{self.text}" + (f"\n{'':7}Mend: {self.mend}" if self.mend else "")


async def examine(
    config: NodeConfig, data_dir: Path, name: str | None = None
) -> AsyncIterator[Finding]:
    yield Finding("ok", f"The config is valid. This is {machine.board() or 'not a Raspberry Pi'}.")
    hello, finding = await _check_server(config, Credentials(data_dir, name, config.source))
    yield finding
    size = (hello.width, hello.height) if hello else DEFAULT_SIZE
    outputs = []
    for output in config.outputs:
        try:
            outputs.append(await asyncio.wait_for(ask_wled(output), ASK_S))
        except TimeoutError:
            yield Finding(
                "FAULT",
                f"{output.name}: no answer from the WLED.",
                "Switch it on, or check `host`.",
            )
        except Mistake as mistake:
            yield Finding("FAULT", str(mistake))
    config = replace(config, outputs=tuple(outputs))
    for name, problem in config.problems(*size):
        refusal = " The node will not start like this." if problem.harmful else ""
        yield Finding("FAULT", f"{name}: {problem.text}{refusal}", problem.mend)
    for output in config.all_outputs:
        for finding in (
            *_check_speed(output, size, hello),
            *_check_current(output, size),
            *_check_gamma(output),
        ):
            yield finding
        if is_multicast(output.settings):
            yield Finding("ok", f"{output.name}: sends by multicast. {CHECK_ARRIVAL}")
        elif isinstance(output.settings, NetworkSettings):
            yield await _look_up(output.name, output.settings.host)
    for finding in (*_check_regions(config, hello), *_check_sound(config), *_check_pins(config)):
        yield finding
    async for finding in _check_pads(config):
        yield finding


async def _check_server(
    config: NodeConfig, credentials: Credentials
) -> tuple[Hello | None, Finding]:
    key, connection = credentials.key(), Connection(lambda event, payload: None)
    data_dir = credentials.data_dir
    try:
        await connection.open(config.server, credentials.auth(key))
    finally:
        await connection.close()
    if refusal := connection.refusal:
        mend = "Install the same version of Wallcade on the server and on this node."
        if key and refusal.code == "unauthorized":
            credentials.refused.add(key)
            if credentials.key():
                return await _check_server(config, credentials)
            mend = key_mend(data_dir)
        return None, Finding("FAULT", f"{config.server} refuses this node: {refusal.reason}", mend)
    if not (hello := connection.hello):
        text = "No answer from {}, so the checks below assume a wall of {}x{}."
        mend = (
            "Start `wallcade serve`, or give its address with --server, or as `server` in the "
            "config."
        )
        return None, Finding("FAULT", text.format(config.server, *DEFAULT_SIZE), mend)
    found = f"{config.server} has a wall of {hello.width}x{hello.height}"
    if key:
        return hello, Finding("ok", f"{found}, and accepts the node key.")
    if config.stations:
        text = f"{found}, but with no node key the stations cannot play."
        return hello, Finding("FAULT", text, key_mend(data_dir))
    text = f"{found}, but with no node key this node is served after the phones."
    return hello, Finding("note", text, key_mend(data_dir))


def _check_speed(
    output: OutputConfig, size: tuple[int, int], hello: Hello | None
) -> Iterator[Finding]:
    if (max_fps := output.requirements(*size).max_fps) is None:
        return
    wanted = 1000 / hello.tick_ms if hello else DEFAULT_FPS
    text = f"{output.name}: can show {max_fps:.0f} frames a second, and the game has {wanted:.0f}."
    if max_fps >= wanted:
        yield Finding("ok", text)
    else:
        mend = (
            "Split the LEDs over more wires. Add a `second_pin`, or use several outputs with a "
            "`region` each."
        )
        if not isinstance(output.settings, StripSettings):
            mend = "Raise `limit_refresh_rate_hz`, or take it out of the config."
        yield Finding("note" if max_fps >= SMOOTH_FPS else "FAULT", text, mend)


def _check_current(output: OutputConfig, size: tuple[int, int]) -> Iterator[Finding]:
    settings, leds = output.settings, output.led_count(*size)
    if not isinstance(settings, StripSettings):
        return
    white_amps = leds * (IDLE_MA + 3 * CHANNEL_MA * settings.brightness) / 1000
    text = f"{output.name}: {leds} LEDs draw up to {white_amps:.1f} A at 5 V"
    mend = "Set `max_milliamps` to 80% of what the supply gives, as in 8000 for 10 A."
    if (limit := settings.max_milliamps) is None:
        yield Finding("note", f"{text}, and the node sets no limit.", mend)
    elif limit <= leds * IDLE_MA:
        yield Finding("FAULT", f"{text}, and over the limit of {limit:g} mA even when dark.", mend)
    else:
        yield Finding("ok", f"{text}, and are limited to {limit / 1000:g} A.")


async def _look_up(name: str, host: str) -> Finding:
    try:
        async with asyncio.timeout(LOOK_UP_S):
            found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        mend = "Switch the receiver on, or give its IP address as `host`."
        return Finding("FAULT", f"{name}: the name {host} cannot be found.", mend)
    return Finding("ok", f"{name}: sends to {found[0][4][0]}. {CHECK_ARRIVAL}")


def _check_regions(config: NodeConfig, hello: Hello | None) -> Iterator[Finding]:
    for output in config.outputs:
        x, y, width, height = output.settings.region or (0, 0, 0, 0)
        if hello and (x + width > hello.width or y + height > hello.height):
            mend = "Move the region, or give the server a larger --size."
            yield Finding("FAULT", f"{output.name}: `region` reaches past the wall.", mend)
        if hello and (mismatch := output.size_mismatch(hello.width, hello.height)):
            yield Finding("note", f"{output.name} {mismatch.text}", mismatch.mend)


def _check_sound(config: NodeConfig) -> Iterator[Finding]:
    if not config.volume:
        return
    cards = list_cards()
    listed = f"Sound cards: {'; '.join(map(str, cards)) or 'none'}."
    try:
        card = choose_card(config.sound_card)
    except LookupError as error:
        yield Finding(
            "FAULT", f"{error} {listed}", "Plug it in, or set `sound_card` to one of those."
        )
        return
    if cards:
        chosen = f"`{card.id}`" if card else "the system's default"
        yield Finding(
            "ok", f"{listed} Sound plays on {chosen}. To choose another, set `sound_card`."
        )
    elif machine.pi_generation():
        yield Finding("note", "There is no sound card.", "Plug in a USB one, or set volume = 0.")


def _check_gamma(output: OutputConfig) -> Iterator[Finding]:
    if isinstance(output.settings, OpcSettings) and output.settings.gamma != 1:
        text = f"{output.name}: applies gamma, and Fadecandy's server would apply it again."
        yield Finding("note", text, "If the receiver is a Fadecandy, set gamma = 1.")


def _check_pins(config: NodeConfig) -> Iterator[Finding]:
    used = [(station.name, pin) for station in config.stations for pin, _ in station.settings.pins]
    if not used:
        return
    for line, pins in BUS_PINS.items():
        for name, pin in used:
            if pin in pins and machine.boots_with(line):
                mend = (
                    f"Choose another pin, or take {line} out of {machine.boot_file('config.txt')}."
                )
                yield Finding("FAULT", f"{name}: the system uses GPIO {pin} as well.", mend)
    try:
        backend = type(load_gpiozero().Device.pin_factory).__name__
    except Mistake as mistake:
        yield Finding("FAULT", "The knobs and buttons cannot be read.", str(mistake))
    else:
        yield Finding("ok", f"Knobs and buttons are read on {len(used)} pins, by {backend}.")


async def _check_pads(config: NodeConfig) -> AsyncIterator[Finding]:
    if not (stations := [station for station in config.stations if station.settings.pad]):
        return
    try:
        devices = pads.open_devices()
    except Mistake as mistake:
        yield Finding("FAULT", "The pads cannot be read.", str(mistake))
        return
    seen = "; ".join(f"`{device.name}` at {device.phys}" for device in devices)
    yield Finding("ok", f"Devices with buttons: {seen or 'none'}.")
    mend = "Plug it in, or set `pad` to part of a name or port above."
    if pads.has_forbidden_devices():
        mend = "You may not read some devices. Run `sudo usermod -aG input $USER` and log in again."
    pool = pads.PadPool(station.settings.pad for station in stations)
    for station in stations:
        if device := await pool.take(station.settings.pad):
            with closing(device):
                yield Finding(
                    "ok", f"{station.name}: has the pad `{device.name}` at {device.phys}."
                )
        else:
            yield Finding("FAULT", f"{station.name}: its pad was not found.", mend)
