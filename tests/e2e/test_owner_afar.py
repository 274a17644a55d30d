"""Signing in from another machine, which is a network namespace with Chromium in it."""

import os
import pty
import re
import subprocess
import sys

import pytest

from tests.support.harness import BIN_DIR, OPERATOR_KEY, ROOT
from tests.support.namespaces import Namespace

SERVER = "10.9.0.2"


@pytest.mark.parametrize(
    ("scene", "config", "address", "advice"),
    [
        ("with_https", "", f"https://{SERVER}:8443", "will warn once"),
        ("without_https", "https = false", f"http://{SERVER}:8080", "HTTPS is off"),
    ],
    ids=["with HTTPS", "without HTTPS"],
)
def test_no_page_sends_a_secret_in_clear(tmp_path, scene, config, address, advice):
    (tmp_path / "wall.toml").write_text(config)
    flags = ["--game", "snake", "--config", tmp_path / "wall.toml", "--data-dir", tmp_path / "data"]
    env = os.environ | {"WALLCADE_OPERATOR_KEY": OPERATOR_KEY}
    screen, terminal = pty.openpty()
    with (
        Namespace() as here,
        here.neighbour("10.9.0.1/24", f"{SERVER}/24") as there,
        os.fdopen(screen) as lines,
    ):
        there.start(BIN_DIR / "wallcade", "serve", *flags, stdout=terminal, env=env)
        os.close(terminal)
        link = next(filter(None, (re.search(r"\S+#code=\S+", line) for line in lines)))[0]
        assert link.startswith(f"{address}/operator")
        assert advice in next(lines) + next(lines)
        owner = here.command(sys.executable, "-m", "tests.e2e.owner_afar", scene, SERVER, link)
        subprocess.run(owner, cwd=ROOT, env=env, check=True)
