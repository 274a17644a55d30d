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

app = command.make_app(
    "The LED node shows a Wallcade server's wall on LEDs and plays its sounds.\n\n"
    "To light a WLED matrix, start `wallcade serve`, and then run `wallcade-node run --wled HOST`."
)


ServerFlag = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="The address of the Wallcade server.",
        show_default="http://127.0.0.1:8080",
    ),
]
ConfigFlag = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A node.toml file, which describes the LEDs and any knobs, buttons or pads.",
    ),
]
WledFlag = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HOST",
        help="The name or IP address of a WLED matrix to light. Repeat the flag for several "
        "matrices, from left to right.",
    ),
]
DataDirFlag = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="The folder that holds the node's key and the settings that it remembers.",
        show_default="the same folder as `wallcade serve`",
    ),
]
NameFlag = Annotated[
    str | None,
    typer.Option(
        "--name",
        metavar="NAME",
        help="A name for this node. With a name, you can choose its LEDs on the server's set-up "
        "page.",
    ),
]
KeyboardFlag = Annotated[
    bool,
    typer.Option(
        "--keyboard",
        help="Use this terminal's keyboard in place of the knobs and buttons on GPIO pins.",
    ),
]


@app.command()
def run(
    server: ServerFlag = None,
    config: ConfigFlag = None,
    wled: WledFlag = None,
    data_dir: DataDirFlag = None,
    keyboard: KeyboardFlag = False,
    name: NameFlag = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,  # see `_end_with_parent`
) -> None:
    """Show the wall and play its sounds.

    The LEDs are given by --wled or --config, or are chosen on the set-up page if the node has a
    --name. With none of those, the wall is drawn in this terminal. Ctrl-C stops the node.
    """
    if name is not None and not is_node_name(name):
        raise Mistake(f"--name: {NAME_RULE}, and begin and end with a letter or a digit.")
    found = read_config(config, server, keyboard, wled or (), named=name is not None)

    async def work() -> None:
        if child:
            loop = asyncio.get_running_loop()
            threading.Thread(
                target=_end_with_parent, args=[loop], name="parent", daemon=True
            ).start()
        await Node(found, data_dir or default_data_dir(), name, child).run()

    _run_until_stopped(work())


@app.command()
def test(
    config: ConfigFlag = None,
    wled: WledFlag = None,
    size: Annotated[
        str | None,
        typer.Option(
            metavar="WxH",
            help="The size of the patterns, such as 32x16.",
            show_default="each output's own size",
        ),
    ] = None,
    keyboard: KeyboardFlag = False,
) -> None:
    """Test the LEDs, the sound and the controls, with no server.

    It shows one test pattern after another, and says what each should look like. It also prints
    each turn of a knob and each press of a button. Ctrl-C ends the test.
    """
    wall_size = None if size is None else parse_size(size)
    _run_until_stopped(
        self_test(read_config(config, keyboard=keyboard, wleds=wled or ()), wall_size)
    )


@app.command()
def doctor(
    server: ServerFlag = None,
    config: ConfigFlag = None,
    data_dir: DataDirFlag = None,
    name: NameFlag = None,
) -> None:
    """Check the config, this machine and the server for faults.

    It says how to mend each fault that it finds, and exits with status 1 if there are any.
    """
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
        print(
            f"Found {faults} fault{'s' * (faults > 1)}. Mend what is marked FAULT, and check again."
        )
        raise typer.Exit(1)
    print("No faults were found. To check the wiring too, run `wallcade-node test`.")


@app.command()
def layout(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A node.toml, or a wiring file from WLED, xLights, Pixelblaze, Fadecandy or "
            "marimapper.",
        ),
    ],
    as_json: Annotated[
        bool,
        typer.Option(
            "--json",
            help="Print JSON with the width, the height and each LED's [x, y], in place of the "
            "drawing.",
        ),
    ] = False,
    width: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_WALL_SIDE,
            help="The width in LEDs, for a file that does not give it.",
        ),
    ] = None,
    height: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_WALL_SIDE,
            help="The height in LEDs, for a file that does not give it.",
        ),
    ] = None,
    wiring: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="If FILE is a WLED gaps file, how its panels are wired: a pattern such as "
            "serpentine, or WLED's cfg.json.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="If FILE is an xLights show, the models or groups to draw, separated by commas.",
        ),
    ] = None,
) -> None:
    """Draw the order in which the LEDs are wired.

    Use it to check a wiring file, or each output of a node.toml, before you light any LEDs.
    """
    show_layout(file, Hints(width, height, model), wiring, as_json=as_json)


def _run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run the coroutine until it returns, or until SIGINT or SIGTERM cancels it."""
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_until_signal(work))


def _end_with_parent(loop: asyncio.AbstractEventLoop) -> None:
    """Stop a node that `wallcade serve` started with --child, once that server has gone.

    The server holds our standard input open, so the input ends however the server ends.
    """
    while os.read(0, 1):
        pass
    # On Windows, os.kill would end the process at once, with the LEDs still lit.
    with suppress(RuntimeError):  # the loop has ended already
        loop.call_soon_threadsafe(signal.raise_signal, signal.SIGTERM)


async def _until_signal(work: Coroutine[Any, Any, None]) -> None:
    loop = asyncio.get_running_loop()
    running = loop.create_task(work)
    # At exit, Python would wait for a name look-up that hangs, so this timer forces the exit. The
    # LEDs are dark long before it fires.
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
