"""Keys and passwords, encrypted with a key that stays outside the database."""

import base64
import hashlib
import os
import secrets
from functools import cached_property
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock

from bot.settings import Settings
from storage.store import Store
from storage.tables import Secret


class SecretStore:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def keep(self, store: Store, agent_id: int, name: str, value: str) -> None:
        store.put(Secret(agent_id=agent_id, name=name, encrypted=self.encrypt(value)))

    def reveal(self, secret: Secret) -> str | None:
        return self.decrypt(secret.encrypted)

    def encrypt(self, value: str) -> str:
        return self._cipher.encrypt(value.encode()).decode()

    def decrypt(self, encrypted: str) -> str | None:
        """None if it was stored under another key."""
        try:
            return self._cipher.decrypt(encrypted).decode()
        except InvalidToken:
            return None

    def seal(self) -> str:
        """What only a process with this key and this home folder `opens`."""
        return self.encrypt(self._home_id)

    def opens(self, seal: str) -> bool:
        return self.decrypt(seal) == self._home_id

    @cached_property
    def _home_id(self) -> str:
        return _kept_token(self._settings.home / "home.id")

    @cached_property
    def _cipher(self) -> Fernet:
        # Stretched, since an operator may have chosen a mere passphrase.
        key = hashlib.scrypt(self._key().encode(), salt=b"spadework vault", n=2**14, r=8, p=1, dklen=32)
        return Fernet(base64.urlsafe_b64encode(key))

    def _key(self) -> str:
        if self._settings.secret_key:
            return self._settings.secret_key.get_secret_value()
        return _kept_token(self._settings.home / "secret.key")


def _kept_token(file: Path) -> str:
    """Made at first use. Processes that start together all get the same."""
    with FileLock(file.with_name("tokens.lock")):
        if not file.exists():
            draft = file.with_suffix(".new")
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as opened:
                opened.write(secrets.token_urlsafe(32))
                opened.flush()
                os.fsync(opened.fileno())
            draft.replace(file)
    return file.read_text().strip()
