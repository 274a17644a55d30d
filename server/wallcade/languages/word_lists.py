"""The rude words: glin-profanity's lists, without those that are ordinary names or words."""

# ruff: noqa: SIM905

import json
import re
import unicodedata
from importlib.metadata import distribution
from pathlib import Path

LISTS = "english spanish french german portuguese japanese chinese korean russian".split()

# These are on the lists, but are people's names, or are harmless in another language or on a wall.
ORDINARY = frozenset(
    """
    amador aranha ariano asno bander bigornette bite bitte bonze bosser bs burro cerveja comer con
    concha conne consolo cu domination drague escort folle gerbe gerber gol hardcore heroína hoe
    inferno infierno kimme lolita mama martillo meuf mf mufti pau pinto pipi pis ramoner rosette
    saco santorum schiesser shota skeet snatch tanche teuf torneira trio trique twinkie veuve xana
    xx sm girlon tiedup bigblack bissexual heterosexual homosexual homemgay lésbica byk
    cumming marica orina péter porras therapist uranus zizi
    カント フック なめ グロ スリット ラバー ローター ディック ファンタジー いたずら エスコート
    ウェブカメラ ラティーナ 支配 幼児 人種 噴出 挿入 成人 祖宗 激情 九游 刚度 幹
    """.split()
)
# These are names on their own, but rude in a compound.
ONLY_IN_COMPOUNDS = frozenset("dick butt coon".split())
MORE = frozenset(
    """
    arse biatch bollock buttplug cazzo chink encule fag fellate gook kkk knobend labia pendejo piss
    prick puto scrotum siegheil smegma turd блять блядь сука
    """.split()
)
PREFIXES = tuple(
    "big mr my the ur your eat suck lick dumb fat tiny huge super lil ilove xx".split()
)
SUFFIXES = tuple(
    "s z head face hole lord king man boy girl lover licker sucker eater bag xx".split()
)
OFTEN_STARRED = "fuck fucker shit cunt bitch cock pussy whore slut nigger nigga faggot".split()
# These are rude anywhere in a word. The lookarounds exempt real names that contain them.
ROOT = re.compile(
    r"f+u+c+k|phuck|(?<!s)cunt|nigg(?:er|a)|faggot|bitch|whore|wanker|penis(?!t)|asshole|dildo(?!r)"
    r"|pussy|porn(?:o|hub|star)|hitler|(?<![akr])shit(?![aeiou])|^shit(?![aiou])|blowjob|vagina"
    r"|mierda|arschloch|hurensohn|fotze|caralho|connard|putain|хуй|пизд|пидор"
)


def fold(word: str) -> str:
    return re.sub(r"[\s_.'`・-]", "", unicodedata.normalize("NFKC", word).casefold())


def _listed(language: str) -> list[str]:
    # Only the package's data files are used, and not its matching code.
    path = f"glin_profanity/data/dictionaries/{language}.json"
    file = Path(str(distribution("glin-profanity").locate_file(path)))
    words: list[str] = json.loads(file.read_bytes())["words"]
    return words


RUDE = MORE.union(fold(word) for name in LISTS for word in _listed(name))
RUDE -= ORDINARY | ONLY_IN_COMPOUNDS
CORES = RUDE | ONLY_IN_COMPOUNDS
# These scripts have no spaces, so a word counts anywhere, unless it is short enough to be chance.
_LONG_ENOUGH = re.compile("[\u4e00-\u9fff\uac00-\ud7af].|.[\u4e00-\u9fff]|[\u3040-\u30ff]{3}")
UNSPACED_ROOTS = frozenset(filter(_LONG_ENOUGH.search, RUDE))
