"""The resolver and the network are both fakes here: nothing leaves the process."""

import httpcore
import pytest

from bot.settings import Settings
from bot.web.fetcher import FetchCause, Fetched, Fetcher

PUBLIC, OTHER_PUBLIC, PRIVATE = "93.184.216.34", "93.184.216.35", "10.0.0.5"
NO_ROBOTS = b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
PAGE = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\nContent-Length: 2\r\n\r\nhi"


def redirect(target):
    return f"HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: {target}\r\nContent-Length: 0\r\n\r\n".encode()


class Network(httpcore.AsyncNetworkBackend):
    """Gives each connection the next reply; None refuses it."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.connected = []
        self.tls_names = []

    async def connect_tcp(self, host, port, timeout=None, local_address=None, socket_options=None):
        self.connected.append(host)
        reply = self.replies.pop(0)
        if reply is None:
            raise httpcore.ConnectError("refused")
        stream = httpcore.AsyncMockStream([reply])

        async def start_tls(ssl_context, server_hostname=None, timeout=None):
            self.tls_names.append(server_hostname)
            return stream

        stream.start_tls = start_tls
        return stream


async def fetch(url, network, answers=(), **settings):
    answers = list(answers)

    async def resolver(host):
        if not answers:
            raise OSError("unknown name")
        return answers.pop(0)

    async with Fetcher(Settings(site_delay=0, **settings), resolver=resolver, network=network) as fetcher:
        return await fetcher.fetch(url)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("192.0.0.100", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
async def test_a_non_global_address_is_refused_by_name_and_by_number(address):
    network = Network()
    by_name = await fetch("http://site.example/", network, [[address]])
    by_number = await fetch(f"http://[{address}]/" if ":" in address else f"http://{address}/", network)
    assert by_name.cause is by_number.cause is FetchCause.PRIVATE
    assert "SPADEWORK_ALLOW_NETWORKS" in by_name.detail
    assert network.connected == []


async def test_a_name_that_turns_private_is_not_connected_to_again():
    network = Network(NO_ROBOTS, PAGE)
    result = await fetch("http://site.example/", network, [[PUBLIC], [PRIVATE]])
    assert result.cause is FetchCause.PRIVATE
    assert network.connected == [PUBLIC]


@pytest.mark.parametrize("target", [f"http://{PRIVATE}/", "http://inside.example/"])
async def test_a_redirect_to_a_private_address_is_not_followed(target):
    network = Network(NO_ROBOTS, redirect(target))
    result = await fetch("http://site.example/", network, [[PUBLIC], [PUBLIC], [PRIVATE]])
    assert result.cause is FetchCause.PRIVATE
    assert network.connected == [PUBLIC, PUBLIC]


async def test_nor_is_a_redirect_of_robots_txt():
    network = Network(redirect(f"http://{PRIVATE}/robots.txt"))
    assert (await fetch("http://site.example/", network, [[PUBLIC]])).cause is FetchCause.PRIVATE
    assert network.connected == [PUBLIC]


async def test_only_a_hosts_public_addresses_are_tried_and_tls_checks_its_name():
    network = Network(None, NO_ROBOTS, PAGE)
    result = await fetch("https://site.example/", network, [[PRIVATE, PUBLIC, OTHER_PUBLIC], [OTHER_PUBLIC]])
    assert result == Fetched("https://site.example/", "hi")
    assert network.connected == [PUBLIC, OTHER_PUBLIC, OTHER_PUBLIC]
    assert network.tls_names == ["site.example", "site.example"]


async def test_an_allowed_network_opens_only_itself():
    network = Network(NO_ROBOTS, PAGE)
    assert (await fetch(f"http://{PRIVATE}/", network, allow_networks="10.0.0.0/24")).text == "hi"
    assert (await fetch("http://10.0.1.5/", network, allow_networks="10.0.0.0/24")).cause is FetchCause.PRIVATE


async def test_unknown_names_refusals_and_garbage_are_down():
    assert (await fetch("http://site.example/", Network())).cause is FetchCause.DOWN
    assert (await fetch("http://site.example/", Network(None), [[PUBLIC]])).cause is FetchCause.DOWN
    assert (await fetch("http://site.example/", Network(b"not http\r\n\r\n"), [[PUBLIC]])).cause is FetchCause.DOWN
