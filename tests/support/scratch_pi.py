"""A blank Pi for scripts/install-pi: a folder as the root, with no network and a read-only /usr.

useradd, and systemctl's enabling of units, are real. What needs the internet, a radio or a running
systemd is only noted, in `calls`.
"""

import os
import pty
import subprocess
import sys
from configparser import ConfigParser
from contextlib import suppress
from pathlib import Path

from tests.support.harness import OPERATOR_KEY, PATIENCE_S, ROOT

NOTE = '#!/bin/sh\necho "${0##*/} $*" >>/calls\n[ ! -e "/broken/${0##*/}" ] || exit 1\n'
STAND_INS = {
    "apt-get": "",
    "dpkg": "cat /architecture",
    "pip": 'echo "TMPDIR=$TMPDIR" >>/calls',
    "journalctl": '[ "$1" = --flush ] || cat /journal',
    "sleep": "",
    "nmcli": 'printf "%s\\n" "$@"',  # so a profile is its arguments, one on each line
    "python": f'exec "{sys.executable}" "$@"',
    "python3": """[ "$2" = venv ] || exec python "$@"
        mkdir -p "$4/bin" && cp /stand-ins/pip /stand-ins/python "$4/bin"
    """,
    "systemctl": f"""case "$*" in
        daemon-reload | show* | "restart wallcade-node" | "restart systemd-journald") ;;
        restart*) mkdir -p /var/lib/wallcade && cd /var/lib/wallcade
            [ -e operator.key ] || echo {OPERATOR_KEY} >operator.key
            [ -e sign-in.salt ] || echo salt >sign-in.salt ;;
        *) exec /usr/bin/systemctl --root=/ $(echo "$*" | sed s/--now//) ;;
        esac""",
}


class ScratchPi:
    def __init__(self, root):
        self.root = root
        for folder in ("etc/modprobe.d", "var/tmp", "sys/class/net/wlan0", "stand-ins", "broken"):
            (root / folder).mkdir(parents=True)
        (root / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
        (root / "etc/group").write_text("root:x:0:\n")
        (root / "architecture").write_text("arm64\n")
        (root / "calls").touch()
        (root / "journal").touch()
        for name, body in STAND_INS.items():
            (root / "stand-ins" / name).write_text(NOTE + body)
            (root / "stand-ins" / name).chmod(0o755)

    def command(self, *options, uid=0):
        box = ["bwrap", "--unshare-all", "--uid", uid, "--gid", uid, "--bind", self.root, "/"]
        box += [
            "--dev",
            "/dev",
            "--proc",
            "/proc",
            "--chdir",
            "/",
            "--clearenv",
            "--hostname",
            "far_pi.lan",
        ]
        box += ["--setenv", "PATH", "/stand-ins:/usr/sbin:/usr/bin", "--setenv", "LANG", "C.UTF-8"]
        for folder in ("/usr", "/bin", "/lib", "/lib64", sys.base_prefix, sys.prefix, ROOT):
            box += ["--ro-bind-try", folder, folder]
        return [*map(str, box), str(ROOT / "scripts/install-pi"), *options]

    def attempt(self, *options, **who):
        command = self.command(*options, **who)
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S * 2)

    def install(self, *options):
        """All that it prints. It must succeed."""
        result = self.attempt(*options)
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    def install_at_a_terminal(self, *options):
        screen, terminal = pty.openpty()
        shown = b""
        with subprocess.Popen(self.command(*options), stdout=terminal) as process:
            os.close(terminal)
            with suppress(OSError):  # which is how a terminal ends
                while more := os.read(screen, 4096):
                    shown += more
        os.close(screen)
        assert process.returncode == 0
        return shown.decode()

    @property
    def calls(self):
        return (self.root / "calls").read_text()

    @property
    def enabled(self):
        return {link.name for link in self.root.glob("etc/systemd/system/*.wants/*")}

    @property
    def profile(self):
        """What nmcli was asked to put in the access point's profile."""
        path = self.root / "etc/NetworkManager/system-connections/wallcade.nmconnection"
        words = path.read_text().splitlines()[3:]
        return dict(zip(words[::2], words[1::2], strict=True))

    def files(self):
        paths = [*self.root.glob("etc/**/*"), *self.root.glob("var/**/*")]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def unit(self, name, section="Service"):
        parser = ConfigParser(interpolation=None, strict=False)
        parser.read(self.root / "etc/systemd/system" / name)
        return parser[section]

    def exec_start(self, name):
        """A service's command, with the variable of its drop-in and the paths of this root."""
        line = self.unit(name)["ExecStart"]
        drop_in = f"{name}.d/install-pi.conf"
        if (self.root / "etc/systemd/system" / drop_in).exists():
            variable, _, value = self.unit(drop_in)["Environment"].strip('"').partition("=")
            line = line.replace(f"${{{variable}}}", value).replace(f"${variable}", value)
        line = line.replace("$INSTALL_FLAGS", "").replace("/opt/wallcade/venv", sys.prefix)
        return [
            str(Path(self.root, word[1:])) if word.startswith(("/etc", "/var")) else word
            for word in line.split()
        ]
