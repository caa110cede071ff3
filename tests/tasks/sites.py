"""Small sites whose pages are given by address, query included."""

import json

from aiohttp import web

from tests.pages import HEADING, listing, plot


def serve(server, pages):
    """A page is HTML, or data to send as JSON, or a function that makes the response."""

    async def handler(request):
        page = pages.get(request.path_qs)
        if page is None:
            return web.Response(status=404)
        if callable(page):
            return page()
        return web.Response(text=page, content_type="text/html") if isinstance(page, str) else web.json_response(page)

    for address in pages:
        server.handlers[address.partition("?")[0]] = handler
    return server


def redirect(target):
    return lambda: web.Response(status=302, headers={"Location": target})


def plots(numbers, next_page=None, more="", heading=HEADING):
    return listing(map(plot, numbers), next_page, heading, more=more)


def links(targets):
    return " ".join(f'<a href="{url}">{text}</a>' for text, url in targets.items())


def bullets(targets):
    return "<ul>" + "".join(f"<li>{links({text: url})}</li>" for text, url in targets.items()) + "</ul>"


def page(heading, body="", menu=None):
    navigation = f"<nav>{links(menu)}</nav>" if menu else ""
    return (
        f"<html lang=en><title>{heading}</title><body>{navigation}<main><h1>{heading}</h1>{body}</main></body></html>"
    )


def plot_page(number, more=""):
    facts = f"<li>Price: {90 + number},000 €</li><li>Area: {2 + number} ha</li><li>Location: Getafe, Madrid</li>"
    return page(f"Land plot {number}", f"<ul>{facts}</ul>{more}")


def as_script(data):
    return json.dumps(data).replace("</", "<\\/")


async def titles(bot):
    return sorted(row["title"] for row in await bot.rows() if row["status"] == "matches")


def named(numbers):
    return sorted(f"Land plot {number}" for number in numbers)
