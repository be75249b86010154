"""Draws a card with Pillow: its words on the left, and a tilted board that runs off the right.

Pillow does not smooth the edges of shapes, so icons are drawn large and then reduced. Its fonts
must not be shared between threads, so `pictures` paints one card at a time.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from django.contrib.staticfiles import finders
from PIL import Image, ImageDraw, ImageFont

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.previews.cards import HEIGHT, WIDTH, Card

# From static/css/system/theme.css.
FRAME, ON_FRAME, SOFT_ON_FRAME, SIGNAL = "#15303b", "#fff8ea", "#a9c0c9", "#ff8a50"
TILE, TILE_LIGHT, TILE_SHADE = "#387289", "#5792a8", "#24505f"
OPEN, OPEN_LINE, DARK_FRAME = "#fbf6ea", "#e2d9c4", "#060d11"
DIGITS = ("#1450d2", "#12702a", "#c4161c", "#221a80", "#7d1a12", "#066b72", "#111", "#5c5f63")
PLAYERS = ("#c2185b", "#1b5fd1", "#1b7a35", "#b34700", "#7b35c4")

MARGIN = 72
TEXT_WIDTH = 600
CELL = 80
BOARD_LEFT, TILT, BORDER = 704, 8, 12
SMOOTHING = 4


def paint(brand: str, card: Card) -> bytes:
    picture = Image.new("RGB", (WIDTH, HEIGHT), FRAME)
    _paste_board(picture, card.illustration)
    draw = ImageDraw.Draw(picture)

    logo = _logo(56)
    picture.paste(logo, (MARGIN, 60))
    font, (name,) = _fit(brand, 700, range(36, 23, -4), width=TEXT_WIDTH - 56)
    draw.text((MARGIN + 74, 88), name, ON_FRAME, font, anchor="lm")

    _write_words(draw, card, top=136, bottom=456 if card.figures else 570)
    _write_figures(draw, card.figures, baseline=562)

    file = BytesIO()
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")  # a third of the bytes
    return file.getvalue()


# Words


@cache
def _font_file() -> bytes:
    return Path(str(finders.find("fonts/inter.woff2"))).read_bytes()


@lru_cache(maxsize=16)
def _font(size: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(BytesIO(_font_file()), size)
    font.set_variation_by_axes([weight])
    return font


def _fit(
    text: str, weight: int, sizes: range, may_wrap: bool = False, width: int = TEXT_WIDTH
) -> tuple[ImageFont.FreeTypeFont, list[str]]:
    """The largest font in which the text fits on one line, or two even ones, and those lines.

    A word is broken only if no size holds it whole, and what still does not fit is cut short.
    """
    font = _font(sizes[0], weight)
    ways = [text.split("\n")]
    if may_wrap and "\n" not in text:
        ways.append(_halves(text, font, [at for at, letter in enumerate(text) if letter == " "]))
    for size in sizes:
        font = _font(size, weight)
        for lines in ways:
            if max(map(font.getlength, lines)) <= width:
                return font, lines
    lines = _halves(text, font, range(len(text))) if may_wrap else [text]
    return font, [_shorten(line, font, width) for line in lines]


def _halves(text: str, font: ImageFont.FreeTypeFont, breaks: Iterable[int]) -> list[str]:
    """Split the text in two, at whichever of the breaks makes the lines most even."""
    ways = ([text[:at].strip(), text[at:].strip()] for at in breaks)
    return min(ways, key=lambda lines: max(map(font.getlength, lines)), default=[text])


def _shorten(line: str, font: ImageFont.FreeTypeFont, width: int) -> str:
    while font.getlength(line) > width:
        line = line[:-2] + "…"
    return line


def _write_words(draw: ImageDraw.ImageDraw, card: Card, top: int, bottom: int) -> None:
    """The label, the headline and the line, as one block halfway between `top` and `bottom`."""
    parts = [
        (colour, leading, *_fit(text, weight, sizes, may_wrap))
        for text, colour, weight, sizes, may_wrap, leading in (
            (card.label.upper(), SIGNAL, 700, range(28, 23, -4), False, 1.4),
            (card.headline, ON_FRAME, 800, range(76, 35, -10), True, 1.12),
            (card.line, SOFT_ON_FRAME, 400, range(32, 27, -4), True, 1.35),
        )
        if text
    ]
    gap = 14
    height = sum(len(lines) * font.size * leading + gap for _, leading, font, lines in parts) - gap
    y = (top + bottom - height) / 2
    for colour, leading, font, lines in parts:
        for line in lines:
            draw.text((MARGIN, round(y + font.size * leading / 2)), line, colour, font, anchor="lm")
            y += font.size * leading
        y += gap


def _write_figures(
    draw: ImageDraw.ImageDraw, figures: tuple[tuple[str, str], ...], baseline: int
) -> None:
    small, gap = _font(24, 400), 48
    for size in range(52, 27, -12):
        large = _font(size, 800)
        widths = [max(small.getlength(label), large.getlength(value)) for label, value in figures]
        if sum(widths) + gap * (len(widths) - 1) <= TEXT_WIDTH:
            break
    x = float(MARGIN)
    for (label, value), width in zip(figures, widths, strict=True):
        draw.text((x, baseline - size - 6), label, SOFT_ON_FRAME, small, anchor="ls")
        draw.text((x, baseline), value, ON_FRAME, large, anchor="ls")
        x += width + gap


# The board


def _paste_board(picture: Image.Image, illustration: str) -> None:
    rows = illustration.split()
    grid, cells = Grid(len(rows[0]), len(rows)), "".join(rows)
    layout = Layout.of(grid, (index for index, cell in enumerate(cells) if cell not in ".#!"))
    left = CELL * 3 // 4  # room for the lower corner to swing into
    board = Image.new("RGB", (left + grid.width * CELL, grid.height * CELL), FRAME)
    board.paste(DARK_FRAME, (left - BORDER, 0, left, board.height))
    for index, cell in enumerate(cells):
        y, x = divmod(index, grid.width)
        tile = _open_cell(layout.number(index)) if cell == "." else _covered_cell(cell)
        board.paste(tile, (left + x * CELL, y * CELL))
    board = board.rotate(
        -TILT, Image.Resampling.BICUBIC, center=(left, board.height // 2), fillcolor=FRAME
    )
    picture.paste(board, (BOARD_LEFT, (HEIGHT - board.height) // 2 - 28))


@cache
def _open_cell(number: int) -> Image.Image:
    cell = Image.new("RGB", (CELL, CELL), OPEN_LINE)
    cell.paste(OPEN, (0, 0, CELL - 2, CELL - 2))
    if number:
        centre, font = (CELL // 2 - 1, CELL // 2 - 1), _font(50, 800)
        ImageDraw.Draw(cell).text(centre, str(number), DIGITS[number - 1], font, anchor="mm")
    return cell


@cache
def _covered_cell(kind: str) -> Image.Image:
    side, bevel = CELL * SMOOTHING, 4 * SMOOTHING
    cell = Image.new("RGB", (side, side), TILE_SHADE)
    draw = ImageDraw.Draw(cell)
    draw.polygon([(0, 0), (side, 0), (0, side)], TILE_LIGHT)
    face = PLAYERS[int(kind)] if kind.isdigit() else SIGNAL if kind == "!" else TILE
    cell.paste(face, (bevel, bevel, side - bevel, side - bevel))
    if kind == "!":
        centre = (side // 2, side // 2)
        draw.circle(centre, side * 0.3, outline=FRAME, width=side // 13)
        draw.circle(centre, side * 0.11, FRAME)
    elif kind not in "#*":
        _draw_flag(draw, side, SIGNAL if kind == "F" else ON_FRAME)
    return cell.reduce(SMOOTHING)


@cache
def _logo(size: int) -> Image.Image:
    side = size * SMOOTHING
    logo = Image.new("RGB", (side, side), FRAME)
    draw = ImageDraw.Draw(logo)
    draw.rounded_rectangle((0, 0, side - 1, side - 1), side * 7 // 32, TILE_SHADE)
    _draw_flag(draw, side, SIGNAL)
    return logo.reduce(SMOOTHING)


def _draw_flag(draw: ImageDraw.ImageDraw, side: int, colour: str) -> None:
    """The flag of static/img/logo.svg, whose square has a side of 32."""

    def scaled(*numbers: float) -> list[float]:
        return [number * side / 32 for number in numbers]

    for bar in (scaled(10.8, 5.5, 13.2, 25), scaled(7, 23.8, 21, 26.2)):
        draw.rounded_rectangle(bar, side // 32, ON_FRAME)
    draw.polygon(scaled(13.2, 5.5, 25, 11.5, 13.2, 17.5), colour)
