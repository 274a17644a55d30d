"""Draws Swarm. The picture is drawn with the shield at the bottom, and turned for a wide wall."""

from math import floor, inf
from random import Random

import numpy as np

from wallcade import Canvas, Color, Effects, dim, ease, mix, pulse
from wallcade.games.swarm import sprites
from wallcade.games.swarm.enemies import Diver, Enemy, Gunner
from wallcade.games.swarm.field import SHIP_Y
from wallcade.games.swarm.queen import BEAM_WIDTH, Move, Queen
from wallcade.games.swarm.rules import FULL_SHIELD, SAFE_S, Battle, Event, EventKind, Ship
from wallcade.games.swarm.sprites import AMBER, PINK, RED, SHIELD_BLUE, Art
from wallcade.games.swarm.waves import REST_S
from wallcade.kit.colors import SEAT_COLORS, WHITE
from wallcade.kit.shape import Rect

FAR_SKY, NEAR_SKY, PLANET = (26, 0, 46), (0, 8, 56), (0, 30, 76)
STARS = (44, 40, 92), (66, 62, 116)
LOST_SHIELD, LOW_SHIELD = (50, 0, 10), (255, 70, 0)
# These have as much blue as red, because a change to pure red counts as a flash however dim it is.
DIVE_LANE, BEAM_LANE, BEAM = (84, 0, 80), (96, 20, 92), (240, 70, 235)
BLAST = (10, 40, 250)  # a deep blue gives so little light that it can sweep the wall and not flash
WAVE_NUMBER, HALO, FLAME = (90, 110, 210), (70, 70, 70), (255, 110, 0)

CELLS_PER_STAR = 14
LOW_SHIELD_LEVEL = 2
STRUCK_S = 0.09  # for which an enemy that is hit shows white
SHIELD_GLOW_S = 0.5  # after it is hit or repaired
SHOT_CELLS, SHOT_FADE_CELLS = 1.6, 4.0
SAFE_BRIGHTNESS = 0.55
EXPLOSION_GAP_S = 0.6  # between the explosions that end a round


class Painter:
    def __init__(self, battle: Battle, area: Rect) -> None:
        self._left, self._top, width, height = area
        self._picture = Canvas(width, height)  # the canvas, turned as the wall shows it
        self._battle, field = battle, battle.field
        self._px = px = field.cell_px
        self._detail, self._scale = min(px, 3), max(1, px // 3)
        columns, rows = (height, width) if field.sideways else (width, height)
        self._canvas = Canvas(columns, rows)
        self._effects = Effects(columns, rows)
        self._sky = self._paint_sky()
        self._shield, self._shield_changed_at = battle.shield, -inf
        self._queen_fell_at = field.width / 2, field.length / 2
        self._exploded_at = -inf
        self._scatter = Random(0)

    def place_on_wall(self, ship: Ship) -> tuple[float, float]:
        x, y = self._place(ship.x, SHIP_Y)
        if self._battle.field.sideways:
            x, y = self._canvas.height - y, x
        return self._left + x, self._top + y

    def show(self, event: Event) -> None:
        effects, px, at = self._effects, self._px, self._place(event.x, event.y)
        match event.kind:
            case EventKind.ENEMY_HIT if isinstance(event.enemy, Queen):
                effects.flash(*self._place(event.x, event.y + 0.5), 0.9 * px, WHITE, seconds=0.15)
            case EventKind.ENEMY_DESTROYED if event.enemy:
                color = sprites.ENEMY_COLORS[type(event.enemy)]
                effects.flash(*at, 2.6 * px, mix(color, WHITE, 0.4), seconds=0.25)
                effects.sparks(*at, 3.5 * px, dim(color, 0.8), count=3 + 3 * px, seconds=0.35)
                if isinstance(event.enemy, Queen):
                    self._queen_fell_at = event.x, event.y
            case EventKind.SHIP_HIT | EventKind.SHIELD_HIT:
                effects.flash(*at, 3 * px, mix(AMBER, WHITE, 0.5), seconds=0.45)
                if px > 2:  # on a smaller wall, these would count as flashing
                    effects.sparks(*at, 5 * px, AMBER, count=6 + 3 * px)
                    effects.shake(px // 3)
            case EventKind.PICKED_UP if event.ship:
                effects.ripple(*at, 4 * px, SEAT_COLORS[event.ship.seat])

    def draw(self, wall: Canvas, now: float) -> None:
        battle, canvas = self._battle, self._canvas
        canvas.pixels = self._sky.pixels
        if battle.over:
            self._explode(now)
        else:
            self._draw_warnings()
            self._draw_shots()
        self._draw_shield(now)
        for pickup in () if battle.over else battle.pickups:
            halo = dim(HALO, 0.5 + round(pulse(now, 0.9), 1) / 2)
            canvas.glow(*self._place(pickup.x, pickup.y), 3 * self._px, halo)
            self._stamp(sprites.GIFTS[pickup.gift], pickup.x, pickup.y)
        for enemy in () if battle.won else battle.enemies:
            self._draw_enemy(enemy)
        if not battle.over:
            self._draw_attacks()
        if battle.shield:
            self._draw_ships()
        self._effects.draw(canvas, now)
        picture, left, top = self._picture, self._left, self._top
        picture.pixels = np.rot90(canvas.pixels, -1) if battle.field.sideways else canvas.pixels
        self._draw_wave_number(picture)
        wall.pixels[top : top + picture.height, left : left + picture.width] = picture.pixels

    def _place(self, x: float, y: float) -> tuple[float, float]:
        return x * self._px, self._canvas.height - y * self._px

    def _stamp(
        self, art: Art, x: float, y: float, color: Color = WHITE, *, struck: bool = False
    ) -> None:
        """Sprites stand on whole pixels, since one that is three pixels wide would smear."""
        sprite = (art.silhouettes if struck else art.sprites)[self._detail - 1]
        (x, y), scale = self._place(x, y), self._scale
        left, top = x - sprite.width * scale / 2 + 0.5, y - sprite.height * scale / 2 + 0.5
        self._canvas.sprite(sprite, left, top, color, scale=scale)

    def _streak(self, x: float, near: float, far: float, width_px: int, color: Color) -> None:
        """Light a stretch of a lane. Its sides are crisp, and its ends move smoothly."""
        x, top = self._place(x, far)
        left = floor(x - width_px / 2 + 0.5)
        self._canvas.rect(left, top, width_px, (far - near) * self._px, color)

    def _draw_warnings(self) -> None:
        for enemy in self._battle.enemies:
            if isinstance(enemy, Diver) and enemy.warning:
                self._streak(enemy.x, 1, enemy.y, self._px, DIVE_LANE)
            elif isinstance(enemy, Queen) and enemy.move is Move.CHARGE:
                color = dim(BEAM_LANE, 0.75 + 0.25 * enemy.progress)
                self._streak(enemy.x, 1, enemy.front + 1, BEAM_WIDTH * self._px, color)

    def _draw_shots(self) -> None:
        battle, px = self._battle, self._px
        for shot in battle.shots:
            left = (battle.field.shot_range - shot.y) / (SHOT_FADE_CELLS * battle.field.pace)
            color = dim(SEAT_COLORS[shot.ship.seat], 0.4 + left)
            self._streak(shot.x, shot.y - SHOT_CELLS, shot.y, max(1, px // 3), color)
        for blast in battle.blasts:
            _, y = self._place(0, blast.y)
            self._canvas.gradient(0, y, self._canvas.width, 4 * px, BLAST, NEAR_SKY)
            if px > 1:
                self._canvas.rect(0, floor(y), self._canvas.width, 1, SEAT_COLORS[blast.ship.seat])

    def _draw_enemy(self, enemy: Enemy) -> None:
        # The queen is too large to turn white at every hit: that would be a flash.
        struck = self._battle.now - enemy.struck_at < STRUCK_S and not isinstance(enemy, Queen)
        self._stamp(sprites.ENEMIES[type(enemy)], enemy.x, enemy.y, struck=struck)
        if isinstance(enemy, Gunner) and enemy.warning:
            self._canvas.glow(*self._place(enemy.x, enemy.front + 0.5), 2 * self._px, AMBER)

    def _draw_attacks(self) -> None:
        battle, canvas, px = self._battle, self._canvas, self._px
        for bullet in battle.bullets:
            self._stamp(sprites.BULLET, bullet.x, bullet.y)
        if queen := battle.queen:
            if queen.move is Move.BEAM:
                self._streak(queen.x, 1, queen.front, BEAM_WIDTH * px, BEAM)
                self._streak(queen.x, 1, queen.front + 1, px, WHITE)
            elif queen.move is Move.CHARGE:
                canvas.glow(*self._place(queen.x, queen.front), 3 * px, dim(BEAM, queen.progress))
            health = canvas.width * queen.health / queen.toughness
            canvas.rect(0, 0, health, (px + 1) // 2, RED if queen.angry else PINK)

    def _draw_shield(self, now: float) -> None:
        """The shield is a bar that shrinks towards its middle."""
        canvas, px, level = self._canvas, self._px, self._battle.shield
        if level != self._shield:
            self._shield, self._shield_changed_at = level, now
        color = SHIELD_BLUE if level > LOW_SHIELD_LEVEL else dim(LOW_SHIELD, 0.7 + pulse(now) / 3)
        color = mix(WHITE, color, ease((now - self._shield_changed_at) / SHIELD_GLOW_S))
        thickness, width = (px + 1) // 2, round(canvas.width * level / FULL_SHIELD)
        top = canvas.height - thickness
        canvas.rect(0, top, canvas.width, thickness, LOST_SHIELD)
        canvas.rect((canvas.width - width) // 2, top, width, thickness, color)

    def _draw_ships(self) -> None:
        """The noses go on last, so that each shows where ships overlap. A bomb makes one pale."""
        battle, px = self._battle, self._px
        for ship in battle.ships.values():
            recovering = SAFE_S < battle.now < ship.safe_until
            color = dim(SEAT_COLORS[ship.seat], SAFE_BRIGHTNESS if recovering else 1)
            if px > 2:
                self._canvas.glow(*self._place(ship.x, SHIP_Y - 1), px * 0.7, FLAME)
            self._stamp(sprites.SHIP, ship.x, SHIP_Y, color)
        for ship in battle.ships.values():
            color = mix(SEAT_COLORS[ship.seat], WHITE, 0.55 * bool(ship.bombs))
            width_px = px if px < 3 else self._scale
            self._streak(ship.x, SHIP_Y, SHIP_Y + 1, width_px, color)

    def _draw_wave_number(self, picture: Canvas) -> None:
        attack = self._battle.attack
        shown = min(attack.wave_s + REST_S, -attack.wave_s)
        if shown > 0:
            text, color = ("!", RED) if attack.queen_is_due else (attack.wave + 1, WAVE_NUMBER)
            scale = max(1, self._px * 2 // 3)
            top = (picture.height - 7 * scale) / (2 if self._battle.field.sideways else 3)
            color = mix(NEAR_SKY, color, ease(shown / 0.3))
            middle = picture.width / 2
            picture.text(text, middle, top, color, align="center", scale=scale, large=True)

    def _explode(self, now: float) -> None:
        """A chain of explosions ends the round, round the queen or along the shield."""
        if now - self._exploded_at < EXPLOSION_GAP_S:
            return
        self._exploded_at = now
        battle, uniform, px = self._battle, self._scatter.uniform, self._px
        if battle.won:
            x, y = self._queen_fell_at
            at, color = self._place(x + uniform(-3, 3), y + uniform(-2, 1)), PINK
        else:
            at, color = self._place(uniform(0, battle.field.width), 1), LOW_SHIELD
        self._effects.flash(*at, 4 * px, AMBER, seconds=0.5)
        self._effects.sparks(*at, 9 * px, color, count=8 + 5 * px, seconds=0.9)

    def _paint_sky(self) -> Canvas:
        width, height, px = self._canvas.width, self._canvas.height, self._px
        sky, scatter = Canvas(width, height), Random(0)
        sky.gradient(0, 0, width, height, FAR_SKY, NEAR_SKY)
        if px > 1:  # or else a star would be as large as a bullet
            for _ in range(width * height // (px * px * CELLS_PER_STAR)):
                x, y = scatter.randrange(width), scatter.randrange(height)
                sky.pixel(x, y, scatter.choice(STARS))
        sky.disc(width / 2, height + width - 3 * px, width, PLANET)
        return sky
