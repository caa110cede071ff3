import random

import pytest

from bot.language.credentials import credential_fault, without_credentials

BODY = "Zq7" * 12


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("only on https://bob:{}@example.com/list", "hunter2"),
        ("see <ftp://bob:{}@example.com>", "a/b#c@d"),
        ("postgresql://:{}@db/shop", "1234"),
        ("only on bob:{}@example.com/list", "hunter2"),
        ("https://example.com/list?user=bob&password={}", "hunter2"),
        ("https://example.com/list?api_key={}", BODY),
        *(
            ("use {}, please", start + BODY)
            for start in "sk- sk-ant-api03- sk_live_ xoxb-1- ghp_ github_pat_ AIza hf_ tvly- 123456789:AA".split()  # noqa: SIM905
        ),
        ("id {}", "AKIA" + "Q7" * 8),
        ("Authorization: Bearer {}", BODY),
        ("{}", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}", BODY),
    ],
)
def test_a_credential_is_found_and_hidden(text, secret):
    fault = credential_fault(text.format(secret))
    assert fault and secret not in fault + without_credentials(text.format(secret))


@pytest.mark.parametrize(
    "text",
    [
        "https://example.com:8443/@ana and http://[::1]:80/?to=a@example.com",
        "only on http://127.0.0.1:8080, then mail ana@example.com",
        "e-mail to:ana@example.com cc:ben@example.com at 9:30, or mailto:eva@example.com",
        "https://example.com/sk-rapid-vienna-wins-the-cup-again-in-2026 and sk-rapid-vienna-wins-the-cup-again",
        "https://example.com/?api_key={{ start.text }}",
        "Authorization: Bearer my-long-name-for-shop-key-2",
        f"https://example.com/f?X-Amz-Credential=AKIA{'Q7' * 8}",
        "remind slack:U123 to change the password",
    ],
)
def test_what_only_looks_like_one_is_left(text):
    assert not credential_fault(text) and without_credentials(text) == text


def test_no_password_in_an_address_is_left():
    chance = random.Random(1)
    for _ in range(300):
        password = "x" + "".join(chance.choices("abXY09!$%&*+,-./:;=?@^_~#é", k=chance.randint(7, 30)))
        assert password not in without_credentials(f"find plots on https://ana:{password}@example.com/a, today")
