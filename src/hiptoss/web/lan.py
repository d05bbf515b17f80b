"""Phones reach the table over the local network, with `--lan` or once the game master lets them in."""

from ipaddress import IPv4Address

import ifaddr
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from hiptoss.core.errors import HiptossError

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "hyper-v", "tun", "utun", "wg")


def lan_address() -> str:
    """Returns the address that phones are likeliest to reach: a real adapter's, on a home network."""
    found = [
        (any(word in adapter.nice_name.casefold() for word in _VIRTUAL), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    ranked = [
        (virtual, not address.is_private, not str(address).startswith("192.168."), address)
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    ]
    if not ranked:
        raise HiptossError("this computer is on no network: join the players' Wi-Fi first")
    return str(min(ranked)[-1])


async def let_phones_in(request: Request) -> Response:
    await request.app.state.listen_on(lan_address())
    return JSONResponse({})


ROUTES: list[BaseRoute] = [Route("/fight/{name}/lan", let_phones_in, methods=["POST"])]
