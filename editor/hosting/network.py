"""Where a table listens, what its links begin with, and who can reach it."""

import os
import re
import socket
from contextlib import suppress
from errno import EADDRINUSE
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import psutil

from wondersmith.dsl.errors import fault

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8610, 8630)


def own_addresses() -> dict[str, str]:
    """The name of each network that this computer is on, by its address. A home's comes first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = {
        each.address: name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    }
    # Containers and virtual machines usually take 172.x.
    order = sorted(
        found, key=lambda each: (not each.startswith("192.168."), each.startswith("172."))
    )
    return {address: found[address] for address in order}


def parse(listen: str) -> IPv4Address | IPv6Address:
    try:
        return ip_address(LOOPBACK if listen.strip().lower() == "localhost" else listen.strip())
    except ValueError:
        message = f"'{listen}' is no address. Give one of this computer's, or 0.0.0.0 for them all."
        raise fault("listen", message) from None


def bind(listen: str, port: int | None, last_port: int = 0) -> socket.socket:
    """On `port`; without one, on the game's `last_port` if that is free, so that links hold."""
    address = parse(listen)
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    for each in [port] if port is not None else [*filter(None, [last_port]), *_USUAL_PORTS, 0]:
        try:
            return socket.create_server((str(address), each), family=family)
        except OSError as error:
            if error.errno != EADDRINUSE:
                message = f"This computer cannot listen on {address}, port {each}"
                raise fault("listen", f"{message}: {os.strerror(error.errno or 0)}.") from None
    raise fault("port", f"Port {port} is in use. Choose another with --port.")


def origin(listen: str, port: int) -> str:
    """How a browser reaches an address that is listened on."""
    address = parse(listen)
    if address.is_unspecified and address.version == 4:
        address = ip_address(next(iter(own_addresses()), LOOPBACK))
    elif address.is_unspecified:
        address = ip_address("::1")
    return f"http://{address}:{port}" if address.version == 4 else f"http://[{address}]:{port}"


def tunnel_origin(url: str) -> str:
    """The address of a tunnel, as it was pasted, in its standard form."""
    with suppress(ValueError):
        parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
        bare = not (parts.path.strip("/") or parts.query or parts.fragment)
        if (
            parts.scheme in ("http", "https")
            and re.fullmatch(r"[\w.:\[\]-]+", parts.netloc)
            and bare
        ):
            return f"{parts.scheme}://{parts.netloc}"
    message = f"'{url}' is not a tunnel's address, which is such as https://table.example.org"
    raise fault("url", f"{message}, with nothing after the name.")


def reach(listen: str, url: str = "") -> str:
    """Who can get to the table, in words."""
    address = parse(listen)
    if address.is_loopback:
        near = "" if url else "Only this computer can reach the table."
    else:
        networks = "every network that this computer is on" if address.is_unspecified else ""
        where = networks or ("the internet" if address.is_global else f"the network of {address}")
        near = (
            f"Anybody on {where} can reach the table. They see nothing without a link, but the"
            " connection is not encrypted, so use a network that you trust."
        )
    far = f"Anybody who can reach {url} can reach the table, and sees nothing without a link."
    return " ".join(filter(None, [near, far if url else ""]))
