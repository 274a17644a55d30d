"""Reads node.toml: the server, the volume, the outputs and the stations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from msgspec import Meta, field

from wallcade_node.config.node_config import NodeConfig
from wallcade_node.config.output_table import read_output
from wallcade_node.outputs.ddp import Ddp
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.stations.settings import StationConfig, StationSettings
from wallcade_shared.config import Section, convert, read_toml, refuse_strays
from wallcade_shared.hosts import is_host, without_page
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import MAX_OUTPUTS, wled_flags
from wallcade_shared.protocol import MAX_WALL_SIDE

MAX_STATIONS = 16
SERVER_KEYS = {"ar", "game", "games", "playlist", "public_url", "tick_ms", "wall", "wifi"}
KEYBOARD_STATION = StationSettings(seat=0, knob=(17, 27), buttons={"fire": 22})  # with no config


class NodeFile(Section, frozen=True, kw_only=True):
    """The top-level keys of node.toml."""

    server: str = "http://127.0.0.1:8080"
    volume: Annotated[float, Meta(ge=0, le=1)] = 1.0
    sound_card: Annotated[str, Meta(min_length=1)] | None = None
    # Each table is checked later, against the settings of its own type.
    output: Annotated[list[dict[str, Any]], Meta(max_length=MAX_OUTPUTS)] = field(
        default_factory=list
    )
    station: Annotated[tuple[StationSettings, ...], Meta(max_length=MAX_STATIONS)] = ()
    rings: dict[str, Any] | None = None  # an output, for the stations' rings


def read_config(
    path: Path | None,
    server: str | None = None,
    keyboard: bool = False,
    wleds: Sequence[str] = (),
    named: bool = False,
) -> NodeConfig:
    """The config in a file, or the default one. The other arguments are flags that override it."""
    file = _read_file(path) if path else NodeFile(station=(KEYBOARD_STATION,) if keyboard else ())
    if server is None:
        server = _server_url(file.server, f"{path}: server")
    else:
        server = _server_url(server, "--server")
    tables = file.output or ([] if named else [{"type": "terminal"}])
    for n, table in enumerate(tables):
        if strays := table.keys() & set(NodeFile.__struct_fields__):
            raise Mistake(f"{path}: output[{n}]: move `{min(strays)}` above the first [[output]].")
    outputs = [read_output(table, path or Path(), f"output[{n}]") for n, table in enumerate(tables)]
    if wleds:
        outputs = [OutputConfig(f"--wled {each.host}", Ddp, each) for each in wled_flags(wleds)]
    return NodeConfig(
        server,
        file.volume,
        tuple(outputs),
        _stations(file, path or Path()),
        _rings(file, path or Path()),
        file.sound_card,
        keyboard,
        side_by_side=len(wleds) > 1,
        own_outputs=bool(outputs),
        source=" ".join([str(path.resolve()) if path else "", *wleds]),
    )


def _read_file(path: Path) -> NodeFile:
    table = read_toml(path)
    refuse_strays(table, path, SERVER_KEYS, "wallcade serve")
    if "type" in table:
        raise Mistake(f"{path}: put the line [[output]] above `type` and the output's other keys.")
    for key in ("output", "station"):
        if isinstance(table.get(key), dict):
            raise Mistake(f"{path}: {key}: write [[{key}]], with double brackets.")
    if isinstance(table.get("rings"), list):
        raise Mistake(f"{path}: rings: write [rings], with single brackets.")
    return convert(table, NodeFile, path)


def _stations(file: NodeFile, path: Path) -> tuple[StationConfig, ...]:
    seats = [station.seat for station in file.station]
    for n, seat in enumerate(seats):
        if seats.index(seat) != n:
            raise Mistake(
                f"{path}: station[{n}].seat: station[{seats.index(seat)}] has seat {seat} too. "
                "Give each station a seat of its own, counting from 0."
            )
    return tuple(StationConfig(f"{path}: station[{n}]", s) for n, s in enumerate(file.station))


def _rings(file: NodeFile, path: Path) -> OutputConfig | None:
    """The output for the stations' rings, which is one row with all their LEDs in it."""
    leds = sum(ring.leds for station in file.station if (ring := station.wired_ring))
    if file.rings is None:
        if leds:
            raise Mistake(
                f"{path}: a station has a `ring`, so add a table [rings] with the output that "
                'drives it, such as type = "ws281x", pin = 21 and dma = 9.'
            )
        return None
    if not 0 < leds <= MAX_WALL_SIDE:
        raise Mistake(
            f"{path}: rings: the stations' rings have {leds} LEDs, but must have 1 to "
            f"{MAX_WALL_SIDE} in all. "
            "Give each station the number of LEDs in its ring, as in ring = 16."
        )
    if shaping := file.rings.keys() & {"width", "height", "region", "rotation", "mirror", "wiring"}:
        raise Mistake(f"{path}: rings: take out `{min(shaping)}`. Each `ring` gives the shape.")
    return read_output({**file.rings, "width": leds, "height": 1}, path, "rings")


def _server_url(text: str, where: str) -> str:
    """The server's URL, from an address as people type it or paste it from a browser."""
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        valid = url.scheme in ("http", "https") and url.port != 0 and is_host(url.hostname or "")
    except ValueError:
        valid = False
    if not valid:
        raise Mistake(f"{where}: `{text}` is not an address. Write it as http://192.168.1.5:8080.")
    return f"{url.scheme}://{url.netloc}{without_page(url.path)}"
