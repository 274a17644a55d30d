"""All that is public, and so kept for good. Add to these lists with care; take nothing out."""

import json
import re
from importlib.metadata import distribution
from urllib.error import HTTPError

import pytest
from msgspec import Struct, inspect
from typer.main import get_command

import wallcade
import wallcade.cli
import wallcade.kit.physics
import wallcade_node
import wallcade_node.cli
from tests.support.harness import ROOT
from wallcade.scores.leaderboard_routes import ScoreQuery
from wallcade.settings.model import OPERATOR_KEYS, Settings
from wallcade_node.config.node_file import NodeFile
from wallcade_shared import protocol

# fmt: off
NAMES = {
    "wallcade": [
        "Action", "Animation", "Answers", "Button", "Canvas", "Choice", "Color", "Controls", "Dial",
        "Effects", "Game", "Moves", "Number", "Pen", "Player", "Playtest", "Point", "Saved",
        "Shape", "Sprite", "Stick", "Switch", "Table", "Team", "Teams", "Text", "TileMap",
        "TitleCard", "dim", "ease", "mix", "pulse",
    ],
    "wallcade.kit.physics": [
        "Ball", "Body", "Box", "Circle", "Hit", "Leg", "Material", "Segment", "World",
    ],
    "wallcade_node": [
        "Mistake", "Output", "OutputSettings", "Pixels", "StripSettings",
    ],
}
COMMANDS = {
    "wallcade serve": [
        "--cert", "--config", "--data-dir", "--game", "--games", "--host", "--https-port", "--key",
        "--mqtt", "--port", "--public-url", "--redis", "--relay-players", "--reload", "--seed",
        "--size", "--tick-ms", "--wled",
    ],
    "wallcade games": ["--config", "--data-dir", "--games", "--model", "--size", "--wiring"],
    "wallcade get": ["--data-dir", "--server", "ARGUMENT"],
    "wallcade set": ["--data-dir", "--delete", "--file", "--server", "ARGUMENT"],
    "wallcade new": ["ARGUMENT"],
    "wallcade simulate": [
        "--bots", "--config", "--data-dir", "--games", "--gif", "--json", "--model", "--option",
        "--rounds", "--seed", "--size", "--tick-ms", "--wiring", "ARGUMENT",
    ],
    "wallcade pack": ["--config", "--data-dir", "--games", "--output", "ARGUMENT"],
    "wallcade install": ["--config", "--data-dir", "ARGUMENT"],
    "wallcade uninstall": ["--config", "--data-dir", "ARGUMENT"],
    "wallcade restore": ["--config", "--data-dir", "--force", "ARGUMENT"],
    "wallcade replay": [
        "--config", "--data-dir", "--games", "--gif", "--host", "--port", "--rerun", "ARGUMENT",
    ],
    "wallcade poster": ["--config", "--data-dir", "--public-url", "--size", "ARGUMENT"],
    "wallcade relay": ["--host", "--max-connections", "--phone-megabits", "--port", "--redis"],
    "wallcade load": ["--json", "--players", "--seconds", "--server", "--watchers"],
    "wallcade-node run": ["--config", "--data-dir", "--keyboard", "--name", "--server", "--wled"],
    "wallcade-node test": ["--config", "--keyboard", "--size", "--wled"],
    "wallcade-node doctor": ["--config", "--data-dir", "--name", "--server"],
    "wallcade-node layout": [
        "--height", "--json", "--model", "--width", "--wiring", "ARGUMENT",
    ],
}
WALL_KEYS = [
    "ar", "ar.corners", "ar.target", "cert", "data_dir", "flash_limiter", "game", "games", "host",
    "hours", "hours.close", "hours.days", "hours.open", "https", "https_port", "key", "live_input",
    "live_input.channels_per_universe", "live_input.port", "live_input.protocol",
    "live_input.sender", "live_input.start_universe", "max_connections", "mqtt", "phone_megabits",
    "playlist", "port", "public_url", "redis", "relay_players", "replay_megabytes", "seed",
    "tick_ms", "timezone", "wall", "wall.blocked", "wall.height", "wall.sides", "wall.width",
    "wifi", "wifi.name", "wifi.password",
]
OPERATOR_JSON_KEYS = [
    "banned_words", "banner", "blackout", "brightness", "demos", "event_name", "language",
    "message", "message_once", "names", "paused", "picked", "released", "share_leds",
    "slides_between_rounds", "slides_closed", "volume",
]
NODE_KEYS = [
    "output", "rings", "server", "sound_card",
    "station", "station.buttons", "station.buttons.*.debounce_ms",
    "station.buttons.*.pin", "station.buttons.*.pull", "station.edges_per_click", "station.invert",
    "station.knob", "station.pad", "station.remap", "station.ring", "station.ring.clockwise",
    "station.ring.leds", "station.ring.top", "station.seat", "station.sensitivity", "volume",
]
PICTURE_KEYS = [
    "white_balance",
    "brightness", "gamma", "height", "max_fps", "max_milliamps", "mirror", "region", "rotation",
    "width",
]
STRIP_KEYS = [
    *PICTURE_KEYS, "gaps", "holes", "model", "panel_size", "panel_start", "panel_wiring", "skip",
    "start", "wiring",
]
OUTPUT_KEYS = {
    "artnet": [
        *STRIP_KEYS, "channels_per_universe", "color_order", "host", "port", "start_channel",
        "start_universe", "sync",
    ],
    "ddp": [*STRIP_KEYS, "color_order", "host", "port", "start_channel"],
    "hub75": [
        *PICTURE_KEYS, "chain_length", "cols", "disable_hardware_pulsing", "gpio_slowdown",
        "hardware_mapping", "led_rgb_sequence", "limit_refresh_rate_hz", "multiplexing",
        "panel_type", "parallel", "pixel_mapper_config", "pwm_bits", "pwm_lsb_nanoseconds",
        "row_address_type", "rows", "scan_mode",
    ],
    "opc": [*STRIP_KEYS, "channel", "color_order", "host", "port"],
    "sacn": [
        *STRIP_KEYS, "channels_per_universe", "color_order", "host", "interface", "port",
        "priority", "start_channel", "start_universe", "sync",
    ],
    "terminal": [*PICTURE_KEYS],
    "ws281x": [
        *STRIP_KEYS, "color_order", "dma", "pin", "second_pin", "split",
    ],
}
ROUTES = ["/", "/api/scores", "/ar", "/healthz", "/metrics", "/operator", "/play", "/sign"]
OWNERS_ROUTES = ["/api/settings", "/api/status"]
MESSAGES = {
    "Auth": ["changes", "key", "node", "role", "seat", "token", "v"],
    "Hello": ["height", "join_url", "missing", "tick_ms", "token", "v", "width"],
    "State": ["pixels", "tick"],
    "Seated": ["bot", "color", "name", "score", "seat"],
    "Choice": ["game", "seats", "title", "votes"],
    "Show": [
        "ballot", "blackout", "boards", "brightness", "closed", "countdown", "event_name", "game",
        "headline", "instructions", "logo", "loop", "names", "opens", "paused", "phase", "players",
        "playing", "released", "seats", "shared", "sounds", "teams", "title", "volume", "waiting",
        "winner", "winners", "winning_team",
    ],
    "TeamInfo": ["color", "name", "score", "size"],
    "Option": ["color", "label"],
    "ControlInfo": [
        *("color", "kind", "label", "max_length", "name", "newest_only", "options", "tilt"),
        "wraps",
    ],
    "Card": ["secret", "text", "title"],
    "You": [
        "best", "buzzed", "card", "color", "controls", "cues", "input_hz", "kept_out", "mark",
        "name", "note", "picks", "place", "rank", "replay", "score", "seat", "side", "team", "vote",
        "wait_s", "won",
    ],
    "Change": ["coarse", "diff", "tick"],
    "Cue": ["mode", "sound", "tick"],
    "Refused": ["code", "field", "reason"],
    "Stale": ["stale"],
    "Watch": ["fps"],
    "Vote": ["game"],
    "Name": ["name"],
    "Input": ["control", "delta", "value"],
}
# fmt: on


def keys(kind, prefix=""):
    """The dotted names of all the fields below a msgspec type."""
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield prefix + field.encode_name
            yield from keys(field.type, f"{prefix}{field.encode_name}.")
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from keys(member, prefix)
    elif isinstance(kind, inspect.CollectionType):
        yield from keys(kind.item_type, prefix)
    elif isinstance(kind, inspect.DictType):
        yield from keys(kind.value_type, f"{prefix}*.")


def keys_of(struct):
    return sorted(keys(inspect.type_info(struct)))


def commands():
    return {
        f"{program} {name}": sorted(
            flag if flag.startswith("-") else "ARGUMENT"
            for parameter in command.params
            if not parameter.hidden
            for flag in parameter.opts
        )
        for program, app in (
            ("wallcade", wallcade.cli.app),
            ("wallcade-node", wallcade_node.cli.app),
        )
        for name, command in get_command(app).commands.items()
    }


def outputs():
    points = distribution("wallcade").entry_points.select(group="wallcade.outputs")
    return {point.name: keys_of(point.load().Settings) for point in points}


def messages():
    return {
        name: sorted(kind.__struct_encode_fields__)
        for name, kind in vars(protocol).items()
        if isinstance(kind, type) and Struct in kind.__bases__
    }


def test_the_names_to_import_are_these():
    packages = (wallcade, wallcade.kit.physics, wallcade_node)
    assert {package.__name__: sorted(package.__all__) for package in packages} == NAMES


def test_the_commands_and_flags_are_these():
    assert commands() == COMMANDS


def test_the_keys_of_the_configs_are_these():
    assert [key for key in keys_of(Settings) if key not in OPERATOR_KEYS] == WALL_KEYS
    assert sorted(OPERATOR_KEYS) == OPERATOR_JSON_KEYS
    assert keys_of(NodeFile) == NODE_KEYS
    assert outputs() == {name: sorted(listed) for name, listed in OUTPUT_KEYS.items()}


def test_the_fields_of_the_messages_are_these():
    assert protocol.VERSION == 1
    assert messages() == MESSAGES
    assert keys_of(ScoreQuery) == ["game", "limit", "period"]


def test_the_manual_names_every_key():
    manual = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`+[^`]+`+", manual))))
    every = [*WALL_KEYS, *NODE_KEYS, *(key for listed in OUTPUT_KEYS.values() for key in listed)]
    assert {key.rpartition(".")[2] for key in every} - words == set()


@pytest.mark.slow
def test_the_routes_are_served(serve):
    server = serve()
    assert [route for route in ROUTES if not server.get(route)] == []
    assert {server.api("GET", route)[0] for route in OWNERS_ROUTES} == {200}
    assert {server.api("GET", route, key="wrong")[0] for route in OWNERS_ROUTES} == {401}
    with pytest.raises(HTTPError) as missing:
        server.get("/sounds/NAME")
    assert json.load(missing.value)["reason"] == "there is no such sound."
