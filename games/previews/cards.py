"""What a preview's picture shows."""

import re
from typing import NamedTuple

from django.conf import settings

WIDTH, HEIGHT = 1200, 630

# The characters of the shipped font, without its arrows and signs.
_DRAWABLE = re.compile("[ -~\xa0-\u0148\u014a-\u017f\u2009\u202f–—‘’“”•…]*")

# Illustrations, as rows of cells: `.` is open, and gets its number when drawn; `#` is covered; `*`
# is a covered mine; `F` is a flag; a digit is a flag in that player's colour; `!` is the start.
OPENING = "##FFF## F...F*# ...F.## .....## .....## F...F## #**###* ###*### #*#####"
UNDER_WAY = "##*#*## FF.F*## ...F.## .....#* .....*# F....*# *#*#### ####### ####*##"
CORNER = "####### ###*#*# FF.F*## ...F.## .....*# .....#* F....## #*##*#* ###*###"
CLEARED = "..F.... ....... F...F.. ....F.. .F....F .....F. ..F.... ..FF... F......"
UNTOUCHED = "#####*# ####### *###### ####### ##!#### ####### ####### #*##### #######"


class Card(NamedTuple):
    headline: str  # if the font lacks one of its characters, the label takes its place
    label: str = ""  # above the headline
    line: str = ""  # below it
    figures: tuple[tuple[str, str], ...] = ()  # up to three labels, each with its value
    illustration: str = OPENING


def can_draw(text: str) -> bool:
    return _DRAWABLE.fullmatch(text) is not None


def language_for_pictures(wanted: str | None) -> str:
    """English in place of a language that the site lacks, or whose script the font lacks."""
    own_name = dict(settings.LANGUAGES).get(wanted or "")
    return wanted if wanted and own_name and can_draw(own_name) else "en"
