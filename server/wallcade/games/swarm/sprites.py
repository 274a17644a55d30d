"""Swarm's sprites. Each is drawn three times: with one, two and three pixels to a cell."""

from wallcade import Color, Sprite
from wallcade.games.swarm.enemies import Diver, Drone, Enemy, Gunner, Pebble, Rock
from wallcade.games.swarm.queen import Queen
from wallcade.games.swarm.rules import Gift

LIME, PINK, RED, STONE = (150, 235, 0), (255, 40, 200), (255, 20, 10), (150, 135, 125)
PLUM, AMBER, SHIELD_BLUE = (190, 0, 130), (255, 210, 0), (20, 90, 255)
INKS = {
    "l": LIME,
    "L": (70, 140, 0),
    "p": PINK,
    "P": (150, 10, 130),
    "r": RED,
    "R": (150, 10, 10),
    "s": STONE,
    "S": (90, 80, 80),
    "q": PLUM,
    "Q": (115, 0, 110),
    "a": AMBER,
    "b": (60, 140, 255),
    "k": (20, 0, 30),
    "w": (255, 255, 255),
    "h": (165, 165, 165),  # the shaded part of a ship, which takes its player's colour
}


class Art:
    """The three sizes stand side by side in `sheet`, with spaces between them."""

    def __init__(self, sheet: str) -> None:
        rows = [row.split()[::-1] for row in sheet.strip("\n").splitlines()]
        drawings = ["\n".join(row[n] for row in rows if n < len(row)) for n in (2, 1, 0)]
        self.sprites = [Sprite(drawing, INKS) for drawing in drawings]
        self.silhouettes = [Sprite(drawing) for drawing in drawings]


# A ship has no gaps, which would flicker as it sweeps from side to side.
SHIP = Art("""
    .w.   ..ww..   ....w....
    www   ..ww..   ...www...
          .wwww.   ...www...
          hwwwwh   .hwwwwwh.
                   hwwwwwwwh
                   hhwwwwwhh
""")
ENEMIES: dict[type[Enemy], Art] = {
    Drone: Art("""
        l.l   l....l   l.......l
        .l.   llllll   ll.LLL.ll
              LkllkL   lllllllll
              ..ll..   .LlklklL.
                       ..lllll..
                       ...l.l...
    """),
    Rock: Art("""
        Sss   .ssss.   ..sssss..
        sss   ssSsss   .sssssSs.
        ssS   sssssS   ssSSsssss
              sssSsS   ssSSssssS
              SsssSS   ssssssSsS
              .SSSS.   sssssSSsS
                       SssSsssSS
                       .SssssSS.
                       ..SSSSS..
    """),
    Pebble: Art("""
        ss   .ss.   .ssss.
        sS   sssS   sssSss
             sSsS   sssssS
             .SS.   sSsssS
                    SsssSS
                    .SSSS.
    """),
    Diver: Art("""
        P   P..P   P...P
        p   PppP   PP.PP
        p   .pp.   PpppP
            .pp.   .ppp.
            .pp.   .pwp.
            .ww.   .ppp.
                   ..p..
                   ..p..
                   ..w..
    """),
    Gunner: Art("""
        rrr   R.rr.R   R..rrr..R
        rar   rrrrrr   RrrrrrrrR
        .r.   rraarr   rrrkkkrrr
              RrrrrR   rrrkakrrr
              R.rr.R   RrrkkkrrR
              ..rr..   R.rrrrr.R
                       R..RrR..R
                       ...RrR...
                       ....r....
    """),
    Queen: Art("""
        Q.qqq.Q   Q...q.qq.q...Q   Q.....q...q...q.....Q
        QQqqqQQ   QQ..qqqqqq..QQ   QQ....qq.qqq.qq....QQ
        QQawaQQ   QQQqqqqqqqqQQQ   QQQ...qqqqqqqqq...QQQ
        Q..a..Q   QpQqqaaaaqqQpQ   QpQQ.qqqqqqqqqqq.QQpQ
                  QQQqaawwaaqQQQ   QppQQqqqqaaaqqqqQQppQ
                  QQ.qaakkaaq.QQ   QQpQQqqaaawaaaqqQQpQQ
                  Q...qaaaaq...Q   QQQQQqaaawkwaaaqQQQQQ
                  Q...q....q...Q   QQQ.QqaaawkwaaaqQ.QQQ
                                   QQ...qqaaawaaaqq...QQ
                                   QQ....qqqaaaqqq....QQ
                                   Q.....q.......q.....Q
                                   Q......q.....q......Q
    """),
}
ENEMY_COLORS: dict[type[Enemy], Color] = {
    Drone: LIME,
    Rock: STONE,
    Pebble: STONE,
    Diver: PINK,
    Gunner: RED,
    Queen: PINK,
}
GIFTS = {
    Gift.GUN: Art("""
        w.w   .w..w.   ..w...w..
        w.w   ww..ww   .www.www.
        ...   ww..ww   .www.www.
              ww..ww   .www.www.
              aa..aa   .www.www.
              ......   .www.www.
                       .aaa.aaa.
                       ..a...a..
                       .........
    """),
    Gift.REPAIR: Art("""
        .b.   ..bb..   ...bbb...
        bwb   ..bb..   ...bwb...
        .b.   bbwwbb   ...bwb...
              bbwwbb   bbbbwbbbb
              ..bb..   bwwwwwwwb
              ..bb..   bbbbwbbbb
                       ...bwb...
                       ...bwb...
                       ...bbb...
    """),
    Gift.BOMB: Art("""
        .a.   ..aa..   ....a....
        a.a   .a..a.   ...a.a...
        .a.   a.ww.a   ..a...a..
              a.ww.a   .a..w..a.
              .a..a.   a..www..a
              ..aa..   .a..w..a.
                       ..a...a..
                       ...a.a...
                       ....a....
    """),
}
BULLET = Art("""
    r   rr   .r.
        rr   rar
             .r.
""")
