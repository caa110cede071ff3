"""Finds passwords in addresses, and keys of well-known forms, in a text."""

import re

HIDDEN = "[secret]"

# A port is told from a password by its digits. With no scheme, a port or a path must follow, or "cc:ana@example.com"
# would be one. What is in braces is a template's variable.
_PASSWORD = re.compile(
    r"""
      (?<=://)[^\s/:@?\#\[{]{0,200}:(?![0-9]{0,5}(?:[/?\#,;]|\s|$)|\{\{)\S{1,300}(?=@[\w\[])
    | (?<![\w.+%/:@-])(?!mailto:)[\w.+%-]{1,100}:[^\s/]{1,300}(?=@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}(?::[0-9]|/))
    | (?<=[?&;])(?:pass(?:word|wd)|client[_-]?secret)=(?!\{)[^\s&\#]+
    | (?<=[?&;])(?:api[_-]?key|access[_-]?token)=[\w.~%+/=-]{16,}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_KEY_FORMS = (
    r"sk-(?:ant|proj|or|svcacct|admin)-[\w-]{20,}",  # Anthropic, OpenAI, OpenRouter
    r"sk-(?=[\w-]{0,100}?[A-Za-z0-9]{20})[\w-]{20,}",  # OpenAI and its likes, but no slug such as sk-rapid-vienna-news
    r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",  # Stripe
    r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}",  # Slack
    r"hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{20,}",
    r"discord(?:app)?\.com/api/webhooks/[0-9]+/[\w-]{20,}",
    r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}",  # a Discord bot
    r"(?:bot)?[0-9]{8,12}:AA[\w-]{30,}",  # a Telegram bot
    r"(?:gh[pousr]|hf|npm|gsk|shp(?:at|ss|ca)|dop_v1)_[A-Za-z0-9]{30,}",  # GitHub, Hugging Face, npm, Groq, Shopify
    r"(?:github_pat_|glpat-|tvly-|pypi-AgE|GOCSPX-|ya29\.)[\w-]{20,}",  # GitHub, GitLab, Tavily, PyPI, Google
    r"(?:xai|pplx)-[A-Za-z0-9]{30,}",
    r"AIza[\w-]{30,}",  # Google
    r"BSA[\w-]{28}(?![\w-])",  # Brave
    r"SG\.[\w-]{16,}\.[\w-]{16,}",  # SendGrid
    r"(?<!Credential=)(?<!AccessKeyId=)A[KS]IA[A-Z0-9]{16}\b",  # AWS, unless it names the signer of a public link
    r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",  # a JSON Web Token
    r"spw_[0-9a-f]{64}",  # our own HTTP API
    r"Bearer (?=[\w.~+/-]{0,100}?[A-Za-z0-9]{20})(?=[\w.~+/-]{0,100}?[0-9])[\w.~+/=-]{20,}",
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[\s\S]*",
)
_KEY = re.compile(rf"(?<![\w-])(?:{'|'.join(_KEY_FORMS)})", re.ASCII)

_ABOUT_A_PASSWORD = (
    "That holds a password or key in an address, so I stored nothing. Leave it out and send the rest again. "
    "An admin can give me a site's sign-in in private with /access SITE basic, or a key for flows with /secret NAME."
)
_ABOUT_A_KEY = (
    "That seems to hold a key or token, so I stored nothing. Leave it out and send the rest again. "
    "An admin can store a key in private with /secret NAME."
)


def credential_fault(text: str) -> str:
    """Why this text must not be kept, in words that don't quote it; or nothing."""
    return _ABOUT_A_PASSWORD if _PASSWORD.search(text) else _ABOUT_A_KEY if _KEY.search(text) else ""


def without_credentials(text: str) -> str:
    return _KEY.sub(HIDDEN, _PASSWORD.sub(HIDDEN, text))
