"""Makes up the record of a wall that has been played for many nights.

It has 100 to 500 rounds a night, with 1 to 5 players each. A visitor stays for about six rounds,
and one in three chooses a name.
"""

import time
from pathlib import Path
from random import Random

from faker import Faker
from msgspec.structs import replace

from tests.support.harness import ROOT
from wallcade.data.rows import Entry, RoundRow, Visit, digest
from wallcade.replays.replay_file import Replay, encode
from wallcade.scores.store import ScoreStore

USUAL_ROUNDS = 10_000  # about forty nights
SAMPLE_REPLAY = min((ROOT / "tests/released/c86495a").rglob("*.replay"))
ROUNDS_PER_REPLAY = 10  # 10,000 of 50 KB fill the default budget
DAY_S = 86_400
GAMES = ("snake", "starlords", "ricochet", "blocks", "pong", "swarm", "rally")


def fill(folder: Path, count: int, seed: int) -> list[str]:
    """Write the record, and give the keys of some visitors who chose a name."""
    dice, faker = Random(seed), Faker(["en_US", "de_DE", "fr_FR", "es_ES", "pl_PL"])
    faker.seed_instance(seed)
    names = [faker.first_name() for _ in range(3000)]
    words = [word.title() for word in Faker().get_words_list()[:60]]

    def arrival() -> tuple[str, str, str | None]:
        chosen = dice.choice(names) + dice.choice(["", str(dice.randrange(100))])
        given = " ".join(dice.sample(words, 2))
        return digest(str(dice.random())), given, chosen if dice.random() < 1 / 3 else None

    scores, here = ScoreStore(folder), [arrival() for _ in range(12)]
    entries, rounds, visits = [], [], []
    night, left = time.time() - (count / 250 + 5) * DAY_S, 0
    for number in range(count):
        if not left:
            at, night, left = night, night + DAY_S, dice.randint(100, 500)
        at, left, tag, game = at + 70, left - 1, digest(str(number)), dice.choice(GAMES)
        if dice.random() < 0.5:
            here[dice.randrange(len(here))] = new = arrival()
            visits.append(Visit(at, *new, None))
        rounds.append(RoundRow(tag, game, at, 60.5))
        for seat, (key, *called) in enumerate(dice.sample(here, dice.randint(1, 5))):
            visits.append(Visit(at, key, *called, round(dice.uniform(0, 200), 1)))
            entries.append(Entry(game, dice.randrange(999), *called, at + 60, key, tag, seat == 0))
    scores.add(entries, rounds, visits)
    scores.update_snapshot()
    (folder / "replays").mkdir()
    header = Replay(SAMPLE_REPLAY).header
    for number, row in enumerate(rounds[-count // ROUNDS_PER_REPLAY :], 1):
        content = b"".join(encode(replace(header, round_id=row.tag, started=row.started)))
        (folder / "replays" / f"{number:06}-{row.game}.replay").write_bytes(content)
    print(f"{len(rounds):,} rounds, {len(entries):,} scores and {len(visits):,} visits")
    return list({entry.visitor: None for entry in entries if entry.chosen_name})[:3]
