import pytest
from telegram import Update, User

from adapters.telegram.incoming import event_of
from bot.messages import Address, Left, Moved
from tests.platforms.telegram_fake import BOT, DATE, GROUP, FakeTelegram, chat, person

fake = FakeTelegram()
BOTS_MESSAGE = fake.message(1, "Task 3 started", "group", **{"from": BOT})


def event(**content):
    return event_of(Update.de_json({"update_id": 1, **content}), User.de_json(BOT))


@pytest.mark.parametrize(
    ("where", "typed", "text", "addressed"),
    [
        ("direct", "list plots near Madrid", "list plots near Madrid", True),
        ("direct", "/start from-a-link", "/help", True),
        ("direct", "/Not-A-Command", "/Not-A-Command", True),
        ("direct", "/SecretKey", "/SecretKey", True),
        ("group", "/Pause@spadebot 3", "/pause 3", True),
        ("group", "/find plots\nnear Madrid", "/find plots\nnear Madrid", True),
        ("group", "/nonsense@SpadeBot", "/nonsense", True),
        ("group", "/ban 3", "/ban 3", False),
        ("group", "🌳🌳 @SpadeBot, list plots", "🌳🌳 list plots", True),
        ("group", "@SpadeBot /pause 3", "/pause 3", True),
        ("group", "@SpadeBot", "/help", True),
        ("group", "@SpadeBot2 list plots", "@SpadeBot2 list plots", False),
    ],
)
def test_what_the_engine_hears(where, typed, text, addressed):
    heard = event(message=fake.message(1, typed, where))
    assert (heard.text, heard.addressed) == (text, addressed)


@pytest.mark.parametrize(
    "message",
    [
        fake.message(1, "/pause@OtherBot 3", "group"),
        fake.message(1, "/tasks", "group", **{"from": person(7) | {"is_bot": True}}),
        fake.message(1, "/enable", "group", sender_chat=chat(GROUP)),
        fake.message(1, ""),
        BOTS_MESSAGE,
    ],
    ids=["another bot's command", "another bot", "an anonymous admin", "no text", "our own"],
)
def test_ignored(message):
    assert event(message=message) is None


def test_a_private_chat_is_direct_and_has_no_space():
    origin = event(message=fake.message(1, "hello")).origin
    assert (origin.address, origin.user, origin.space) == (Address("telegram", "1"), "telegram:1", "")
    assert origin.direct


def test_a_topic_is_a_thread_but_a_chain_of_replies_is_not():
    in_topic = event(message=fake.message(1, "/tasks", "thread")).origin
    in_chain = event(message=fake.message(1, "stop", "group", message_thread_id=8, reply_to_message=BOTS_MESSAGE))
    assert (in_topic.address.thread, in_topic.space, in_topic.direct) == ("345", f"telegram:{GROUP}", False)
    assert (in_chain.origin.address.thread, in_chain.addressed) == ("", True)


def test_talk_in_a_topic_that_the_bot_opened_is_not_a_reply_to_it():
    opening = BOTS_MESSAGE | {"forum_topic_created": {"name": "Plots", "icon_color": 1}}
    assert not event(message=fake.message(1, "lunch?", "thread", reply_to_message=opening)).addressed


def test_a_mentioned_user_becomes_an_id():
    entities = [{"type": "text_mention", "offset": 12, "length": 6, "user": person(7)}]
    assert event(message=fake.message(1, "/admins add 🌳 Ana", entities=entities)).text == "/admins add telegram:7"


@pytest.mark.parametrize(("words", "kept"), [("this page", "this page "), ("plots.example", "")])
def test_the_address_behind_linked_words_is_kept(words, kept):
    entities = [{"type": "text_link", "offset": 12, "length": len(words), "url": "https://plots.example/a"}]
    sent = fake.message(1, f"🌳 plots on {words}, please", entities=entities)
    assert event(message=sent).text == f"🌳 plots on {kept}https://plots.example/a, please"


def test_photos_and_stickers_are_messages_too():
    sizes = [{"file_id": "a", "file_unique_id": "b", "width": n, "height": n, "file_size": n} for n in (90, 800)]
    photo = event(message=fake.message(1, "", "group", photo=sizes))
    assert (photo.text, photo.addressed) == ("", False)
    assert [(file.name, file.size) for file in photo.files] == [("photo.jpg", 800)]
    sticker = sizes[0] | {"type": "regular", "is_animated": False, "is_video": False, "emoji": "👍"}
    assert event(message=fake.message(1, "", "group", sticker=sticker)).text == "👍"


def test_a_username_stays_as_typed():
    assert event(message=fake.message(1, "ask @someone", "group")).text == "ask @someone"


def test_a_group_that_becomes_a_supergroup_has_moved():
    assert event(message=fake.message(1, "", "group", migrate_to_chat_id=-1002)) == Moved("telegram", "-1001", "-1002")


def test_leaving_is_noticed_both_ways():
    def change(status):
        old, new = ({"status": each, "user": person(2)} for each in ("member", status))
        return {"chat": chat(GROUP), "from": person(1), "date": DATE, "old_chat_member": old, "new_chat_member": new}

    left = Left("telegram:2", f"telegram:{GROUP}")
    assert event(message=fake.message(1, "", "group", left_chat_member=person(2))) == left
    assert event(chat_member=change("left")) == left
    assert event(chat_member=change("member")) is None
