"""The Open Lighting Architecture's daemon, as a receiver or sender that someone else wrote."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.harness import until

UNPACKED = Path(sys.prefix, "ola")
FETCH_UNIVERSES = """
import sys, urllib.request
for number in sys.argv[1:]:
    print(urllib.request.urlopen(f"http://127.0.0.1:9090/get_dmx?u={number}").read().decode())
"""


def unpack():
    """Debian's package and the libraries it lacks. Installed, it would start a daemon."""
    if UNPACKED.exists():
        return
    with tempfile.TemporaryDirectory(dir=sys.prefix) as name:
        folder = Path(name)
        (folder / "lists" / "partial").mkdir(parents=True)
        (folder / "archives" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::lists={folder}/lists"]
        apt += ["-o", f"Dir::Cache={folder}", "-o", "Debug::NoLocking=true"]
        subprocess.run([*apt, "update"], check=True)
        download = ["install", "--download-only", "--reinstall", "--no-install-recommends"]
        subprocess.run([*apt, *download, "ola", "libola1"], check=True)
        for package in folder.glob("archives/*.deb"):
            subprocess.run(["dpkg", "-x", package, folder / "files"], check=True)
        with suppress(OSError):  # another test process was quicker
            (folder / "files").rename(UNPACKED)


class Ola:
    """Runs one plugin. It broadcasts, so it takes a Namespace, and ends with that."""

    def __init__(self, namespace, folder, plugin, settings):
        unpack()
        self._namespace = namespace
        libraries = UNPACKED / "usr/lib" / sysconfig.get_config_var("MULTIARCH")
        self._env = {"PATH": os.environ["PATH"], "LD_LIBRARY_PATH": str(libraries)}
        for library in libraries.glob("libola*.so.*"):
            name = library.name.partition(".")[0].removeprefix("libola")
            (folder / f"ola-{name}.conf").write_text("enabled = false\n")
        (folder / f"ola-{plugin}.conf").write_text(f"enabled = true\n{settings}\n")
        as_a_user = ["unshare", "--map-user=1"]  # it refuses to run as root
        options = ["--config-dir", folder, "--no-register-with-dns-sd"]
        self._daemon = namespace.start(
            *as_a_user, UNPACKED / "usr/bin/olad", *options, env=self._env
        )

    async def patch(self, universes, as_output=False):
        """Give the plugin's input or output ports, by their numbers, these universes."""
        device = (await until(self._find_device))[1]
        direction = [] if as_output else ["--input"]
        for port, universe in universes.items():
            self._run("ola_patch", *direction, "-d", device, "-p", port, "-u", universe)

    def send(self, universe, values):
        self._run("ola_set_dmx", "-u", universe, "-d", ",".join(map(str, values)))

    def read(self, universes):
        printed = self._namespace.run(
            sys.executable, "-IS", "-c", FETCH_UNIVERSES, *universes, env=self._env
        )
        return [bytes(json.loads(values)) for values in re.findall(r"\[[^]]*\]", printed)]

    def _find_device(self):
        assert self._daemon.poll() is None
        with suppress(subprocess.CalledProcessError):
            return re.search(r"Device (\d+):", self._run("ola_dev_info"))

    def _run(self, tool, *arguments):
        return self._namespace.run(UNPACKED / "usr/bin" / tool, *arguments, env=self._env)
