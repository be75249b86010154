"""Requests that arrive through a trusted proxy.

Uvicorn has middleware for this, but `MINESWEEPER_TRUSTED_PROXY` must also work under WSGI. There,
without it, all guests would share one address's limits, and the redirect to HTTPS could loop.
"""

from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest

from minesweeper_site.common.addresses import plain_address

Networks = tuple[IPv4Network | IPv6Network, ...]


def apply_proxy_headers(request: HttpRequest) -> None:
    """Take the client's address and scheme from the headers, if a trusted proxy wrote them."""
    meta, proxies = request.META, settings.TRUSTED_PROXIES
    if not _is_among(meta.get("REMOTE_ADDR", ""), proxies):
        return
    # Each proxy appends the address that it saw. The client can forge entries further left.
    scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip()
    if scheme in ("http", "https"):
        meta[settings.SECURE_PROXY_SSL_HEADER[0]] = scheme
    for entry in reversed(meta.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        if not (address := plain_address(_without_port(entry.strip()))):
            break
        meta["REMOTE_ADDR"] = address
        if not _is_among(address, proxies):
            break


def _without_port(entry: str) -> str:
    """Some proxies write 192.0.2.7:50123 or [2001:db8::7]:50123."""
    if entry.startswith("["):
        return entry[1:].partition("]")[0]
    return entry.partition(":")[0] if entry.count(":") == 1 else entry


@lru_cache(maxsize=1024)
def _is_among(address: str, networks: Networks) -> bool:
    plain = plain_address(address)
    return bool(plain) and any(ip_address(plain) in network for network in networks)
