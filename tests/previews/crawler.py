"""Reading link previews as a chat's crawler does."""

import re
from html import unescape
from typing import NamedTuple

from games.previews import pictures
from tests.visitors import BROWSER, Visitor


class Preview(NamedTuple):
    title: str
    description: str
    picture: bytes


def tags_of(response):
    found = re.findall(r'<meta property="og:(\S+)" content="([^"]*)"', response.getvalue().decode())
    return {name: unescape(value) for name, value in found}


def fetch_picture(address, **options):
    """With no cookies, and whatever earlier tests have used of the worker's ration."""
    pictures._drawn_at.clear()
    return Visitor().get(address, **options)


def preview_of(visitor, url, **headers):
    tags = tags_of(visitor.get(url, headers=BROWSER | headers))
    response = fetch_picture(tags["image"])
    assert (response.status_code, "ETag" in response) == (200, True)
    return Preview(tags["title"], tags["description"], response.content)
