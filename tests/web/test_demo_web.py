import re
from urllib.parse import urljoin

import pytest

from adapters.demo.web import DemoWeb
from adapters.demo.wording import WORDING
from adapters.demo.world import DemoLayout, Pager, Trouble
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause
from bot.web.search import SearchUnavailable


def facts(web):
    return [(plot.kind, plot.location, plot.area, plot.price) for plot in web.plots]


def test_a_seed_decides_the_web():
    assert facts(DemoWeb(seed=2)) == facts(DemoWeb(seed=2)) != facts(DemoWeb(seed=3))


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_it_has_every_kind_of_case(seed):
    async with DemoWeb(seed=seed) as web:
        sound = [site for site in web.sites if site.readable]
        wanted = [plot for plot in web.plots if plot.wanted and plot.readable]
    assert {site.layout for site in sound} == set(DemoLayout)
    assert {site.pager for site in sound} == set(Pager)
    assert any(len(plot.links) > 1 for plot in wanted)
    assert any(plot.price is None for plot in wanted)
    assert any(plot.wanted and not plot.readable for plot in web.plots)
    assert any(plot.province != "Madrid" for plot in web.plots)
    assert len({plot.area for plot in web.plots}) == len(web.plots)


async def test_following_the_pagers_reaches_every_link_of_the_ground_truth(fetcher):
    found = set()
    async with DemoWeb() as web:
        for site in filter(lambda site: site.readable, web.sites):
            words = WORDING[site.language]
            queue = [site.url + words.list_path]
            for url in queue:
                text = (await fetcher.fetch(url)).text
                found |= {site.url + path for path in re.findall(rf"{words.item_path}/\d+", text)}
                links = {urljoin(url, path) for path in re.findall(rf'href="({words.list_path}[^"]*\d)"', text)}
                queue += links.difference(queue)
        assert found == {link for plot in web.plots for link in plot.links}
        assert web.plots[0].location in (await fetcher.fetch(web.plots[0].links[0])).text


async def test_troubled_sites_fail_each_in_its_way(fetcher):
    async with DemoWeb() as web:
        troubled = {site.trouble: site.url for site in web.sites if not site.readable}
        causes = {trouble: (await fetcher.fetch(url)).cause for trouble, url in troubled.items()}
    assert causes == {
        Trouble.FORBIDDEN: FetchCause.FORBIDDEN,
        Trouble.LOGIN: FetchCause.LOGIN,
        Trouble.DOWN: FetchCause.DOWN,
    }
    forbidden = site_of(troubled[Trouble.FORBIDDEN])
    assert [request.path for request in web.requests if request.site == forbidden] == ["/robots.txt"]


async def test_search_finds_all_sites_but_the_one_in_the_directory(fetcher, new_bot):
    async with DemoWeb() as web:
        search = (await new_bot(web)).parts.tools.search
        found = {site_of(hit.url) for number in (1, 2, 3) for hit in await search.page("land", "en", number)}
        [unlisted] = [site for site in web.sites if site_of(site.url) not in found]
        assert site_of(web.directory_url) in found
        assert unlisted.url in (await fetcher.fetch(web.directory_url)).text

        web.search_down = True
        with pytest.raises(SearchUnavailable):
            await search.page("farms", "en", 1)
