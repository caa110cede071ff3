"""Keeps the fetcher off private networks, at the moment of connecting."""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpcore
import httpx

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network
Resolver = Callable[[str], Awaitable[Sequence[str]]]  # host name -> IP addresses; raises OSError

KEEP_ALIVE = 4  # seconds; many servers hang up at 5, and a request sent just then is lost
SECONDS_PER_ADDRESS = 3  # a host's IPv6 address may never answer while its IPv4 address does

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # `is_global` misses most of it before Python 3.11.10

# Look-ups of dead names block for seconds, and must not fill the event loop's own few threads.
_LOOKUPS = ThreadPoolExecutor(32, thread_name_prefix="dns")


class AddressRefusedError(Exception):
    """The host has no address that may be connected to."""


class UnknownHostError(Exception):
    """The host's name does not resolve."""


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    return address in _GLOBAL_UNICAST and address.is_global and not address.sixtofour and not address.teredo


async def system_resolver(host: str) -> list[str]:
    loop = asyncio.get_running_loop()
    found = await loop.run_in_executor(_LOOKUPS, socket.getaddrinfo, host, None, socket.AF_UNSPEC, socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class GuardedNetwork(httpcore.AsyncNetworkBackend):
    """Resolves a name once and connects to the very address it checked, so a second DNS answer can't swap it."""

    def __init__(self, allowed: Sequence[Network], resolver: Resolver, network: httpcore.AsyncNetworkBackend) -> None:
        self._allowed = allowed
        self._resolver = resolver
        self._network = network

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        permitted = await self.permitted(host)
        for address in permitted[:-1]:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(
                    address, port, SECONDS_PER_ADDRESS, local_address, socket_options
                )
        return await self._network.connect_tcp(permitted[-1], port, timeout, local_address, socket_options)

    async def permitted(self, host: str) -> list[str]:
        """A host's addresses that may be connected to. Raises if there are none."""
        if permitted := [str(address) for address in await self._resolve(host) if self._permits(address)]:
            return permitted
        raise AddressRefusedError(host)

    def _permits(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self._allowed)

    async def _resolve(self, host: str) -> list[Address]:
        with suppress(ValueError):
            return [ip_address(host)]
        try:
            addresses = [ip_address(found) for found in await self._resolver(host)]
        except OSError as error:
            raise UnknownHostError(host) from error
        if not addresses:
            raise UnknownHostError(host)
        return sorted(addresses, key=lambda address: address.version)


class GuardedTransport(httpx.AsyncHTTPTransport):
    """Keeps one connection open. httpx's own constructor can't be given a network, hence this one."""

    def __init__(self, network: GuardedNetwork, tls: ssl.SSLContext) -> None:
        # With a limit, connections that cancelled requests left busy could use it up.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=tls,
            network_backend=network,
            max_connections=None,
            max_keepalive_connections=1,
            keepalive_expiry=KEEP_ALIVE,
        )
