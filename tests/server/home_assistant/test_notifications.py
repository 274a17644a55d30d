import pytest

from tests.support.harness import SLIDER
from tests.support.local_wall import local_wall
from tests.support.skipping_clock import on_skipping_clock
from wallcade.home_assistant.commands import carry_out
from wallcade.wall.commands import RoundCommands
from wallcade_shared.mistakes import Mistake


@on_skipping_clock
async def test_a_notification_is_not_kept_until_the_wall_is_switched_on(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        await wall.change_settings({"blackout": True})
        with pytest.raises(Mistake, match="switched off"):
            await carry_out(wall, RoundCommands(wall), "notification", "Dinner is ready")
        assert wall.settings.current.message == ""
