"""The files that people send, fetched only when the engine asks."""

import telegram

from adapters.common import FileHost, check_size
from adapters.telegram.errors import translated_errors
from bot.delivery.ports import Rejected
from bot.messages import Attachment

TOO_BIG = "Telegram gives bots files of up to 20 MB. Send a smaller one."


def attachments(message: telegram.Message) -> tuple[Attachment, ...]:
    """At most one: Telegram sends several files as several messages."""
    largest_photo = message.photo[-1] if message.photo else None
    by_default_name = {
        "file": message.document,
        "photo.jpg": largest_photo,
        "audio.mp3": message.audio,
        "video.mp4": message.video or message.video_note,
        "voice.ogg": message.voice,
    }
    return tuple(
        _attachment(message, file.file_id, getattr(file, "file_name", None) or name, file.file_size or 0)
        for name, file in by_default_name.items()
        if file
    )


def _attachment(message: telegram.Message, file_id: str, name: str, size: int) -> Attachment:
    async def download(max_bytes: int) -> bytes:
        check_size(size, max_bytes)
        bot = message.get_bot()
        try:
            with translated_errors(bot.token):
                file = await bot.get_file(file_id)
        except Rejected as error:
            raise (Rejected(TOO_BIG) if "too big" in str(error) else error) from None
        return await FileHost("Telegram", (bot.base_file_url,)).download(file.file_path or "", max_bytes)

    return Attachment(name, size, download)
