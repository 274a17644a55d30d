"""Finds the server that a crowd is to visit, and makes sure that it is a Wallcade."""

import socket
import sys
from urllib.parse import quote, urlsplit

from wallcade.load.crowd import Crowd
from wallcade.load.websocket import Address
from wallcade_shared.hosts import without_page
from wallcade_shared.mistakes import Mistake

SPARE_FILES = 50


def locate(url: str) -> Address:
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme != "http" or not parts.hostname:
            raise ValueError(url)
        host = parts.netloc.encode("idna").decode()
        found = socket.getaddrinfo(parts.hostname, parts.port or 80, type=socket.SOCK_STREAM)
    except ValueError:
        raise Mistake(
            f"--server: `{url}` is not a plain HTTP address. Write it like http://127.0.0.1:8080."
        ) from None
    except OSError as error:
        raise Mistake(f"--server: `{url}` cannot be found: {error.strerror}.") from None
    family, *_, where = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return Address(host, family, where, quote(without_page(parts.path)))


def check_server(address: Address) -> None:
    """Connect one watcher first, so that a wrong address does not get the whole crowd."""
    with Crowd(address) as crowd:
        crowd.gather("watcher", 1)
    for reason in crowd.failed:
        raise Mistake(
            f"--server: no Wallcade lets a watcher in at http://{address.host} ({reason}). "
            "Start `wallcade serve`, or give its address."
        )


def allow_sockets(count: int) -> None:
    """Raise this process's limit on open files, or say that it is too low."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, count + SPARE_FILES), hard))
    except ValueError:
        raise Mistake(
            f"{count} connections are more than the {hard} files that this process may open. "
            "Ask for fewer, or raise `ulimit -n`."
        ) from None
