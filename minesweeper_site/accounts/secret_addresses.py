"""Invitations and reset links: whoever reads such an address can use it.

A proxy logs each request's address and Referer, so neither may repeat one. The settings import
this module, so it imports nothing of Django's.
"""

import re

# An address can be quoted inside another's `next`, any number of times.
_SLASH, _EQUALS = "(?:/|%(?:25)*2F)", "(?:=|%(?:25)*3D)"
# Django moves a reset link's token into the session, and puts this in its place.
_NO_TOKEN = "set-password"

# In both, the first group is what comes before the secret.
INVITATION = re.compile(rf"(invite{_EQUALS})\w+", re.IGNORECASE)
RESET_LINK = re.compile(
    rf"(accounts{_SLASH}reset{_SLASH}[\w-]+{_SLASH})(?!{_NO_TOKEN})[\w-]+", re.IGNORECASE
)


def is_secret(address: str) -> bool:
    return bool(INVITATION.search(address) or RESET_LINK.search(address))


def without_secrets(address: str) -> str:
    """Remove the secret from a URL. The result works only in a browser that has opened it."""
    return RESET_LINK.sub(rf"\1{_NO_TOKEN}", INVITATION.sub(r"\1", address))


def hide_secrets(text: str) -> str:
    return RESET_LINK.sub(r"\1[hidden]", INVITATION.sub(r"\1[hidden]", text))
