"""Work on options that has to run a game's code, and so runs in a side process."""

import sys
from contextlib import redirect_stdout

import msgspec
from msgspec import Struct

from wallcade.kit.options import DeclaredOptions, Table, declared_options, options_of
from wallcade.kit.sheets import HOW_TO_SHRINK
from wallcade.media import side_process
from wallcade.runner import loading
from wallcade.runner.catalog import Source
from wallcade_shared.mistakes import Mistake


class Job(Struct):
    """With a `table`, returns the attached file's rows. Otherwise returns `DeclaredOptions`."""

    source: Source
    table: str | None = None


async def describe(source: Source) -> DeclaredOptions:
    content = await side_process.run(sys.modules[__name__], Job(source), "the list of options")
    return msgspec.msgpack.decode(content, type=DeclaredOptions)


async def read_table(source: Source, table: str, content: bytes) -> bytes:
    module, job = sys.modules[__name__], Job(source, table)
    return await side_process.run_large(module, job, "the table", content, HOW_TO_SHRINK)


def do(job: Job) -> bytes:
    content = side_process.attachment()
    with redirect_stdout(sys.stderr):  # the game may print
        game = loading.game_class(job.source)
        if job.table is None:
            return msgspec.msgpack.encode(declared_options(game))
        if not isinstance(table := options_of(game).get(job.table), Table):
            raise Mistake(
                "the game's file has changed, and no longer has this table. Reload the page."
            )
        return table.read(content)


if __name__ == "__main__":
    side_process.serve(Job, do)
