"""`wallcade relay`."""

from typing import Annotated

from typer import Option

from wallcade.commands import options
from wallcade.settings.model import Settings

DEFAULTS = Settings()


def relay(
    redis: Annotated[str, Option(metavar="URL", help="The same as the server's --redis.")],
    host: options.Host = None,
    port: options.Port = DEFAULTS.port,
    max_connections: Annotated[
        int, Option(metavar="N", min=1, help="The most watchers to serve.")
    ] = DEFAULTS.max_connections,
) -> None:
    """Serve more spectators, from what a server publishes on Redis."""
    from wallcade.relay.server import relay
    from wallcade.transport import pacing

    def ready(url: str) -> None:
        print(f"Watch at {url}/", flush=True)

    pacing.run(relay(redis, host, port or 0, max_connections, ready))
