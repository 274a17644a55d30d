"""`wallcade serve`."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import segno
from typer import Option

from wallcade.commands import options
from wallcade.settings import sources
from wallcade_shared.keys import REDIS_VARIABLE, key_path, key_variable
from wallcade_shared.launch import importing
from wallcade_shared.outputs import wled_flags

if TYPE_CHECKING:
    from wallcade.server import Addresses


def serve(
    host: options.Host = None,
    port: options.Port = None,
    size: options.Size = None,
    wled: Annotated[
        list[str] | None,
        Option(
            metavar="HOST",
            help="Show the wall on this WLED. Repeat the flag for several, from left to right.",
        ),
    ] = None,
    tick_ms: options.TickMs = None,
    game: Annotated[str | None, Option(metavar="NAME|FILE.py", help="Play only this game.")] = None,
    games: options.Games = None,
    reload: Annotated[
        bool, Option("--reload", help="Restart a game when its file is saved.")
    ] = False,
    seed: options.Seed = None,
    data_dir: options.DataDir = None,
    config: options.Config = None,
    public_url: options.PublicUrl = None,
    redis: Annotated[
        str | None,
        Option(
            metavar="URL", envvar=REDIS_VARIABLE, help="Publish the wall on this Redis, for relays."
        ),
    ] = None,
    relay_players: Annotated[
        bool, Option("--relay-players", help="Let the relays serve /play and carry players.")
    ] = False,
    mqtt: Annotated[
        str | None,
        Option(metavar="URL", help="Connect to Home Assistant through this MQTT broker."),
    ] = None,
    https_port: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            max=65535,
            help="The port for HTTPS, which the camera view and the owner's pages need.",
            show_default="8443",
        ),
    ] = None,
    cert: Annotated[
        Path | None,
        Option(metavar="FILE", help="A PEM certificate for HTTPS.", show_default="self-signed"),
    ] = None,
    key: Annotated[
        Path | None, Option(metavar="FILE", help="The private key of the --cert certificate.")
    ] = None,
) -> None:
    """Run the wall's server.

    It prints the addresses at which visitors play and watch, and a link with which you sign in to
    set the wall up. Press Ctrl-C to stop it.
    """
    with importing():
        from wallcade import server
        from wallcade.transport import pacing

    given = sources.read(
        config,
        size,
        host=host,
        port=port,
        tick_ms=tick_ms,
        game=game,
        games=games,
        seed=seed,
        data_dir=data_dir,
        public_url=public_url,
        redis=redis,
        relay_players=relay_players or None,
        mqtt=mqtt,
        https_port=https_port,
        cert=cert,
        key=key,
    )
    wleds = wled_flags(wled or ())
    pacing.run(server.serve(given, reload, partial(_welcome, given.settings.data_dir), wleds))


def _welcome(data_dir: Path, addresses: "Addresses") -> None:
    url, variable = addresses.visitors, key_variable("operator")
    key_place = variable if os.environ.get(variable) else key_path("operator", data_dir)
    with suppress(OSError):  # a full disk under the log is no reason to stop the wall
        print()
        _print_qr(f"{url}/play")
        print(f"\n  Play     {url}/play")
        print(f"  Camera   {addresses.camera}/ar")
        print(f"  Watch    {url}/")
        print(f"  Operate  {addresses.owner}/operator  (the key is in {key_place})")
        if sys.stdout.isatty():  # the sign-in link must not end up in a log file
            print()
            _print_qr(addresses.sign_in_link)
            print(f"\n  Sign in  {addresses.sign_in_link}")
            print("           For you alone, to set the wall up. It works once.")
        print(*(f"           {line}\n" for line in addresses.advice), sep="", flush=True)


def _print_qr(text: str) -> None:
    code = segno.make(text, micro=False)
    code.terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
