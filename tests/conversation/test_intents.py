from random import Random

import pytest

from bot.conversation.catalogue import BY_NAME
from bot.conversation.intents import stems, understand
from bot.conversation.router import HANDLERS
from bot.language.lexicon import load_lexicon

WORDINGS = {
    "status": [
        "how's it going?", "How is it going", "STATUS", "any progress?", "are you done yet?", "how far along are you",
        "any news on the search?", "did you find anything?", "how is the Madrid search going?", "why did you stop?",
        "is it paused?", "¿cómo va?", "what's the status?", "give me an update please", "/STATUS", "/progress",
    ],
    "pause": [
        "pause", "Stop!", "stop the search", "please pause it for now", "hold on a moment", "can you stop?",
        "put it on hold", "pause the plots search", "ok that's enough", "Stopp", "/stop", "no, stop",
    ],
    "continue": ["continue", "go on", "Resume the search", "keep going please", "carry on", "unpause", "sigue"],
    "cancel": ["cancel", "cancel the task", "abort", "stop it for good", "call it off", "Cancel my search."],
    "tasks": ["what are you working on?", "tasks", "list my tasks", "show the panel", "what's running?", "open tasks"],
    "export": [
        "send me the spreadsheet", "export", "CSV please", "give me the Excel file", "can I get it as a csv?",
        "export the whole notebook", "send me the results", "download the plots as csv",
    ],
    "cards": ["show me the cards", "what have you found so far?", "show the sources", "list the matches", "results"],
    "criteria": [
        "from 5,000 m², not 10,000", "make it under 200k", "in Toledo instead", "change the criteria",
        "change the criteria to from 5,000 m2", "matches must be under 150k",
    ],
    "help": ["help", "how do I pause a task?", "/start"],
    "capabilities": ["What can you do?"],
    "find": [
        "find bus stops in Madrid", "list every plot for sale around Madrid, one hectare and up",
        "Excel courses in Berlin under 500 €", "look for help desk jobs in London",
        "send me a spreadsheet of used tractors in Bavaria under 20,000 €", "Hi! Please find plots in Madrid",
        "busca terrenos en Madrid de más de 1 ha", "graphics cards under 300 €", "football matches in Getafe",
    ],
    "no": ["don't cancel", "do not pause it", "no", "no, keep it"],
    "unknown": ["the weather is lovely this afternoon", "/frobnicate", "🙂"],
}  # fmt: skip


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, texts in WORDINGS.items() for text in texts])
def test_wordings(name, text):
    assert understand(text, load_lexicon(), stems("land plots in Madrid")).name == name


@pytest.mark.parametrize(
    ("text", "task", "argument"),
    [
        ("pause task 12", 12, ""),
        ("pause #2", 2, ""),
        ("cancel 3", 3, ""),
        ("csv for task 4", 4, "csv"),
        ("/export 4 csv", 4, "csv"),
        ("task 2: from 5,000 m², not 10,000", 2, "from 5,000 m², not 10,000"),
        ("/criteria 2 in Toledo instead", 2, "in Toledo instead"),
        ("/criteria 2 3 ha or more", 2, "3 ha or more"),
        ("/criteria 2 ha or more", None, "2 ha or more"),
        ("/criteria 3 bedrooms or more", None, "3 bedrooms or more"),
        ("/criteria 5,000 m² and up", None, "5,000 m² and up"),
        ("make slack:U2 an admin", None, "add slack:U2"),
        ("Set the time zone to Europe/Madrid.", None, "Europe/Madrid"),
    ],
)
def test_task_numbers_and_arguments(text, task, argument):
    intent = understand(text, load_lexicon())
    assert (intent.task, intent.argument) == (task, argument)


def test_every_declared_command_has_a_handler():
    assert BY_NAME.keys() <= HANDLERS.keys()


def test_any_jumble_of_words_comes_to_an_intent_that_has_a_handler():
    random = Random(1)
    words = [word for texts in WORDINGS.values() for text in texts for word in text.split()]
    words += ["#", "9" * 30, "task", "²", "\n", "/", "٣"]
    for _ in range(400):
        intent = understand(" ".join(random.choices(words, k=random.randint(0, 9))), load_lexicon())
        assert intent.name in HANDLERS
        assert intent.task is None or 0 <= intent.task < 2**31
