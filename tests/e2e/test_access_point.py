"""What the Pi script installs for an access point, seen by a phone in another network namespace."""

import ipaddress
import json
import re
import subprocess
import sys
import time

import pytest

from tests.support.harness import PATIENCE_S
from tests.support.namespaces import Namespace
from tests.support.scratch_pi import ScratchPi

# As NetworkManager starts it for a shared connection. --no-daemon stands in for
# --keep-in-foreground, since a user namespace has no other user to change to.
DNSMASQ = (
    "/usr/sbin/dnsmasq --conf-file=/dev/null --no-hosts --no-daemon --bind-interfaces "
    "--except-interface=lo --clear-on-reload --strict-order --listen-address={address} "
    "--dhcp-range=10.42.0.10,10.42.0.254,60m --dhcp-lease-max=50 --dhcp-leasefile={root}/leases "
    "--conf-dir={root}/etc/NetworkManager/dnsmasq-shared.d --resolv-file=/dev/null"
)
SUCCESS = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
CHECKS = {
    "connectivitycheck.gstatic.com/generate_204": [204, ""],
    "www.google.com/gen_204": [204, ""],
    "captive.apple.com/hotspot-detect.html": [200, SUCCESS],
    "www.apple.com/library/test/success.html": [200, SUCCESS],
    "www.msftconnecttest.com/connecttest.txt": [200, "Microsoft Connect Test"],
    "www.msftncsi.com/ncsi.txt": [200, "Microsoft NCSI"],
    "detectportal.firefox.com/success.txt?ipv4": [200, "success\n"],
    "detectportal.firefox.com/canonical.html": [
        200,
        '<meta http-equiv="refresh" content="0;url=https://support.mozilla.org/kb/captive-portal"/>',
    ],
}
GET = """
import http.client, json, sys
host, _, path = sys.argv[1].partition("/")
connection = http.client.HTTPConnection(host)
connection.request("GET", "/" + path)
response = connection.getresponse()
print(json.dumps([response.status, response.read().decode()]))
"""
LOOK_UP = """
import socket, sys
try:
    print(socket.getaddrinfo(sys.argv[1], 80, getattr(socket, sys.argv[2]))[0][4][0])
except socket.gaierror as error:
    print("try again" if error.errno == socket.EAI_AGAIN else "none")
"""


class Phone:
    """Runs Python in its namespace, with the Pi as its only name server."""

    def __init__(self, namespace, resolv_conf):
        self._namespace = namespace
        self._box = ["bwrap", "--ro-bind", "/", "/", "--tmpfs", "/etc", "--tmpfs", "/run"]
        self._box += ["--ro-bind", resolv_conf, "/etc/resolv.conf", sys.executable, "-Sc"]

    def get(self, url):
        return json.loads(self._namespace.run(*self._box, GET, url))

    def look_up(self, name, family="AF_INET"):
        return self._namespace.run(*self._box, LOOK_UP, name, family).strip()


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    pi = ScratchPi(tmp_path_factory.mktemp("pi"))
    (pi.root / "etc/wallcade").mkdir()
    (pi.root / "etc/wallcade/wall.toml").write_text('port = 8123\ngame = "pong"\nhttps = false\n')
    pi.install("--access-point", "Wall")
    return pi


@pytest.fixture(scope="module")
def phone(pi):
    network = pi.profile["ipv4.addresses"]
    address = network.partition("/")[0]
    (pi.root / "resolv.conf").write_text(f"nameserver {address}\n")
    socket_unit = (pi.root / "etc/systemd/system/wallcade-checks.socket").read_text()
    listen = [f"--listen={each}" for each in re.findall("ListenStream=(.*)", socket_unit)]
    with (
        Namespace() as here,
        here.neighbour(network, "10.42.0.77/24", "wlan0") as there,
        here.neighbour("192.168.1.5/24", "192.168.1.1/24"),  # a cable, which phones are not on
        (pi.root / "server.log").open("w") as log,
    ):
        there.ip(f"route add default via {address}")  # as DHCP tells it
        here.ip(pi.unit("wallcade-address.service")["ExecStart"].removeprefix("ip "))
        here.start(*DNSMASQ.format(address=address, root=pi.root).split())
        proxy = pi.exec_start("wallcade-checks.service")
        here.start("systemd-socket-activate", *listen, *proxy)
        here.start(*pi.exec_start("wallcade.service"), stdout=log, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + PATIENCE_S
        while "Watch" not in (printed := (pi.root / "server.log").read_text()):
            assert time.monotonic() < deadline, printed
            time.sleep(0.05)
        yield Phone(there, pi.root / "resolv.conf")


@pytest.mark.parametrize("url", CHECKS)
def test_an_internet_check_gets_the_answer_that_its_maker_expects(phone, url):
    assert phone.get(url) == CHECKS[url]


def test_android_is_given_no_address_that_it_takes_for_a_network_with_no_internet(phone):
    answer = ipaddress.ip_address(phone.look_up("connectivitycheck.gstatic.com"))
    assert answer in ipaddress.ip_network("192.0.2.0/24")  # for documentation, and so nobody's


def test_windows_finds_the_address_that_it_checks_for(phone):
    assert phone.look_up("dns.msftncsi.com") == "131.107.255.255"


def test_a_phone_that_asks_for_ipv6_is_told_that_there_is_none(phone):
    assert phone.look_up("captive.apple.com", "AF_INET6") == "none"


def test_any_name_leads_to_the_game(phone):
    status, page = phone.get("wall.test/play")
    assert status == 200
    assert "play.js" in page
    assert phone.get("wall.test:8123/play")[0] == 200


def test_the_address_to_join_is_the_access_points_even_with_a_cable_in(phone, pi):
    assert "http://10.42.0.1:8123/play" in (pi.root / "server.log").read_text()
    assert phone.get("10.42.0.1:8123/play")[0] == 200
