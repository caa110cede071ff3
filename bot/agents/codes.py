"""One-time codes: the one that makes the first admin, and those that link accounts or verify an address."""

import hashlib
import secrets
from enum import Enum

from storage.store import Store
from storage.tables import OneTimeCode, WrongGuess

_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # nothing that is easily misread
_LENGTH = 12
GUESS_WINDOW = 3600
_GUESSES_EACH = 5
_GUESSES_IN_ALL = 100


class Purpose(Enum):
    """The value is how many seconds such a code lasts."""

    PAIR = 24 * 3600
    LINK = 600
    NOTICES = 3600


class TooManyGuesses(Exception):
    pass


def issue(store: Store, purpose: Purpose, owner: str = "", *, about: str = "") -> str:
    """A new code, which replaces the owner's last and holds only for the same `about`. Only its digest is stored."""
    code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    digest = _digest(code, about)
    store.put(OneTimeCode(purpose=purpose.name, owner=owner, digest=digest, expires_at=store.now + purpose.value))
    return "-".join(code[start : start + 4] for start in range(0, _LENGTH, 4))


def redeem(store: Store, purpose: Purpose, user: str, guess: str, *, about: str = "") -> str | None:
    """Use up a code and return its owner, or count a wrong guess and return None."""
    _require_tries(store, user)
    code = store.people.code(purpose.name, _digest(guess, about), store.now)
    if code is None:
        store.add(WrongGuess(user=user, at=store.now))
        return None
    store.delete(code)
    return code.owner


def count_try(store: Store, user: str) -> None:
    """Asking for a code by e-mail counts as a wrong guess, so that nobody can flood an inbox."""
    _require_tries(store, user)
    store.add(WrongGuess(user=user, at=store.now))


def _require_tries(store: Store, user: str) -> None:
    since = store.now - GUESS_WINDOW
    if store.people.wrong_guesses(since, user) >= _GUESSES_EACH or store.people.wrong_guesses(since) >= _GUESSES_IN_ALL:
        raise TooManyGuesses


def _digest(code: str, about: str) -> str:
    return hashlib.sha256(("".join(filter(str.isalnum, code.upper())) + about).encode()).hexdigest()
