"""Tells a host's name or address from the other things that get typed in its place."""

import ipaddress
import re

PAGE_AT_END = re.compile(r"((?<!:/)/(play|ar|operator|setup|sign))?/*$")


def without_page(address: str) -> str:
    """Strip a page such as /play from the end of an address. A proxy's path is kept."""
    return PAGE_AT_END.sub("", address, count=1)


def is_host(text: str) -> bool:
    if ":" in text or re.fullmatch(r"[\d.]+", text):
        try:
            ipaddress.ip_address(text)
        except ValueError:
            return False
        return True
    return re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", text) is not None


def is_group(host: str) -> bool:
    """Whether packets to this host would go to many machines."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_multicast or host == "255.255.255.255"
