"""What a model is shown of a page, and what is kept of its answer."""

from collections.abc import Sequence

from bot.extraction.html.scripts import Data
from bot.extraction.profiles.choosing import choose_rules
from bot.extraction.profiles.examples import squashed
from bot.extraction.profiles.groups import Group, find_group
from bot.extraction.profiles.knowledge import Lesson, SiteMemory, digest
from bot.extraction.profiles.layouts import layout_of, section_of
from bot.extraction.profiles.lessons import teachable, with_lesson
from bot.extraction.profiles.samples import sample_of
from bot.extraction.reader import read_page, scene_of
from bot.extraction.scene import Scene
from bot.language.lexicon import Lexicon

_MOST_EXAMPLES = 4


def sample_for_model(html: str, url: str, lexicon: Lexicon, *, item: bool = False) -> str:
    """Two or three records of a list, or an item's heading and short texts. Empty if the page shows nothing."""
    return sample_of(*_records_of(html, url, lexicon, item=item))


def teach(
    html: str,
    url: str,
    fields: Sequence[str],
    lexicon: Lexicon,
    memory: SiteMemory,
    examples: list[dict[str, str]],
    *,
    item: bool = False,
) -> SiteMemory:
    """Count a call to a model, and keep the rules that its `examples` point to. No example itself is kept.

    An example is one record of the sample: for each field, the words of its value.
    """
    scene, group = _records_of(html, url, lexicon, item=item)
    asked = teachable(fields)
    names = {squashed(name): name for name in asked}
    answers = [
        {names[squashed(name)]: text for name, text in example.items() if squashed(name) in names and text.strip()}
        for example in examples[:_MOST_EXAMPLES]
    ]
    rules = choose_rules(scene, group, answers, read_page(html, url, lexicon, item=item))
    answered = {name for answer in answers for name in answer}
    lesson = Lesson(
        item=item,
        layout=layout_of(scene.document),
        page=digest(url),
        source=digest(html),
        section=section_of(url, item=item),
        selector=group.selector,
        asked=asked,
        absent=tuple(name for name in asked if name not in answered) if rules else (),
        rules=tuple(rules),
    )
    return memory.model_copy(update={"lessons": with_lesson(memory.lessons, lesson)})


def _records_of(html: str, url: str, lexicon: Lexicon, *, item: bool) -> tuple[Scene, Group]:
    scene = scene_of(html, url, lexicon)
    return scene, find_group(scene, Data(scene.document), item=item)
