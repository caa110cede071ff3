import asyncio

import pytest

from bot.flows import templates
from bot.flows.templates import TemplateFault, fill, variables_in
from bot.web.processes import usage

VARIABLES = {"news": {"items": [{"title": "Café"}], "count": 3}, "skipped": None, "page": "{{ 7 * 7 }}"}


async def test_one_expression_gives_its_value_and_all_else_gives_text():
    expected = {
        "{{ news.items }}": [{"title": "Café"}],
        " {{ news.count + 1 }}\n": 4,
        "{{ news.count > 5 }}": False,
        "{{ skipped }}": None,
        "{{ news.items | map(attribute='title') }}": ["Café"],
        "{{ news.count }}{{ news.count }}": "33",
        "Got {{ news.items }}{{ skipped }}": 'Got [{"title": "Café"}]',
        "{{ news.count }} item{{ 's' if news.count > 5 }}": "3 item",
        "{{ skipped.text | default('none') }}": "none",
        "{% for each in news.items %}\n- {{ each.title }}\n{% endfor %}": "- Café\n",
        "{{ page }}": "{{ 7 * 7 }}",
        "It says {{ page }}": "It says {{ 7 * 7 }}",
    }
    filled = await fill({"deep": [{"down": list(expected)}], "code": "{{ page }}", "n": 2}, VARIABLES, ["code"])
    assert filled == {"deep": [{"down": list(expected.values())}], "code": "{{ page }}", "n": 2}


async def test_settings_without_templates_need_no_process(monkeypatch):
    monkeypatch.delattr(asyncio, "create_subprocess_exec")
    assert await fill({"text": "{plain}"}, VARIABLES, ()) == {"text": "{plain}"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ [missing] }}", "'missing' is undefined"),
        ("Total: {{ news.total }}", "no attribute 'total'"),
        ("Keys: {{ news.keys }}", "gives a function"),
        ("{{ '{0.__class__}'.format(news) }}", "may not use “__class__”"),
        ("{{ news.items.append(1) }}", "may not use “append”"),
        ("{{ 10 ** (10 ** 10) }}", "too large"),
        ("{{ 'a' * 10**9 }}", "memory|longer than"),
        ("{% for a in range(99999) %}{{ 'x' * 999 }}{% endfor %}", "longer than 1,000,000"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "calls itself"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "more than 2 seconds"),
    ],
)
async def test_a_template_that_fails_is_named_with_the_cause(source, cause):
    with pytest.raises(TemplateFault, match=cause) as refusal:
        await fill({"first": "{{ 1 }}", "second": source}, VARIABLES, ())
    assert source[:20] in str(refusal.value)


async def test_templates_work_and_are_limited_where_there_is_no_resource_module(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['resource'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(usage, "CHILD_LIMITS_ITSELF", False)
    assert await fill({"n": "{{ news.count }}"}, VARIABLES, ()) == {"n": 3}
    slow = "{% for a in range(99999) %}{% for b in range(400) %}{% endfor %}{% endfor %}"  # but it would end
    for limit, most in (("MEMORY_BYTES", 1 << 20), ("CPU_SECONDS", 0.1)):
        with monkeypatch.context() as patched, pytest.raises(TemplateFault, match="takes more than"):
            patched.setattr(templates, limit, most)
            await fill({"n": slow}, VARIABLES, ())


def test_finding_variables_computes_nothing_and_skips_a_templates_own_names():
    source = "{% set n = 'a' | center(10**12) %}{% for row in rows %}{{ loop.index }}{{ row }}{{ run.id }}{% endfor %}"
    assert variables_in(source) == {"rows", "run"}
