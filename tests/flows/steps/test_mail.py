import asyncio
import re

import pytest

from bot.settings import Settings
from bot.web.mail import Mail, Mailer, MailError, parse_account
from tests.harness import eventually, sheet_rows
from tests.mail_server import PASSWORD
from tests.pages import listing, only_on, plot, serve_pages

WRITE = "Write an e-mail to bob@example.com about Monday's meeting: Hi Bob.\nTell me if you need more."


async def test_a_mail_for_now_is_shown_and_sent_only_on_send_and_only_once(bot, mail, sign_in):
    assert "/mail" in await bot.say(WRITE, "ana")
    assert "from ana@example.org" in await sign_in(bot, "ana", address="ana@example.org") and bot.receipt.erase
    await bot.say(WRITE, "ana", chat="team")
    (form,) = await bot.until("2027-01-12T11:00Z")
    assert "Message to send" in form.text and "To: bob@example.com" in form.text and not mail.envelopes
    assert "Only the person" in await bot.press("Send", chat="team")
    await bot.say("send", "ana", chat="team")
    assert "answered already" in await bot.press("Send", "ana", chat="team")
    await bot.work()
    assert "answered already" in await bot.press("Send", "ana", chat="team")
    (message,) = mail.messages
    assert (message["From"], message["Subject"]) == ("ana@example.org", "Monday's meeting")
    assert message.get_content().splitlines() == ["Hi Bob.", "Tell me if you need more."]
    stored = b"".join(file.read_bytes() for file in bot.home.glob("spadework.db*"))
    assert PASSWORD.encode() not in stored and PASSWORD not in str(bot.shown)


@pytest.mark.parametrize("answer", ["Don't send", None])
async def test_a_refused_or_lapsed_mail_is_not_sent(bot, mail, sign_in, answer):
    await sign_in(bot)
    await bot.say(WRITE)
    await bot.work()
    if answer:
        await bot.press(answer)
    assert "was not sent" in (await bot.until("2027-01-14T00:00Z"))[-1].text
    assert "run out" in await bot.press("Send") and not mail.envelopes


async def test_nobody_sends_from_anothers_account_or_the_operators(new_bot, mail, sign_in):
    bot = await new_bot(smtp=mail.account("bot@example.org"))
    await sign_in(bot)
    assert "no mail account set yet" in await bot.say("e-mail bob@example.com tomorrow: hello", "ana")
    assert "step 1 was not done" in (await bot.until("2027-01-14T00:00Z"))[0].text and not mail.envelopes


async def verify(bot, mail, user):
    await bot.work(within=1)
    return await bot.say(re.search(r"/mail verify \S+", mail.messages[-1].get_content())[0], user)


async def test_a_notice_goes_only_to_an_address_that_its_owner_verified(new_bot, mail):
    bot = await new_bot(smtp=mail.account("bot@example.org"))
    for name in ("Ben", "Anna"):
        await bot.say(f"/mail notices {name.lower()}@example.org", name)
        await bot.work(within=1)
    assert "I'll also write to anna@example.org" in await verify(bot, mail, "Anna")
    for name in ("Anna", "Ben", "Eva"):
        await bot.say("hi", name, addressed=False, chat="team")
        await bot.say(f"remind {name} tomorrow to sign", chat="team")
    assert [each.text[:3] for each in await bot.until("2027-01-14T00:00Z") if "not verified" in each.text] == ["Ben"]
    (message,) = mail.messages[2:]
    assert (message["From"], message["To"]) == ("bot@example.org", "anna@example.org") and "sign" in message["Subject"]


async def test_a_code_verifies_no_other_address_and_few_are_mailed(new_bot, mail):
    bot = await new_bot(smtp=mail.account("bot@example.org"))
    await bot.say("/mail notices ben@example.org", "Ben")
    await bot.work(within=1)
    await bot.say("/mail notices other@example.org", "Ben")
    assert "code is wrong" in await bot.say(re.search(r"/mail verify \S+", mail.messages[0].get_content())[0], "Ben")
    answers = [await bot.say("/mail notices other@example.org", "Ben") for _ in range(3)]
    assert ["too many" in answer for answer in answers] == [False, False, True]


async def test_a_drafted_mail_that_is_due_soon_waits_for_send_and_a_later_one_does_not(bot, mail, sign_in):
    await sign_in(bot)
    said = await bot.say("in 5 minutes e-mail bob@example.com to remind them about the quote")
    assert "I am writing to remind you about the quote." in said and "Edit" in bot.shown[-1].buttons
    await bot.say("in 20 minutes e-mail eva@example.com and ask her to call")
    await bot.say("in 2 minutes e-mail ida@example.com: my own words")
    await bot.until("2027-01-12T11:00Z")
    assert [message["To"] for message in mail.messages] == ["ida@example.com", "eva@example.com"]
    await bot.press("Send")
    await bot.work(within=1)
    assert mail.messages[2]["Subject"] == "The quote" and "remind them" not in mail.messages[2].get_content()


async def test_edit_replaces_the_words_and_the_old_ones_do_not_go_meanwhile(bot, mail, sign_in):
    await sign_in(bot)
    await bot.say("tomorrow e-mail bob@example.com to ask for the quote")
    assert "Only the person" in await bot.press("Edit", "ana")
    await bot.press("Edit")
    assert "Subject: Quote\n\nCancel my order." in await bot.say("Subject: Quote\nCancel my order.")
    await bot.until("2027-01-13T12:00Z")
    assert (mail.messages[0]["Subject"], mail.messages[0].get_content().strip()) == ("Quote", "Cancel my order.")
    assert "no longer be changed" in await bot.press("Edit")

    await bot.say("in 15 minutes e-mail bob@example.com: first words")
    await bot.press("Edit")
    assert "first words" in (await bot.until("2027-01-13T12:20Z"))[-1].text and len(mail.messages) == 1
    await bot.say("second words")
    assert "second words" in (await bot.until("2027-01-13T12:30Z"))[-1].text and len(mail.messages) == 1
    await bot.press("Send")
    await bot.work(within=1)
    assert mail.messages[1].get_content().strip() == "second words"


async def test_a_wrong_password_is_a_gap_and_the_rest_of_the_plan_goes_on(bot, mail, sign_in):
    await sign_in(bot, password="wrong")
    await bot.say("e-mail bob@example.com tomorrow: hello; remind me on Friday to call")
    gap, reminder = await bot.until("2027-01-16T00:00Z")
    assert "app password" in gap.text and reminder.text == "Reminder: call"


async def test_a_scheduled_mail_asks_each_time_and_a_kill_in_it_pauses_the_schedule(bot, mail, sign_in, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    await bot.find(only_on(server))
    await sign_in(bot)
    await bot.say("email the spreadsheet to bob@example.com every day at 5pm")
    await bot.press("Confirm and start")
    await bot.until("2027-01-12T17:30Z")
    await bot.press("Send")
    assert "done" in (await bot.until("2027-01-12T18:00Z"))[-1].text
    assert len(sheet_rows(next(mail.messages[0].iter_attachments()).get_content())) == 4
    assert "needs your answer" in (await bot.until("2027-01-13T17:30Z"))[-1].text and len(mail.envelopes) == 1
    mail.holds.clear()
    await bot.press("Send")
    working = asyncio.create_task(bot.work(within=1))
    await eventually(lambda: len(mail.envelopes) == 2)
    working.cancel()
    await bot.crash()
    (told,) = await bot.until("2027-01-20T00:00Z")
    assert "interrupted" in told.text and "paused until you enable it" in told.text and len(mail.envelopes) == 2
    assert "is active" in await bot.press("Enable")


@pytest.mark.parametrize(
    "subject", ["Hi\r\nBcc: x@example.net", "=?utf-8?q?Hi=0D=0ABcc:_x@example.net?=", "Hi\u2028Bcc: x"]
)
async def test_text_adds_no_header_and_no_recipient(mail, subject):
    mailer, account = Mailer(Settings(allow_networks="127.0.0.1/32")), parse_account(mail.account())
    await mailer.send(account, Mail(["bob@example.com"], subject, "a\r\n.\r\nRCPT TO:<x@example.net>\r\nBcc: y"))
    with pytest.raises(MailError, match="plain addresses"):
        await mailer.send(account, Mail(["bob@example.com\r\nBcc: x@example.net"], "Hi", "a"))
    ((envelope,), (message,)) = mail.envelopes, mail.messages
    assert envelope.rcpt_tos == ["bob@example.com"] and "Bcc" not in message and "RCPT TO" in message.get_content()


@pytest.mark.parametrize("scheme", ["smtps", "smtp"])
async def test_smtps_opens_with_tls_on_any_port(scheme):
    heard = []

    async def greet_and_listen(reader, writer):
        writer.write(b"220 mail\r\n")
        heard.append(await reader.read(4))
        writer.close()

    async with await asyncio.start_server(greet_and_listen, "127.0.0.1", 0) as server:
        account = parse_account(f"{scheme}://me%40example.org:pw@127.0.0.1:{server.sockets[0].getsockname()[1]}")
        with pytest.raises(MailError):
            await Mailer(Settings(allow_networks="127.0.0.1/32")).check(account)
    assert heard[0].startswith(b"\x16\x03" if scheme == "smtps" else b"EHLO")


async def test_a_mail_host_obeys_the_address_rules(mail):
    async def to_loopback(host):
        return ["127.0.0.1"]

    account = parse_account(f"mail.example.org:{mail.port} me@example.org {PASSWORD}")
    with pytest.raises(MailError, match="private address"):
        await Mailer(Settings(), to_loopback).check(account)
    assert not mail.logins


@pytest.mark.parametrize("value", ["hunter2", "host:port a@b.org pw", "smtp.example.com:587 notanaddress pw"])
async def test_an_account_in_the_wrong_form_is_refused_without_being_quoted(bot, value):
    await bot.say("/mail", "ana")
    said = await bot.say(value, "ana")
    assert "I stored nothing" in said and value not in said and bot.receipt.erase
