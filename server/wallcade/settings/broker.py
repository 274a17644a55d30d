"""Reads the setting `mqtt`. It is a secret, so no message here quotes any part of it."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from wallcade_shared.hosts import is_host
from wallcade_shared.mistakes import Mistake

MAX_URL_CHARS = 1000
PORTS = {"mqtt": 1883, "mqtts": 8883}
# The password runs to the last @, so that one with #, / or @ in it can be pasted as it is.
URL = re.compile(
    r"(?P<scheme>mqtts?)://(?:(?P<user>[^:]+)(?::(?P<password>.*))?@)?"
    r"(?P<host>[^:/@\[\]]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, repr=False)
class Broker:
    host: str
    port: int
    uses_tls: bool
    user: str | None
    password: str | None

    @classmethod
    def at(cls, url: str) -> "Broker":
        """Parse a broker's address. Raises Mistake if it is not one."""
        url = url.strip()
        if len(url) <= MAX_URL_CHARS and url.isprintable() and (parts := URL.fullmatch(url)):
            scheme, host = parts["scheme"].lower(), parts["host"].strip("[]")
            port = int(parts["port"] or PORTS[scheme])
            user, password = (text and unquote(text) for text in parts.group("user", "password"))
            if is_host(host) and 0 < port < 2**16:
                return cls(host, port, scheme == "mqtts", user, password)
        reason = "write the broker's address like mqtt://user:password@host:1883, or with mqtts://."
        raise Mistake(reason, field="mqtt")
