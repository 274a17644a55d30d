"""Runs the benchmarks one after another, and writes the output of each to a file of its own.

By default the long ones are cut down to their main cases, or are given less time. With `--full`,
each runs as it does by itself, which takes hours in all. It prints how long each took and which
targets were missed, and exits with 1 if any failed.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from tests.support.harness import ROOT

# Each command, and the flags that shorten it. Those that measure the server's speed come first.
BENCHMARKS = {
    "latency": "",
    "crowd": "--servers wallcade colyseus --watchers 500 1500 --plot {folder}/crowd.png",
    "seats": "--seconds 9",
    "relayed round": "",
    "floods": "--floods input mixed join-leave reconnect-leave pick --walls default",
    "slow_game": "--ticks-ms 16",
    "crowd_targets": "--rows 500 1000 3000 tick storm storm-https reconnect stalled",
    "waits": "",
    "commands": "",
    "pages": "",
    "physics": "",
    "relayed 3000": "--seconds 8",
    "relayed 10000": "--seconds 8",
    "relayed kill": "",
    "recovery": "",
    "bad_link": "--seconds 8",
    "changes": "--seconds 8",
    "drawing": "--seconds 10",
    "flashes": "--seconds 5",
    "outputs": "",
    "ricochet": "",
    "crowd_ticks": "",
    "live_input": "--seconds 5",
    "sharing": "--turns 3 --seconds 10",
    "waits --large": "",
    "blocks": "--rounds 3",
    "starlords": "--rounds 20",
    "sprint": "--races 2",
    "scores": "--flips 100",
    "time_seated": "--seeds 21",
    "chaos": "--kills 8",
    "soak": "--hours 3",
    "ar": "facade",
    "pictures": "JPEG",
}


def file_name(command: str) -> str:
    return "-".join(command.replace("--", "").split())


def run(command: str, flags: str, folder: Path) -> bool:
    """Run one benchmark, print a summary of it, and say whether it passed."""
    words = [word.format(folder=folder) for word in (*command.split(), *flags.split())]
    output, began = folder / f"{file_name(command)}.txt", perf_counter()
    # Without this, every process that a benchmark starts would compile the whole source again.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with output.open("w") as file:
        print("python -m bench.", " ".join(words), sep="", file=file, flush=True)
        argv = [sys.executable, "-u", "-m", f"bench.{words[0]}", *words[1:]]
        status = subprocess.call(argv, cwd=ROOT, env=env, stdout=file, stderr=file)
    verdict = "passed" if status == 0 else f"FAILED, see {output}"
    print(f"{perf_counter() - began:5.0f} s  {command}: {verdict}")
    for line in output.read_text(errors="replace").splitlines():
        if "MISSED" in line:
            print(f"{'':9}{line}")
    sys.stdout.flush()
    return status == 0


def main() -> None:
    by_name = {file_name(command): command for command in BENCHMARKS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name), metavar="NAME")
    parser.add_argument("--skip", nargs="+", choices=by_name, default=[], metavar="NAME")
    parser.add_argument("--full", action="store_true", help="do not shorten any")
    parser.epilog = f"A NAME is one of: {', '.join(by_name)}."
    options = parser.parse_args()
    (folder := options.folder.resolve()).mkdir(parents=True, exist_ok=True)
    commands = [by_name[name] for name in options.only if name not in options.skip]
    passed = [run(each, "" if options.full else BENCHMARKS[each], folder) for each in commands]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
