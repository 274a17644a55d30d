"""Reads one [[output]] table, finding its type among the installed outputs."""

from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from wallcade_node.outputs.artnet import ArtNet
from wallcade_node.outputs.ddp import Ddp
from wallcade_node.outputs.hub75 import Hub75
from wallcade_node.outputs.interface import Output
from wallcade_node.outputs.opc import Opc
from wallcade_node.outputs.sacn import Sacn
from wallcade_node.outputs.terminal import Terminal
from wallcade_node.outputs.ws281x import Ws281x
from wallcade_node.render.output_config import OutputConfig
from wallcade_node.render.strip_layout import lay_out
from wallcade_node.wiring.files import locate
from wallcade_shared.config import convert
from wallcade_shared.mistakes import Mistake, suggest
from wallcade_shared.outputs import OutputTable, StripSettings, WledSettings

OUTPUT_GROUP = "wallcade.outputs"
WLED = "wled"  # this type has no class: it becomes a DDP output once the WLED has answered
OTHER_NAMES = {"e131": "sacn", "e1.31": "sacn", "neopixel": "ws281x"}


def read_output(table: dict[str, Any], path: Path, key: str) -> OutputConfig:
    """The output in the `table` found at `key` of the file `path`."""
    keys = dict(table)
    name = keys.pop("type", None)
    label = f"{path}: {key} ({name})" if path.name else f"The {name} output"
    if name == WLED and WLED not in entry_points(group=OUTPUT_GROUP).names:
        return OutputConfig(label, Ddp, convert(keys, WledSettings, path, key))
    kind = _find_kind(name, f"{path}: {key}")
    settings, layout = convert(keys, kind.Settings, path, key), None
    if isinstance(settings, StripSettings):
        try:
            if isinstance(settings.wiring, str):
                settings = replace(settings, wiring=locate(settings.wiring, path.parent))
            layout = lay_out(settings)
        except Mistake as mistake:
            raise Mistake(f"{path}: {key}.wiring: {mistake}") from mistake
    return OutputConfig(label, kind, settings, layout)


def built_in_output(name: str, settings: OutputTable) -> OutputConfig:
    """The output for settings that the server has sent, which name no file."""
    if isinstance(settings, WledSettings):
        return OutputConfig(name, Ddp, settings)
    layout = lay_out(settings) if isinstance(settings, StripSettings) else None
    kinds = (ArtNet, Ddp, Hub75, Opc, Sacn, Ws281x)
    kind = next((kind for kind in kinds if kind.Settings is type(settings)), Terminal)
    return OutputConfig(name, kind, settings, layout)


def _find_kind(name: object, where: str) -> type[Output]:
    types = entry_points(group=OUTPUT_GROUP)
    if name is None:
        raise Mistake(f"{where}: add the missing key `type`. {suggest('', {*types.names, WLED})}")
    if not isinstance(name, str) or name not in types.names:
        mend = suggest(str(name), {*types.names, WLED})
        if known := OTHER_NAMES.get(str(name).lower()):
            mend = f'Write type = "{known}".'
        raise Mistake(f"{where}.type: there is no output `{name}`. {mend}")
    try:
        kind: type[Output] = types[name].load()
    except ImportError as error:
        raise Mistake(
            f"{where}.type: `{name}` cannot be loaded: {error}. Install its package again."
        ) from error
    return kind
