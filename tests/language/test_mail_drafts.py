from datetime import UTC, datetime

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.mail_drafts import draft
from bot.language.plans import read_plan


def mail_of(words):
    (clause,) = read_plan(f"tomorrow e-mail a@example.com{words}", datetime(2027, 1, 12, tzinfo=UTC), load_lexicon())
    return clause


@pytest.mark.parametrize(
    ("words", "subject", "sentence"),
    [
        (" to remind them about the quote", "the quote", "I am writing to remind you about the quote."),
        (": remind them about the quote", "the quote", "I am writing to remind you about the quote."),
        (" a reminder about the quote", "the quote", "I am writing to remind you about the quote."),
        (" asking if he has signed his lease", "A request", "I am writing to ask if you have signed your lease."),
        (" and thank her for her help", "your help", "I am writing to thank you for your help."),
        (" and tell him to pay", "An update", "Please pay."),
        (" saying not to come", "A message", "Please do not come."),
        (" letting them know that I am late", "An update", "I am writing to let you know that I am late."),
        (" to see whether she wants a copy", "A question", "I am writing to see whether you want a copy."),
        (" to chase the invoice", "A reminder", "I am writing to follow up the invoice."),
        (
            " to ask for the tiles and when they come",
            "the tiles",
            "I am writing to ask for the tiles and when they come.",
        ),
        (" about the lease and ask them to sign it", "the lease", "This is about the lease. Please sign it."),
        (" pointing out their mistake", "A message", "I am writing, pointing out your mistake."),
        (" so that they bring the keys", "A message", "I am writing so that you bring the keys."),
        (" about their order", "your order", "I am writing about your order."),
    ],
)
def test_an_instruction_becomes_a_draft(words, subject, sentence):
    mail = mail_of(words)
    assert not mail.text and draft(mail.instruction, mail.topic, load_lexicon()) == (subject, sentence)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (": To be safe, bring the keys", "To be safe, bring the keys"),
        (": Thank you for coming", "Thank you for coming"),
        (": please confirm the date", "please confirm the date"),
        (' "Tell them I said hello"', "Tell them I said hello"),
        (" and tell them: it is ready", "it is ready"),
        (" saying it is ready", "it is ready"),
        (" about the offer to confirm: it is ready", "it is ready"),
        (" Check your inbox", "Check your inbox"),
        (" the quote is ready", "the quote is ready"),
    ],
)
def test_the_users_own_words_stay(words, text):
    assert (mail_of(words).text, mail_of(words).instruction) == (text, "")
