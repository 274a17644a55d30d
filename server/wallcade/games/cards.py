"""The built-in games' title cards. Each is a short loop of play, with the control that makes it.

They are drawn once, at 16x11, and the arcade enlarges them to suit the wall.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from wallcade import Animation, Canvas, Color, Sprite, TitleCard, dim, ease, mix
from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE

WIDTH, HEIGHT = 16, 11
LOOP_S = 3.0
YOU, RIVAL = SEAT_COLORS[:2]
RED = (255, 0, 0)
CONTROL = (70, 70, 90)  # a control at rest; one that is being touched has the player's colour
ARROW = Sprite("#.\n##\n#.")
BUTTON = Sprite(".##.\n####")
STICK = Sprite(".####.\n#....#\n#....#\n#....#\n.####.")
TEE = Sprite("###\n.#.")
SHIP, DRONE = Sprite(".#.\n###"), Sprite("#.#\n.#.")
STACK = Sprite(
    "l.......\nlzz...jj\nllzz.jjj", {"j": (170, 255, 0), "l": (150, 80, 255), "z": (40, 140, 255)}
)
# The cells of the snake's lap, each with its heading.
TRACK = [
    *((x, 1, 1, 0) for x in range(1, 14)),
    *((14, y, 0, 1) for y in range(1, 9)),
    *((x, 9, -1, 0) for x in range(14, 1, -1)),
    *((1, y, 0, -1) for y in range(9, 1, -1)),
]
HEART = [
    (x, y)
    for y, row in enumerate(
        [".##..##.", "########", "########", ".######.", "..####..", "...##..."]
    )
    for x, sign in enumerate(row)
    if sign == "#"
]

Scene = Callable[[Canvas, float], None]
Key = tuple[float, float, float]  # a time, and where a thing is then


def _title_card(scene: Scene, color: Color) -> TitleCard:
    return TitleCard(Animation.drawn(scene, WIDTH, HEIGHT, LOOP_S), color)


def _along(keys: Sequence[Key], seconds: float) -> tuple[float, float]:
    """The place on a path at a time."""
    (began, x, y), (ends, to_x, to_y) = next(
        (leg for leg in pairwise(keys) if seconds < leg[1][0]), keys[-2:]
    )
    gone = min(max((seconds - began) / (ends - began), 0), 1)
    return x + (to_x - x) * gone, y + (to_y - y) * gone


def _comet(canvas: Canvas, keys: Sequence[Key], seconds: float, tail: Color) -> None:
    for lag, color in (0.18, dim(tail, 0.45)), (0.09, dim(tail, 0.8)), (0, WHITE):
        canvas.pixel(*_along(keys, (seconds - lag) % LOOP_S), color)


def _slider(canvas: Canvas, value: float) -> None:
    canvas.rect(2, 10, 12, 1, CONTROL)
    canvas.rect(2 + round(value * 10), 9, 2, 2, YOU)


def _burst(canvas: Canvas, x: float, y: float, age: float, color: Color) -> None:
    """Eight sparks, while `age` goes from 0 to 1."""
    if 0 <= age < 1:
        for way in np.exp(1j * np.pi * np.arange(8) / 4) * (1 + 2.5 * ease(age)):
            canvas.pixel(x + way.real, y + way.imag, dim(mix(WHITE, color, 3 * age), 1.3 - age))


def _pong(canvas: Canvas, seconds: float) -> None:
    ball = [(0, 1.5, 6.0), (1, 10, 0.1), (1.5, 14.5, 3.5), (2.2, 8, 7.9), (3, 1.5, 6.0)]
    canvas.rect(0, 0, WIDTH, 8, (34, 0, 48))
    for y in range(0, 8, 2):
        canvas.rect(7, y, 2, 1, (72, 36, 104))
    _, mine = _along([(0, 0, 5), (0.3, 0, 5), (1.2, 0, 0), (1.8, 0, 0), (2.8, 0, 5)], seconds)
    _, theirs = _along([(0, 0, 5), (1.3, 0, 2), (2, 0, 2), (3, 0, 5)], seconds)
    canvas.rect(0, round(mine), 1, 3, YOU)
    canvas.rect(15, round(theirs), 1, 3, RIVAL)
    _comet(canvas, ball, seconds, (255, 60, 160))
    _slider(canvas, mine / 5)


def _snake(canvas: Canvas, seconds: float) -> None:
    head = int(seconds / LOOP_S * len(TRACK)) + 11
    canvas.fill((0, 38, 0))
    for apple in 17, 29, 40:
        if (apple - head) % len(TRACK) < 24:
            canvas.pixel(*TRACK[apple][:2], RED)
    for back in range(11):
        color = dim(YOU, 1 - back / 22) if back else mix(YOU, WHITE, 0.75)
        canvas.pixel(*TRACK[(head - back) % len(TRACK)][:2], color)
    _, _, dx, dy = TRACK[head % len(TRACK)]
    canvas.sprite(STICK, 5, 3, CONTROL)
    canvas.rect(7 + 2 * dx, 4.5 + 1.5 * dy, 2, 2, YOU)


def _starlords(canvas: Canvas, seconds: float) -> None:
    ball = [(0, 11, 7.9), (0.7, 6.5, 3.5), (1.6, 11.9, 1.5), (2.2, 8.5, 0.1), (3, 11, 7.9)]
    canvas.rect(0, 0, WIDTH, 8, (0, 0, 44))
    for color, core, wall, foot in (YOU, 1, 3, 0), (RIVAL, 14, 12, 12):
        canvas.pixel(core, 1, mix(color, WHITE, 0.25))
        canvas.rect(wall, 0, 1, 4, dim(color, 0.65))
        canvas.rect(foot, 3, 4, 1, dim(color, 0.65))
    if seconds >= 1.6:
        canvas.pixel(12, 1, (0, 0, 44))
    rail = [*((x, 5) for x in range(5)), *((5, y) for y in range(5, -1, -1))]
    value, _ = _along([(0, 0, 0), (0.6, 0.75, 0), (1.6, 0.75, 0), (2.6, 0, 0)], seconds)
    for place, cell in enumerate(rail):
        canvas.pixel(*cell, YOU if 0 <= place - round(value * 8) < 3 else dim(YOU, 0.24))
    _burst(canvas, 12.5, 1.5, (seconds - 1.6) / 0.6, RIVAL)
    _comet(canvas, ball, seconds, (255, 60, 0))
    _slider(canvas, value)


def _ricochet(canvas: Canvas, seconds: float) -> None:
    wall = (100, 116, 140)
    canvas.rect(0, 0, WIDTH, 8, (0, 0, 44))
    canvas.rect(3, 0, 10, 1, wall)
    canvas.rect(7, 4, 2, 4, wall)
    for color, left, gun in (YOU, 1, 4), (RIVAL, 12, 11):
        if color is YOU or not 1.6 <= seconds < 2.6:
            canvas.rect(left, 5, 3, 3, color)
            canvas.pixel(left + 1, 6, mix(color, WHITE, 0.75))
            canvas.pixel(gun, 4 if color is YOU else 6, color)
    if 0.5 <= seconds < 1.6:
        _comet(canvas, [(0.5, 4.5, 4.5), (1, 8, 1), (1.6, 12.5, 5.5)], seconds, YOU)
    _burst(canvas, 13.5, 6.5, (seconds - 1.6) / 0.8, (255, 90, 0))
    pressed = 0.4 <= seconds < 0.9
    canvas.sprite(BUTTON, 6, 9 + pressed, YOU if pressed else CONTROL)
    canvas.rect(5, 10, 6, 1, YOU if pressed else CONTROL)


def _blocks(canvas: Canvas, seconds: float) -> None:
    falls = [(0, 0, 0), (0.3, 0, 0), (1.1, 3, 3), (1.3, 3, 3), (1.7, 3, 8)]
    x, y = _along(falls, seconds)
    canvas.outline(3, -1, 10, 12, dim(YOU, 0.6))
    canvas.sprite(STACK, 4, 7, dim(WHITE, 0.75))
    canvas.sprite(TEE, 4 + round(x), round(y), (255, 220, 40))
    if seconds >= 1.9:
        swept = min(int((seconds - 1.9) * 8), 4)
        canvas.rect(max(7 - swept, 4), 8, min(2 * swept + 2, 8), 2, WHITE)
        canvas.rect(8 - swept, 8, 2 * swept, 2, (0, 0, 0))
    canvas.sprite(ARROW, 0, 4, CONTROL, flip=True)
    canvas.sprite(ARROW, 14, 4, YOU if 0.3 <= seconds < 1.1 else CONTROL)


def _rally(canvas: Canvas, seconds: float) -> None:
    ball = [(0, 3.5, 5.9), (0.75, 8.5, 1), (1.5, 12.5, 5.9), (2.25, 7.5, 1), (3, 3.5, 5.9)]
    canvas.gradient(0, 0, WIDTH, 9, (0, 14, 66), (70, 14, 10))
    canvas.rect(6, 0, 4, 1, YOU)
    aim, _ = _along([(0, 3, 0), (0.3, 3, 0), (1.3, 12, 0), (1.8, 12, 0), (2.8, 3, 0)], seconds)
    for number, apart in enumerate((-3, 0, 3)):  # a team's dials, each on its own slider
        canvas.rect(0, 8 + number, WIDTH, 1, dim(CONTROL, 0.6 + 0.4 * (number % 2)))
        canvas.rect(round(aim + apart * 0.7), 8 + number, 2, 1, RIVAL)
    canvas.rect(round(aim) - 1, 6, 4, 1, mix(RIVAL, WHITE, 0.3))
    _comet(canvas, ball, seconds, (255, 60, 160))


def _pulse(canvas: Canvas, seconds: float) -> None:
    gone = seconds / 1.5 % 1
    pressed = gone >= 0.75
    canvas.fill((24, 0, 44))
    canvas.ring(5.5, 5.5, 4.8, (255, 240, 150) if pressed else (104, 96, 150))
    if not pressed:
        canvas.ring(5.5, 5.5, 4.8 * gone / 0.75, (0, 255, 160))
    canvas.sprite(BUTTON, 12, 8 + pressed, YOU if pressed else CONTROL)
    canvas.rect(11, 10, 5, 1, YOU if pressed else CONTROL)


def _swarm(canvas: Canvas, seconds: float) -> None:
    lime = (150, 235, 0)
    canvas.gradient(0, 0, WIDTH, 8, (26, 0, 46), (0, 8, 56))
    x, _ = _along([(0, 11, 0), (0.5, 4, 0), (1.5, 4, 0), (2, 11, 0), (3, 11, 0)], seconds)
    for lane, appears_at in (4, -0.6), (11, 0.9):
        age = (seconds - appears_at) % LOOP_S
        if age < 1.6:
            canvas.sprite(DRONE, lane - 1, min(age * 2.5 - 2, 1), lime)
        if 1.2 <= age < 1.6:
            canvas.pixel(lane, 6 - (age - 1.2) * 9, YOU)
        _burst(canvas, lane + 0.5, 2, (age - 1.6) / 0.5, lime)
    canvas.sprite(SHIP, round(x) - 1, 6, YOU)
    _slider(canvas, (x - 3) / 10)


def _mural(canvas: Canvas, seconds: float) -> None:
    inks = (255, 20, 20), (255, 230, 0), (70, 190, 255), (140, 255, 20)
    painted = int(seconds / LOOP_S * (len(HEART) + 6))
    canvas.rect(0, 0, WIDTH, 8, (0, 10, 44))
    for number, (x, y) in enumerate(HEART):
        ink = inks[y // 3]
        canvas.pixel(
            x + 4, y + 1, WHITE if number == painted else dim(ink, 1 if number < painted else 0.3)
        )
    chosen = HEART[min(painted, len(HEART) - 1)][1] // 3
    for number, ink in enumerate(inks):
        canvas.rect(1 + 4 * number, 10 - (number == chosen), 2, 2, ink)


def _quiz(canvas: Canvas, seconds: float) -> None:
    colors = [(0, 170, 255), (255, 140, 0), (150, 80, 255), (255, 60, 180)]
    canvas.rect(0, 0, WIDTH, 8, (16, 0, 52))
    canvas.text("?", 1, 2, GOLD)
    for number, (color, votes) in enumerate(zip(colors, (2, 6, 1, 3), strict=True)):
        tall = 1 + (votes - 1) * ease((seconds - 1) / 0.8)
        verdict = (0, 255, 80) if number == 1 else dim(color, 0.5)
        canvas.rect(7 + 2 * number, 7 - tall, 1, tall, mix(color, verdict, ease(seconds - 1.8)))
        canvas.rect(4 * number, 9, 3, 2, YOU if number == 1 and seconds > 0.6 else CONTROL)


def _doodle(canvas: Canvas, seconds: float) -> None:
    corners = [(1, 4), (5, 0), (9, 4), (1, 4), (2, 5), (2, 9), (8, 9), (8, 5)]
    keys = [(0.3 * number, x, y) for number, (x, y) in enumerate(corners)]
    for step in range(int(min(seconds, keys[-1][0]) * 40) + 1):
        x, y = _along(keys, step / 40)
        canvas.pixel(round(x), round(y), RED if step <= 36 else WHITE)
    canvas.pixel(round(x), round(y), YOU)
    canvas.text("?" if seconds < keys[-1][0] else "!", 12, 3, GOLD)


def _sprint(canvas: Canvas, seconds: float) -> None:
    """Two cars on an oval. The one whose button is let go gets round the red bend."""
    lap = [(3, 7), (1, 6), (1, 2), (3, 1), (12, 1), (14, 2), (14, 6), (12, 7), (3, 7)]
    canvas.rect(0, 0, WIDTH, 9, (12, 10, 56))
    for corner, following in pairwise(lap):
        canvas.line(*corner, *following, (60, 60, 72))
    canvas.gradient(5, 1, 5, 1, (0, 60, 10), (20, 150, 0), across=True)
    for y in range(2, 7):
        canvas.pixel(14, y, (90, 0, 0) if y % 2 else (170, 0, 0))
    canvas.pixel(6, 7, (170, 170, 170))
    times = (0, 0.15, 0.4, 0.55, 1.3, 1.55, 2.25, 2.45, 3)
    keys = [(at, x + 0.5, y + 0.5) for at, (x, y) in zip(times, lap, strict=True)]
    for color, behind in (RIVAL, 0.45), (YOU, 0):
        for lag, brightness in (0.14, 0.4), (0.07, 0.6), (0, 1):
            canvas.pixel(*_along(keys, (seconds - behind - lag) % LOOP_S), dim(color, brightness))
    held = not 1.15 <= seconds < 2.1
    canvas.sprite(BUTTON, 6, 9 + held, YOU if held else CONTROL)


PONG = _title_card(_pong, WHITE)
SNAKE = _title_card(_snake, (120, 255, 40))
STARLORDS = _title_card(_starlords, GOLD)
RICOCHET = _title_card(_ricochet, (255, 110, 20))
BLOCKS = _title_card(_blocks, (255, 50, 130))
RALLY = _title_card(_rally, (255, 140, 0))
PULSE = _title_card(_pulse, (0, 255, 160))
SWARM = _title_card(_swarm, (150, 235, 0))
DOODLE = _title_card(_doodle, (255, 225, 0))
MURAL = _title_card(_mural, (240, 20, 190))
SPRINT = _title_card(_sprint, (255, 70, 40))
QUIZ = _title_card(_quiz, GOLD)
