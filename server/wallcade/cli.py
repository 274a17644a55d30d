"""The `wallcade` command."""

from wallcade.commands.games import games
from wallcade.commands.get_set import get, set_
from wallcade.commands.load import load
from wallcade.commands.new import new
from wallcade.commands.packs import install, pack, uninstall
from wallcade.commands.poster import poster
from wallcade.commands.relay import relay
from wallcade.commands.replay import replay
from wallcade.commands.restore import restore
from wallcade.commands.serve import serve
from wallcade.commands.simulate import simulate
from wallcade_shared import command

app = command.make_app("Turn a wall of LEDs into a multiplayer arcade.")
AUTHOR_COMMANDS = games, new, simulate, pack, install, uninstall
for subcommand in (serve, *AUTHOR_COMMANDS, replay, restore, poster, relay, load):
    app.command()(subcommand)
app.command()(get)
app.command("set")(set_)


def main() -> None:
    command.run(app)
