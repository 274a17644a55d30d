"""Draws the clock, the crowd's split, the right answer and the leaders."""

from collections.abc import Sequence
from math import ceil

from wallcade import Canvas, Color, Player, Sprite, dim, ease, mix, pulse
from wallcade.games.quiz.questions import LETTERS, Question
from wallcade.kit.colors import GOLD, WHITE
from wallcade.kit.drawing.canvas import SCROLL_SPEED_PX_S

GROUND = (16, 0, 52)
TRACK = (56, 40, 110)
BARS: tuple[Color, ...] = (
    *((0, 170, 255), (255, 140, 0), (150, 80, 255)),
    *((255, 60, 180), (60, 255, 240), (255, 255, 20)),
)
RIGHT, WRONG, HURRY = (0, 255, 80), (110, 70, 130), (255, 70, 30)
ANSWERED = BARS[0]
TICK = Sprite("...\n..#\n#.#\n.#.\n...")
CROSS = Sprite("...\n#.#\n.#.\n#.#\n...")
LINE = 6  # pixels, with the gap
DESIGN_SIZE = (64, 32)  # a wall with twice as much each way is drawn twice as large
ROOM_FOR_WORDS = (48, 24)
HURRY_S = 5
GROW_S, VERDICT_S = 0.8, 0.4
SPLIT_S, SOLUTION_S = 2.0, 3.0  # a small wall shows the bars and the answer in turn
MAX_LEADERS = 5
RANK_PITCH = 9
PODIUM = ((1, 1.0), (0, 0.7), (2, 0.45))  # each step's place from the left, and its height
NAME_S = 1.2  # the shortest time for which a leader's name is shown


def blank(width: int, height: int) -> Canvas:
    scale = max(min(width // DESIGN_SIZE[0], height // DESIGN_SIZE[1]), 1)
    canvas = Canvas(ceil(width / scale), ceil(height / scale))
    canvas.fill(GROUND)
    return canvas


def enlarge(small: Canvas, canvas: Canvas) -> None:
    scale = ceil(canvas.width / small.width)
    pixels = small.pixels.repeat(scale, axis=0).repeat(scale, axis=1)
    canvas.pixels = pixels[: canvas.height, : canvas.width]


def draw_welcome(canvas: Canvas, seconds: float) -> None:
    color = dim(GOLD, 0.7 + 0.3 * pulse(seconds))
    canvas.paragraph("?", 2, 2, canvas.width - 4, canvas.height - 4, color)


def draw_progress(canvas: Canvas, number: int, count: int) -> None:
    """A dash along the top for each question of the round."""
    pitch = canvas.width / count
    if pitch < 2:
        canvas.rect(0, 0, canvas.width, 1, TRACK)
        canvas.rect(0, 0, pitch * number, 1, GOLD)
        return
    pitch = int(pitch)
    left = (canvas.width - pitch * count + 1) // 2
    for index in range(count):
        canvas.rect(left + index * pitch, 0, pitch - 1, 1, GOLD if index < number else TRACK)


def draw_clock(canvas: Canvas, left_s: float, answered: float, words: str, seconds: float) -> None:
    """The seconds that are left, over a bar of how many have answered, and `words` if they fit."""
    width, height = canvas.width, canvas.height
    clock, color = ceil(left_s), HURRY if left_s <= HURRY_S else GOLD
    if words and width >= ROOM_FOR_WORDS[0] and height >= ROOM_FOR_WORDS[1]:
        canvas.paragraph(words, 0, 2, width, height - LINE - 2, WHITE, seconds=seconds)
        canvas.text(clock, 1, height - LINE + 1, color)
        x, y, thickness = 14, height - 4, 3
    else:
        thickness = max(height // 10, 2)
        x, y = 1, height - thickness - 1
        digits = min(y - 4, (width - 2) * 7 // 11)  # as high for one digit as for two
        canvas.paragraph(clock, 0, 2 + (y - 3 - digits) // 2, width, max(digits, 5), color)
    canvas.rect(x, y, width - x - 1, thickness, TRACK)
    canvas.rect(x, y, (width - x - 1) * answered, thickness, ANSWERED)


def draw_split(
    canvas: Canvas, question: Question, votes: Sequence[int], words: str, seconds: float
) -> None:
    """A bar for each answer, or for right and wrong if they were typed, and the solution."""
    width, height, top = canvas.width, canvas.height, 2
    shown_s = seconds - GROW_S
    if words and height >= ROOM_FOR_WORDS[1]:
        top += LINE * (height // 16)
        if shown_s > 0:
            canvas.paragraph(words, 0, 2, width, top - 3, RIGHT, seconds=shown_s)
    elif words and (turn_s := seconds % (SPLIT_S + SOLUTION_S)) >= SPLIT_S:
        canvas.paragraph(words, 0, 2, width, height - 2, RIGHT, seconds=turn_s - SPLIT_S)
        return
    pitch, foot = width // len(votes), height - LINE
    left, thickness = (width - pitch * len(votes) + 1) // 2, max(pitch - 1 - pitch // 6, 1)
    for index, count in enumerate(votes):
        verdict = RIGHT if index in (question.right or {0}) else WRONG
        color = mix(BARS[index], verdict, ease(shown_s / VERDICT_S))
        x = left + index * pitch + pitch // 12
        tall = (foot - top - 1) * count / max(*votes, 1) * ease(seconds / GROW_S)
        canvas.rect(x, foot - 1 - tall, thickness, tall, color)
        canvas.rect(x, foot - 1, thickness, 1, color if count else dim(color, 0.5))
        if question.is_typed:
            canvas.sprite(CROSS if index else TICK, x + (thickness - 3) // 2, foot + 1, color)
        elif pitch > 3:
            canvas.text(LETTERS[index], x + (thickness - 3) // 2, foot + 1, color)


def draw_leaders(canvas: Canvas, leaders: Sequence[Player], seconds: float) -> None:
    if leaders and canvas.width >= ROOM_FOR_WORDS[0]:
        _draw_ranking(canvas, leaders[: (canvas.height - 1) // RANK_PITCH], seconds)
    elif leaders:
        _draw_podium(canvas, leaders[: len(PODIUM)], seconds)


def _draw_ranking(canvas: Canvas, leaders: Sequence[Player], seconds: float) -> None:
    """Each name in its player's colour, over a bar as long as their score."""
    width, best = canvas.width, leaders[0].score
    top = 2 + (canvas.height - 1 - RANK_PITCH * len(leaders)) // 2
    scores_x = width - canvas.text_width(best) - 3
    for index, player in enumerate(leaders):
        y = top + index * RANK_PITCH
        canvas.text(player.name, 1, y, player.color)
        canvas.rect(scores_x, y - 1, width, LINE + 1, GROUND)
        canvas.text(player.score, width - 1, y, WHITE, align="right")
        length = (width - 2) * player.score / best * ease(seconds / GROW_S)
        canvas.rect(1, y + LINE, length, 1, TRACK if index else GOLD)


def _draw_podium(canvas: Canvas, leaders: Sequence[Player], seconds: float) -> None:
    """One name at a time, since several scrolling lines would flash. Its step is lit."""
    turns = [max(canvas.text_width(player.name) / SCROLL_SPEED_PX_S, NAME_S) for player in leaders]
    named, into_s = 0, seconds % sum(turns)
    while into_s > turns[named]:
        named, into_s = named + 1, into_s - turns[named]
    top = 2 + canvas.height // 32
    canvas.scroll(leaders[named].name, into_s, top, leaders[named].color)
    pitch, room = canvas.width // len(PODIUM), canvas.height - top - LINE - canvas.height // 16
    left = (canvas.width - pitch * len(PODIUM) + 1) // 2
    for rank, (player, (place, share)) in enumerate(zip(leaders, PODIUM, strict=False)):
        x, tall = left + place * pitch, round(room * share) * ease(seconds / GROW_S)
        color = dim(player.color, 1 if rank == named else 0.55)
        canvas.rect(x, canvas.height - tall, pitch - 1, tall, color)
        if tall > LINE and pitch > LINE:
            canvas.text(rank + 1, x + (pitch - 4) // 2, canvas.height - LINE, GROUND)
