"""Draws the duel. Walls are dim and solid, tanks are bright squares, and only shots are white."""

from cmath import phase, rect
from math import ceil, floor, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade import Canvas, Color, Effects, Player, Shape, Sprite, dim, mix
from wallcade.games.overlays import bar_area, countdown_area
from wallcade.games.ricochet.arena import BARREL_RADIUS, TANK_RADIUS, Lengths, Surface, distance
from wallcade.games.ricochet.rules import (
    DEADLY_BLAST,
    SHOT_RADIUS,
    Blast,
    Bounce,
    Duel,
    Event,
    Kill,
    Tank,
    xy,
)
from wallcade.games.ricochet.sprites import BARRELS, EXPLOSION, TANKS, nearest
from wallcade.kit.colors import WHITE
from wallcade.kit.shape import Rect

FLOOR = (0, 0, 44)
FLOOR_SEAM = (0, 28, 52)
COLORS = {
    Surface.MIRROR: (100, 116, 140),
    Surface.BOUNCY: (96, 0, 116),
    Surface.KNOBBLY: (112, 70, 10),
    Surface.SOFT: (0, 72, 30),
}
BLOCKED_RIM = COLORS[Surface.MIRROR]
BLOCKED_INSIDE = (22, 22, 26)
FIRE = (210, 25, 0)
FIRE_HEART = (255, 190, 90)
COUNTDOWN = (50, 60, 110)

TANK_UNITS = 2.7  # across, as drawn: a shot whose centre crosses this much about hits
GUN_PALENESS = 0.75
SHIELD_PALENESS = 0.3
WALL_SWELL_PX = 0.207  # makes a diagonal wall one pixel thick a solid stair, not a row of dots
WALL_NUDGE = 0.01  # so that of two rows of pixels equally near a wall, one is taken
SEAM_UNITS = 8
KNOB_SHADE = 0.6  # of every other bead on a knobbly wall
SHADOW = 0.65  # of a thick piece's lower edge
DETAIL_PX = 2  # a unit this large has room for shadows, and seams in the floor
AIM_BRIGHTNESS = 0.32
AIM_PALENESS = 0.28
RACE_BRIGHTNESS = 0.4
TAIL_BRIGHTNESS = 0.8
WIDE_SHOT_PX = 1.4  # where a unit is smaller, a shot is one crisp pixel
AFTERGLOW_S = 0.13  # for a shot's tail to fade to about a third
BEACON_S = 0.8  # each ring takes this long to close in
BEACON_UNITS = 6.0
BURST_UNITS = 6.0
BLAST_S = 0.9
BLAST_RAYS = 32

Window = tuple[slice, slice]


class Fireball(NamedTuple):
    """Light that spreads from a barrel and fades."""

    window: Window
    away: Lengths  # of each pixel, as a share of the full spread
    color: Color
    started: float
    seconds: float


class Painter:
    def __init__(self, duel: Duel, shape: Shape) -> None:
        width, height = shape.width, shape.height
        self._duel = duel
        self._px = px = duel.arena.px
        self._points = (np.arange(width) + 0.5 + 1j * (np.arange(height)[:, None] + 0.5)) / px
        self._race_area = bar_area(shape, ceil(px / 2))
        self._countdown_area = countdown_area(shape)
        self._effects = Effects(width, height, trail_s=AFTERGLOW_S)
        self._fireballs: list[Fireball] = []
        self._wrecks: list[tuple[complex, float]] = []
        self._tank_art = nearest(TANKS, TANK_UNITS * px)
        self._barrel_art = nearest(BARRELS, 2 * BARREL_RADIUS * px)
        self._ground = Canvas(width, height)
        self._paint_ground(self._ground)

    def show(self, event: Event, colors: dict[int, Color]) -> None:
        effects, px, at = self._effects, self._px, xy(event.place * self._px)
        if isinstance(event, Bounce):
            effects.flash(*at, 2 * px, mix(COLORS[event.surface], WHITE, 0.3))
        elif isinstance(event, Kill):
            self._wrecks.append((event.place, self._duel.now))
            effects.sparks(*at, BURST_UNITS * px, colors[event.victim.seat], seconds=0.7)
        else:
            fire = self._fireball(event)
            heart = fire._replace(away=fire.away * 1.6, color=FIRE_HEART, seconds=BLAST_S * 0.6)
            self._fireballs += fire, heart
            effects.shake(round(px / 2 + 0.1))

    def draw(self, canvas: Canvas, players: list[Player], countdown: int | None) -> None:
        duel = self._duel
        tanks = [(p, duel.tanks[p.seat]) for p in players if duel.tanks[p.seat].alive]
        canvas.pixels = self._ground.pixels
        if countdown is not None:
            canvas.paragraph(countdown, *self._countdown_area, COUNTDOWN)
            np.maximum(canvas.pixels, self._ground.pixels, out=canvas.pixels)
        _race(canvas, players, self._race_area)
        for player, tank in tanks:
            if not player.bot:
                self._aim(canvas, tank, player.color)
                if duel.shielded(tank):
                    self._beacon(canvas, tank, player.color)
        for barrel in duel.barrels:
            if barrel.body in duel.world:
                self._stamp(canvas, *self._barrel_art, barrel.place)
        colors = {player.seat: player.color for player in players}
        for shot in duel.shots:
            tail = dim(colors[shot.owner.seat], TAIL_BRIGHTNESS)
            self._shot(self._effects.trail, shot.place, tail)
        self._effects.draw(canvas, duel.now)
        self._fires(canvas)
        for shot in duel.shots:
            self._shot(canvas, shot.place, WHITE)
        for player, tank in tanks:
            self._tank(canvas, tank, player.color)

    def _paint_ground(self, canvas: Canvas) -> None:
        arena, px, pixels = self._duel.arena, self._px, canvas.pixels
        canvas.fill(FLOOR)
        if px >= DETAIL_PX:
            pitch = round(SEAM_UNITS * px)
            pixels[canvas.height // 2 % pitch :: pitch] = FLOOR_SEAM
            pixels[:, canvas.width // 2 % pitch :: pitch] = FLOOR_SEAM
        for surface, start, end, radius in arena.pieces:
            if surface is Surface.BARRELS:
                continue
            window, offsets = self._around((start + end) / 2, abs(end - start) / 2 + radius + 1)
            offsets = offsets + WALL_NUDGE
            depth = (radius - distance(offsets, (start - end) / 2, (end - start) / 2)) * px
            solid = depth > -WALL_SWELL_PX
            light = np.ones(solid.shape)
            if surface is Surface.KNOBBLY:
                along = (offsets / (end - start)).real * max(map(abs, xy(end - start)))
                light[(along + 0.25) % 2 >= 1] = KNOB_SHADE
            if px >= DETAIL_PX:
                light[~np.roll(solid, -1, axis=0)] *= SHADOW
            pixels[window][solid] = light[solid, None] * COLORS[surface]
        for inset, color in (0, BLOCKED_RIM), (1, BLOCKED_INSIDE):
            for low, high in arena.boxes:
                left, top, right, bottom = (round(side * px) for side in (*xy(low), *xy(high)))
                pixels[top + inset : bottom - inset, left + inset : right - inset] = color

    def _around(self, centre: complex, reach: float) -> tuple[Window, NDArray[np.complex128]]:
        """The pixels near a point, and where each lies from it."""
        x, y = (
            slice(max(floor((mid - reach) * self._px), 0), max(ceil((mid + reach) * self._px), 0))
            for mid in xy(centre)
        )
        return (y, x), self._points[y, x] - centre

    def _fireball(self, blast: Blast) -> Fireball:
        """The fire goes as far as the blast kills, and casts shadows where there is cover."""
        reach = self._duel.blast_radius * (1 - DEADLY_BLAST) + TANK_RADIUS
        rays = []
        for ray in range(BLAST_RAYS):
            end = blast.place + rect(reach, ray * tau / BLAST_RAYS)
            hit = self._duel.world.cast(
                xy(blast.place), xy(end), ignore=lambda body: not isinstance(body.data, Surface)
            )
            rays.append(abs(complex(*hit.point) - blast.place) if hit else reach)
        window, offsets = self._around(blast.place, reach)
        limits = np.array(rays)[np.rint(np.angle(offsets) / tau * BLAST_RAYS).astype(int)]
        away = np.where(np.abs(offsets) <= limits, np.abs(offsets) / reach, np.inf)
        return Fireball(window, away, FIRE, self._duel.now, BLAST_S)

    def _fires(self, canvas: Canvas) -> None:
        now = self._duel.now
        self._fireballs = [fire for fire in self._fireballs if now - fire.started < fire.seconds]
        for fire in self._fireballs:
            age = (now - fire.started) / fire.seconds
            light = ((min(0.3 + age * 5, 1.1) - fire.away) * 2).clip(0, 1) * (1 - age**2)
            pixels = canvas.pixels[fire.window]
            np.maximum(pixels, (light[..., None] * fire.color).astype(np.uint8), out=pixels)
        self._wrecks = [(place, at) for place, at in self._wrecks if now - at < EXPLOSION.seconds]
        for place, at in self._wrecks:
            self._stamp(canvas, EXPLOSION.at(now - at), round(self._px * 0.7), place)

    def _aim(self, canvas: Canvas, tank: Tank, color: Color) -> None:
        """A person sees the whole first leg of their shot, dotted so that it is not a wall."""
        way = (complex(*self._duel.preview(tank, tank.aim)[0].end) - tank.place) * self._px
        steps, start, color = max(map(abs, xy(way))), tank.place * self._px, aim_color(color)
        for step in range(2, ceil(steps), 2):
            canvas.pixel(*xy(start + way * step / steps), color)

    def _beacon(self, canvas: Canvas, tank: Tank, color: Color) -> None:
        """Rings close in on a person's tank for as long as it is shielded."""
        closed, px = self._duel.now / BEACON_S % 1, self._px
        radius = BEACON_UNITS + (2 * TANK_RADIUS - BEACON_UNITS) * closed
        color = dim(color, 0.45 + 0.45 * closed)
        canvas.ring(*xy(tank.place * px), radius * px, color, width=px / 2)

    def _shot(self, canvas: Canvas, place: complex, color: Color) -> None:
        if self._px < WIDE_SHOT_PX:
            canvas.pixel(*xy(place * self._px), color)
        else:
            canvas.disc(*xy(place * self._px), 1.6 * SHOT_RADIUS * self._px, color)

    def _tank(self, canvas: Canvas, tank: Tank, color: Color) -> None:
        """A hull, which is pale while its shield runs out, and a gun."""
        if self._duel.shielded(tank) and not tank.asleep:
            color = mix(color, WHITE, SHIELD_PALENESS)
        hull, scale = self._tank_art
        turns = round(phase(tank.drive or tank.aim) / tau * 4)
        middle = self._stamp(canvas, hull, scale, tank.place, color, turns)
        gun = tank.aim / max(map(abs, xy(tank.aim))) * (hull.width * scale // 2 + scale)
        pale = mix(color, WHITE, GUN_PALENESS)
        canvas.line(*xy(middle), *xy(middle + gun), pale if hull.width > 3 else color)
        canvas.pixel(*xy(middle), pale)

    def _stamp(
        self,
        canvas: Canvas,
        sprite: Sprite,
        scale: int,
        place: complex,
        color: Color = WHITE,
        turns: int = 0,
    ) -> complex:
        """Centre a square sprite on a place, to a whole pixel. Returns its middle in pixels."""
        half = sprite.width * scale / 2
        x, y = (floor(along * self._px - half + 0.5) for along in xy(place))
        canvas.sprite(sprite, x, y, color, scale=scale, turns=turns)
        return complex(x + half, y + half)


def aim_color(color: Color) -> Color:
    """Too dim, and too far from red, to count as a flash however fast the line sweeps."""
    return dim(mix(color, WHITE, AIM_PALENESS), AIM_BRIGHTNESS)


def _race(canvas: Canvas, players: list[Player], area: Rect) -> None:
    """A bar that is shared out among the players by their scores."""
    x, y, width, height = area
    total, before = sum(player.score for player in players), 0
    for player in players:
        if player.score:
            left, before = width * before // total, before + player.score
            right = width * before // total
            canvas.rect(x + left, y, right - left, height, dim(player.color, RACE_BRIGHTNESS))
