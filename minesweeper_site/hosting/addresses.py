"""Who a request comes from, directly or through a trusted proxy."""

from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest

Networks = tuple[IPv4Network | IPv6Network, ...]


def client_address(request: HttpRequest) -> str:
    """What limits count against. An IPv6 client owns a whole /64, so that counts as one."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    return _owner_of_ipv6(address) if ":" in address else address


@lru_cache(maxsize=1024)
def _owner_of_ipv6(address: str) -> str:
    plain = _plain(address)
    return str(ip_network((plain, 64), strict=False)[0]) if ":" in plain else plain


def believe_proxy(request: HttpRequest) -> None:
    """Take the client's address and scheme from the headers, if a trusted proxy wrote them."""
    meta, proxies = request.META, settings.TRUSTED_PROXIES
    if not _is_among(meta.get("REMOTE_ADDR", ""), proxies):
        return
    # Each proxy appends what it saw. Whatever stands further left is only the client's word.
    scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip()
    if scheme in ("http", "https"):
        meta["wsgi.url_scheme"] = scheme
    for entry in reversed(meta.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        if not (address := _plain(entry.strip())):
            break
        meta["REMOTE_ADDR"] = address
        if not _is_among(address, proxies):
            break


@lru_cache(maxsize=1024)
def _is_among(address: str, networks: Networks) -> bool:
    plain = _plain(address)
    return bool(plain) and any(ip_address(plain) in network for network in networks)


def _plain(text: str) -> str:
    """Empty for what is no address. A server listening on :: sees 1.2.3.4 as ::ffff:1.2.3.4."""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)
