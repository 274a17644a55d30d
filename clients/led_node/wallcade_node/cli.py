"""The `wallcade-node` command."""

import asyncio
import os
import signal
import threading
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from wallcade_node.config.node_file import read_config
from wallcade_node.diagnose.doctor import examine
from wallcade_node.diagnose.self_test import self_test
from wallcade_node.diagnose.show_layout import show_layout
from wallcade_node.node import Node
from wallcade_node.setup.remote_setup import as_last_assigned, assignment_file
from wallcade_node.wiring.layout import Hints
from wallcade_shared import command
from wallcade_shared.keys import default_data_dir
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import NAME_RULE, is_node_name
from wallcade_shared.protocol import MAX_WALL_SIDE
from wallcade_shared.sizes import parse_size

EXIT_S = 1.5

app = command.make_app("Show a Wallcade wall on LEDs, with its sound.")


ServerFlag = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The server.", show_default="http://127.0.0.1:8080"),
]
ConfigFlag = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file of outputs and stations.")
]
WledFlag = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HOST", help="Show the wall on this WLED. Several stand from left to right."
    ),
]
DataDirFlag = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Where node.key is, and what the node keeps.",
        show_default="the server's default",
    ),
]
NameFlag = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="Take the outputs chosen for it in the set-up."),
]
KeyboardFlag = Annotated[
    bool, typer.Option("--keyboard", help="Work the knobs and buttons from this terminal's keys.")
]


@app.command()
def run(
    server: ServerFlag = None,
    config: ConfigFlag = None,
    wled: WledFlag = None,
    data_dir: DataDirFlag = None,
    keyboard: KeyboardFlag = False,
    name: NameFlag = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,  # of `wallcade serve`
) -> None:
    """Show the wall and play its sounds. With no config and no name, draw it in this terminal."""
    if name is not None and not is_node_name(name):
        raise Mistake(f"--name: {NAME_RULE}, and begins and ends with a letter or a digit.")
    found = read_config(config, server, keyboard, wled or (), named=name is not None)

    async def work() -> None:
        if child:
            loop = asyncio.get_running_loop()
            threading.Thread(
                target=_end_with_parent, args=[loop], name="parent", daemon=True
            ).start()
        await Node(found, data_dir or default_data_dir(), name, child).run()

    _drive(work())


@app.command()
def test(
    config: ConfigFlag = None,
    wled: WledFlag = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="The wall's size.", show_default="each output's own"),
    ] = None,
    keyboard: KeyboardFlag = False,
) -> None:
    """Show test patterns, play a sound, and print what the knobs and buttons do."""
    wall_size = None if size is None else parse_size(size)
    _drive(self_test(read_config(config, keyboard=keyboard, wleds=wled or ()), wall_size))


@app.command()
def doctor(
    server: ServerFlag = None,
    config: ConfigFlag = None,
    data_dir: DataDirFlag = None,
    name: NameFlag = None,
) -> None:
    """Check the config, this machine and the server, and say how to mend each fault."""
    found, folder = read_config(config, server, named=bool(name)), data_dir or default_data_dir()
    if name:
        found = as_last_assigned(found, assignment_file(folder, name))

    async def count_faults() -> int:
        faults = 0
        async for finding in examine(found, folder, name):
            print(finding, flush=True)
            faults += finding.level == "FAULT"
        return faults

    if faults := asyncio.run(count_faults()):
        print(f"Faults to mend: {faults}.")
        raise typer.Exit(1)
    print("No faults. `wallcade-node test` shows whether the wiring is right.")


@app.command()
def layout(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A node.toml, or a file from WLED, xLights, Pixelblaze, Fadecandy or marimapper.",
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the width, the height and each LED's [x, y].")
    ] = False,
    width: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_WALL_SIDE, help="For a file with no width."),
    ] = None,
    height: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_WALL_SIDE, help="For a file with no height."),
    ] = None,
    wiring: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="The wiring that a WLED gaps file belongs to."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Models or groups of an xLights show, with commas."),
    ] = None,
) -> None:
    """Draw the path of the wire in a wiring file, or in each output of a config."""
    show_layout(file, Hints(width, height, model), wiring, as_json=as_json)


def _drive(work: Coroutine[Any, Any, None]) -> None:
    """Do the work until a signal ends it."""
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_until_signal(work))


def _end_with_parent(loop: asyncio.AbstractEventLoop) -> None:
    """The server holds our standard input open, so that it closes however the server ends."""
    while os.read(0, 1):
        pass
    # On Windows, os.kill would end the process at once, with the LEDs still lit.
    with suppress(RuntimeError):  # the loop has ended already
        loop.call_soon_threadsafe(signal.raise_signal, signal.SIGTERM)


async def _until_signal(work: Coroutine[Any, Any, None]) -> None:
    loop = asyncio.get_running_loop()
    running = loop.create_task(work)
    # Python would wait at exit for a name look-up that hangs. The LEDs are dark long before this.
    last_resort = threading.Timer(EXIT_S, os._exit, [0])
    last_resort.daemon = True

    def stop(*_: object) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)  # a second Ctrl-C must not leave LEDs lit
        last_resort.start()
        if not running.done():
            loop.call_soon_threadsafe(running.cancel)

    # loop.add_signal_handler does not exist on Windows.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    await running


def main() -> None:
    command.run(app)
