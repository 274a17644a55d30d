"""`wallcade relay`."""

from typing import Annotated

from typer import Option

from wallcade.commands import options
from wallcade.settings.model import Settings
from wallcade_shared.keys import REDIS_VARIABLE

DEFAULTS = Settings()
PHONE_MEGABITS = 50  # more than a venue's Wi-Fi has, and about what half a core can write


def relay(
    redis: Annotated[
        str, Option(metavar="URL", envvar=REDIS_VARIABLE, help="The same as the server's --redis.")
    ],
    host: options.Host = None,
    port: options.Port = DEFAULTS.port,
    max_connections: Annotated[
        int, Option(metavar="N", min=1, help="The most phones and watchers to serve.")
    ] = DEFAULTS.max_connections,
    phone_megabits: Annotated[
        int, Option(metavar="N", min=1, help="The most to send to all phones in a second.")
    ] = PHONE_MEGABITS,
) -> None:
    """Serve more spectators and players, for a server that publishes on Redis."""
    from wallcade.relay.server import relay
    from wallcade.transport import pacing

    def ready(url: str) -> None:
        print(f"Watch at {url}/", flush=True)

    pacing.run(
        relay(redis, host, port or 0, max_connections, phone_megabits, ready), has_tick=False
    )
