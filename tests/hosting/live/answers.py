"""Comparing the answers about two games."""

import re


def timeless(answer):
    """HTML or JSON without the game's clock, which its stamp holds too."""
    return re.sub(r'data-ms="\d+"|"ms":\d+|(stamp(?:=|":)"\d+)-\d+', r"\1", answer)
