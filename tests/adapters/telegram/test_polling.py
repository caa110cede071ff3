import pytest

from adapters.telegram import polling
from adapters.telegram.platform import Telegram
from bot.delivery.ports import ChatMoved, Rejected, SetupError
from bot.messages import Address, Button, Moved, Receipt, reply
from tests.platforms.recording_host import running, settings_for
from tests.platforms.served_fake import until
from tests.platforms.telegram_fake import GROUP, chat


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(polling, "FIRST_PAUSE", 0.01)


async def test_an_update_that_was_not_stored_comes_again_in_order(telegram, fake, host):
    host.failures = 2
    await fake.say(1, "first")
    await fake.say(1, "second")
    await until(lambda: not fake.unconfirmed)
    assert [event.text for event in host.events] == ["first", "second"]


async def test_an_update_survives_a_stop_in_the_middle_of_its_handling(fake, host):
    platform = Telegram(settings_for(fake))
    async with running(platform, fake, host):
        host.working.clear()
        await fake.say(1, "list plots")
        await until(lambda: host.begun)
    host.working.set()
    async with running(platform, fake, host):
        assert [event.text for event in host.events] == ["list plots"]


async def test_a_repeated_update_has_the_same_delivery_id(telegram, fake, host):
    await fake.say(1, "hello", repeat=True)
    await fake.say(1, "hello")
    first, repeat, other = await host.received(3)
    assert first.origin.delivery == repeat.origin.delivery != other.origin.delivery


async def test_a_press_names_its_topic_and_is_answered(telegram, fake, host):
    topic = Address("telegram", *fake.place(1, "thread"))
    await telegram.send(topic, reply("Working", buttons=(Button("Pause", "/pause 3"),)), "k", again=False)
    await fake.press(2, fake.posts[0], "Pause")
    await until(lambda: not fake.unanswered)
    (press,) = host.events
    assert (press.action, press.origin.user, press.origin.address) == ("/pause 3", "telegram:2", topic)
    assert not press.can_show_form


async def test_a_groups_new_id_is_learned_from_its_announcement_and_from_a_refused_post(telegram, fake, host):
    old, _ = fake.place(1, "group")
    fake.upgrade_group()
    new, _ = fake.place(1, "group")
    await fake.say(1, "/tasks", "group")
    moved, message = await host.received(2)
    assert (moved, message.origin.space) == (Moved("telegram", old, new), f"telegram:{new}")
    with pytest.raises(ChatMoved) as refused:
        await telegram.send(Address("telegram", old), reply("Done"), "k", again=False)
    assert refused.value.new_chat == new != old


async def test_a_secret_is_deleted_even_if_the_first_try_fails(telegram, fake, host):
    host.receipt = Receipt(erase=True)
    fake.fail_next("delete", 502)
    await fake.fill_form(1, "hunter2")
    assert await until(lambda: fake.erased) == ["hunter2"]


async def test_an_anonymous_admin_is_told_once_and_never_reaches_the_engine(telegram, fake, host):
    for _ in range(2):
        fake.deliver(message=fake.message(1, "/enable", "thread", sender_chat=chat(GROUP)))
    await until(lambda: not fake.unconfirmed)
    assert [(post.thread, post.text) for post in fake.posts] == [("345", polling.ANONYMOUS_NOTICE)]
    assert host.events == []


async def test_a_second_reader_gives_a_clear_error(fake, host):
    first, second = Telegram(settings_for(fake)), Telegram(settings_for(fake))
    async with running(first, fake, host) as listening, running(second, fake, host):
        with pytest.raises(SetupError, match="Another program is reading"):
            await listening


async def test_an_admin_sees_all_despite_privacy_mode(telegram, fake, host):
    fake.set_sees_all(False)
    for count, status in enumerate(("member", "administrator", "member"), start=1):
        fake.set_status(status)
        await fake.say(1, "/tasks", "group")
        await fake.say(1, "/tasks", "thread")
        await host.received(2 * count)
    assert [event.origin.sees_all for event in host.events] == [False, False, True, True, False, False]
    assert len(fake.calls("getChatMember")) == 3


async def test_telegrams_own_limit_on_downloads_is_explained(telegram, fake, host):
    await fake.upload(1, "plots.csv", bytes(21 * 2**20))
    (message,) = await host.received(1)
    with pytest.raises(Rejected, match="up to 20 MB"):
        await message.files[0].download(10**9)
