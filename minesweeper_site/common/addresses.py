"""Who a request comes from."""

from functools import lru_cache
from ipaddress import ip_address, ip_network

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The address that limits count against. An IPv6 client's whole /64 counts as one."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    return _owner_of_ipv6(address) if ":" in address else address


@lru_cache(maxsize=1024)
def _owner_of_ipv6(address: str) -> str:
    plain = plain_address(address)
    return str(ip_network((plain, 64), strict=False)[0]) if ":" in plain else plain


@lru_cache(maxsize=1024)
def plain_address(text: str) -> str:
    """The address with ::ffff:1.2.3.4 turned into 1.2.3.4, or empty if the text is invalid."""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return ""
    return str(getattr(address, "ipv4_mapped", None) or address)
