import gzip
import random

import pytest

from bot.web import sitemaps
from bot.web.access import parse_access
from bot.web.sitemaps import sitemap_urls

XML = {"Content-Type": "application/xml"}


def listing(server, *paths, root="urlset"):
    entries = "".join(f"<url><loc>\n {server.url}{path} </loc></url>" for path in paths)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


async def paths(fetcher, server, limit=10, **options):
    found = await sitemap_urls(fetcher, f"{server.url}/any", limit=limit, prefer=lambda url: "plot" in url, **options)
    return [url.removeprefix(server.url) for url in found]


async def test_robots_txt_leads_through_an_index_to_the_preferred_pages_first(server, fetcher):
    server.reply("/robots.txt", f"User-agent: *\nDisallow: /closed\nSitemap: {server.url}/index")
    server.reply("/index", listing(server, "/news", "/closed", "/gone", "/index", "/plots.gz", root="sitemapindex"))
    server.reply("/news", listing(server, "/story", "/about"), headers=XML)
    server.reply("/plots.gz", gzip.compress(listing(server, "/plot?a=1&amp;copy=2", "/plot2", "/plot2").encode()))
    assert await paths(fetcher, server, limit=3) == ["/plot?a=1&copy=2", "/plot2", "/story"]
    assert server.paths == ["/robots.txt", "/index", "/plots.gz", "/news", "/gone"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "body",
    [
        "{0}/a\r\n{0}/b\r\n",
        "<s:urlset><s:loc>{0}/a</s:loc><image:loc>{0}/a.png</image:loc><s:loc><![CDATA[{0}/b]]></s:loc>",
        "<urlset><loc>/a</loc><loc>https://other.example/c</loc><loc>http://[</loc><loc>{0}/b</loc><lo",
    ],
)
async def test_the_usual_address_is_tried_and_read_in_any_form(server, fetcher, body, encoding):
    server.reply("/sitemap.xml", body.format(server.url).encode(encoding), headers=XML)
    assert await paths(fetcher, server) == ["/a", "/b"]


async def test_a_sitemap_that_robots_txt_names_may_be_on_another_host(server, new_server, fetcher):
    store = await new_server()
    server.reply("/robots.txt", f"Sitemap: {store.url}/index")
    store.reply("/index", listing(store, "/part", root="sitemapindex"))
    store.reply("/part", listing(server, "/plot") + listing(store, "/foreign"))
    assert await paths(fetcher, server, access=parse_access(server.url, "cookie", "key=1")) == ["/plot"]
    assert not any(request.cookies for request in store.requests)


async def test_an_error_page_is_no_sitemap(server, fetcher):
    server.reply("/sitemap.xml", f"<html>Not found. Try\n{server.url}/home\n</html>")
    assert await paths(fetcher, server) == []


async def test_entities_are_not_expanded(server, fetcher):
    server.reply("/sitemap.xml", '<!DOCTYPE urlset [<!ENTITY e "expanded">]>' + listing(server, "/a", "/&e;"))
    assert await paths(fetcher, server) == ["/a", "/&e;"]


async def test_files_and_bytes_are_limited(server, fetcher, monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_FILE_BYTES", 10_000)
    server.reply("/sitemap.xml", listing(server, *(f"/{number}" for number in range(50)), root="sitemapindex"))
    server.reply("/0", gzip.compress((listing(server, "/early") + " " * 10**6 + listing(server, "/late")).encode()))
    assert await paths(fetcher, server) == ["/early"]
    assert len(server.paths) == 1 + sitemaps.MAX_FILES


async def test_a_sign_in_is_used_and_a_pause_ends_the_reading(server, fetcher):
    server.reply("/sitemap.xml", listing(server, "/1", "/2", "/3", root="sitemapindex"))
    server.reply("/1", listing(server, "/a"))
    server.reply("/2", status=429)
    assert await paths(fetcher, server, access=parse_access(server.url, "cookie", "key=1")) == ["/a"]
    assert [request.path for request in server.requests if request.cookies] == ["/sitemap.xml", "/1", "/2"]


async def test_a_damaged_file_gives_only_addresses_of_the_site(server, fetcher):
    chance, whole = random.Random(3), listing(server, "/a", "/b?c=&#38;", "/d").encode()
    found = []
    for turn in range(40):
        data = bytearray(gzip.compress(whole) if turn % 2 else whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        server.reply("/sitemap.xml", bytes(data))
        found += await paths(fetcher, server)
    assert len(found) > 20
    assert all(path.startswith("/") for path in found)
