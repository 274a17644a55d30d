"""Debian Trixie under its own systemd, in a container with a Pi Zero 2 W's memory and /tmp.

It shares the network of the tests, which scripts/test-boot has set apart from the machine's.
"""

import ast
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

MEMORY_BYTES = 512 * 2**20
EMULATED_MEMORY_BYTES = 1024 * 2**20  # QEMU keeps its translated code in every process
TMP_SIZE = "200M"
BOOT_S = 300  # under emulation
SHUTDOWN_S = 30
PACKAGES = "systemd-sysv,dbus,python3,ca-certificates,iproute2,tzdata"
CGROUPS = Path("/sys/fs/cgroup")
BINARY_FORMATS = Path("/proc/sys/fs/binfmt_misc")
CERTIFICATES = "/etc/host-certificates.crt"
# What Raspberry Pi OS adds to Debian, as far as the installer meets it. Only its own archive has
# python3-lgpio, so an empty package stands in for that.
PI_OS_FILES = {
    "usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf": "[Journal]\nStorage=volatile\n",
    "etc/modprobe.d/raspi-blacklist.conf": "",
    "etc/hostname": "raspberrypi\n",
    "root/lgpio/DEBIAN/control": (
        "Package: python3-lgpio\nVersion: 0\nArchitecture: all\n"
        "Maintainer: Wallcade\nDescription: An empty stand-in\n"
    ),
}
# Trixie's systemd needs the unified hierarchy, whichever the machine has mounted.
START = """
    mount -t cgroup2 none /sys/fs/cgroup 2>/dev/null
    exec systemd-nspawn --boot --register=no --keep-unit --resolv-conf=copy-host --timezone=off "$@"
"""


def output_of(*command, **options):
    result = subprocess.run(
        [*map(str, command)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout.strip()


def native_architecture():
    return output_of("dpkg", "--print-architecture")


def bootstrap(folder, *options):
    """Trixie comes from this machine's mirror, or from mmdebstrap's own if it has none."""
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    output_of("mmdebstrap", *options, "trixie", folder, *mirrors.split()[:1])


@contextmanager
def arm64_emulator():
    """While this is open, the kernel runs arm64 programs through Trixie's QEMU."""
    if not (BINARY_FORMATS / "register").exists():
        output_of("mount", "-t", "binfmt_misc", "none", BINARY_FORMATS)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        bootstrap(folder, "--variant=extract", "--include=qemu-user")
        rule = Path(folder, "usr/share/qemu/binfmt.d/qemu-aarch64.conf").read_text().split(":")
        program = f"{folder}/usr/bin/qemu-aarch64"
        # mmdebstrap needs a rule with the usual name. If the machine has its own, that one stays,
        # and the kernel prefers ours because it is newer.
        usual_name = rule[1]
        name = Path(folder).name if (BINARY_FORMATS / usual_name).exists() else usual_name
        (BINARY_FORMATS / "register").write_text(":".join(["", name, *rule[2:6], program, rule[7]]))
        try:
            yield
        finally:
            (BINARY_FORMATS / name).write_text("-1")


def build_root(root, architecture):
    """systemd itself is never emulated, since it could then set up no sandbox."""
    native = native_architecture()
    architectures = ",".join(dict.fromkeys([architecture, native]))
    packages = f"--include=systemd:{native},{PACKAGES}"
    bootstrap(root, "--variant=minbase", f"--architectures={architectures}", packages)
    for name, text in PI_OS_FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    output_of("chroot", root, "sh", "-c", "dpkg-deb --build /root/lgpio && dpkg -i /root/lgpio.deb")
    shutil.copy(ssl.get_default_verify_paths().cafile, f"{root}{CERTIFICATES}")


def registry_variables():
    """They lead pip and npm to the registries that this machine uses."""
    variables = {"PIP_CERT": CERTIFICATES, "NODE_EXTRA_CA_CERTS": CERTIFICATES}
    for line in output_of(sys.executable, "-m", "pip", "config", "list").splitlines():
        key, _, value = line.partition("=")
        if key.endswith(".index-url"):
            variables["PIP_INDEX_URL"] = ast.literal_eval(value)
    variables["npm_config_registry"] = output_of("npm", "config", "get", "registry", cwd="/")
    return variables


class MemoryLimit:
    """Control groups for the container. They hold it to so much memory, with no swap."""

    def __init__(self, name, memory_bytes):
        if (CGROUPS / "cgroup.controllers").exists():
            self.groups = [CGROUPS / name]
            limits = {"memory.max": memory_bytes, "memory.swap.max": 0}
        else:  # memory is still in a hierarchy of its own, where we stay inside our present group
            ours = Path("/proc/self/cgroup").read_text().partition(":memory:/")[2].split("\n")[0]
            self.groups = [CGROUPS / "memory" / ours / name, CGROUPS / "unified" / name]
            limits = {"memory.limit_in_bytes": memory_bytes, "memory.swappiness": 0}
        for group in self.groups:
            group.mkdir()
        for key, value in limits.items():
            (self.groups[0] / key).write_text(str(value))

    def shell_lines_to_join(self):
        return "".join(f"echo $$ >{group}/cgroup.procs || exit\n" for group in self.groups)

    def remove(self):
        output_of("find", *self.groups, "-depth", "-type", "d", "-delete")


class BootedPi:
    def __init__(self, root, is_emulated):
        self.root = root
        self._memory_bytes = EMULATED_MEMORY_BYTES if is_emulated else MEMORY_BYTES
        self._variables = registry_variables()

    def __enter__(self):
        self._limit = MemoryLimit(self.root.name, self._memory_bytes)
        try:
            self._boot()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._container.terminate()  # which shuts it down in order
        with suppress(subprocess.TimeoutExpired):
            self._container.wait(SHUTDOWN_S)
        self._container.terminate()  # the second time, at once
        self._container.wait()
        self._limit.remove()

    def _boot(self):
        script = self._limit.shell_lines_to_join() + START
        options = [f"--directory={self.root}", f"--tmpfs=/tmp:size={TMP_SIZE},mode=1777"]
        options += ["--capability=CAP_NET_ADMIN"]
        self._container = subprocess.Popen(
            ["unshare", "--mount", "sh", "-c", script, "sh", *options], stdin=subprocess.DEVNULL
        )
        deadline = time.monotonic() + BOOT_S
        while not self._has_booted():
            assert self._container.poll() is None, "systemd-nspawn has ended"
            assert time.monotonic() < deadline, "it did not boot"
            time.sleep(0.5)

    def _has_booted(self):
        children = psutil.Process(self._container.pid).children()
        if not children:
            return False
        self._enter = ["nsenter", "--all", f"--target={children[-1].pid}"]
        command = [*self._enter, "systemctl", "is-active", "--quiet", "multi-user.target"]
        return subprocess.run(command, capture_output=True).returncode == 0

    def run(self, script):
        """What a shell script prints. It runs as root, within the memory, and must succeed."""
        variables = [f"--setenv={name}={value}" for name, value in self._variables.items()]
        options = ["--wait", "--pipe", "--quiet", "--collect", "--expand-environment=no"]
        return output_of(
            *self._enter, "systemd-run", "--uid=root", *options, *variables, "sh", "-ec", script
        )

    def reboot(self):
        subprocess.run([*self._enter, "systemctl", "reboot"])  # which may not live to answer
        self._container.wait(BOOT_S)
        self._boot()

    def property(self, unit, name):
        return output_of(*self._enter, "systemctl", "show", "--value", f"--property={name}", unit)
