"""`wallcade relay`."""

from typing import Annotated

from typer import Option

from wallcade.commands import options
from wallcade.settings.model import Settings
from wallcade_shared.keys import REDIS_VARIABLE

DEFAULTS = Settings()
# This is more than a venue's Wi-Fi carries, and about what half a core can write.
PHONE_MEGABITS = 50


def relay(
    redis: Annotated[
        str,
        Option(
            metavar="URL",
            envvar=REDIS_VARIABLE,
            help="The Redis on which the server publishes, as given to its own --redis.",
        ),
    ],
    host: options.Host = None,
    port: options.Port = DEFAULTS.port,
    max_connections: Annotated[
        int, Option(metavar="N", min=1, help="The most phones and watchers to serve.")
    ] = DEFAULTS.max_connections,
    phone_megabits: Annotated[
        int,
        Option(
            metavar="N", min=1, help="The most megabits a second to send to all phones together."
        ),
    ] = PHONE_MEGABITS,
) -> None:
    """Serve more spectators and players through Redis.

    Start `wallcade serve --redis URL` first. To let relays carry players as well as spectators,
    also give the server --relay-players.
    """
    from wallcade.relay.server import relay
    from wallcade.transport import pacing

    def ready(url: str) -> None:
        print(f"Watch at {url}/", flush=True)

    pacing.run(
        relay(redis, host, port or 0, max_connections, phone_megabits, ready), has_tick=False
    )
