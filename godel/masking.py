"""Keys, tokens and passwords, taken out of what is about to be stored."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, Protocol

MASK, FORGOTTEN = "[secret]", "(forgotten)"

Span = tuple[int, int]

# The detectors of detect-secrets whose pattern is the secret itself. Only patterns are used, so nothing is verified
# over the network. Its entropy detectors are left out: they take any document's id for a secret.
_DETECTORS = (
    *("aws.AWSKeyDetector", "azure_storage_key.AzureStorageKeyDetector", "discord.DiscordBotTokenDetector"),
    *("github_token.GitHubTokenDetector", "gitlab_token.GitLabTokenDetector", "jwt.JwtTokenDetector"),
    *("mailchimp.MailchimpDetector", "openai.OpenAIDetector", "pypi_token.PypiTokenDetector"),
    *("sendgrid.SendGridDetector", "slack.SlackDetector", "square_oauth.SquareOAuthDetector"),
    *("stripe.StripeDetector", "telegram_token.TelegramBotTokenDetector", "twilio.TwilioKeyDetector"),
)
_NEWER_KEYS = (
    r"(?:sk|rk|gsk|xai|hf|npm|pplx|whsec|github_pat)[-_](?=[\w-]*?[A-Za-z0-9]{16})[\w-]{20}",
    r"AIza[\w-]{35}|ya29\.[\w-]{20}",
)
_LONG_RUN = re.compile(r"[\w.+/=:-]{20,}", re.ASCII)
_LONGEST_RUN_READ = 4096  # Some patterns take quadratic time, and a longer run is a file in base 64.
_REST_OF_A_KEY = re.compile(r"(?:\.?[\w+=-])*", re.ASCII)

_PASSWORD = r"pass(?:word|wd|phrase|code|wort)"
_KEY = r"(?:token|secret|credentials?|authorization|cookie|(?:api|access|auth|private|secret|account)[ _-]?key)"
_NOT_PAGING = "".join(f"(?<!{word})(?<!{word}[ _-])" for word in ("page", "next", "sync", "continuation", "progress"))
_SAID = r"""\\?["']?(?:\s{0,3}(?:=>|[:=])\s{0,3}| is | to | )\\?["']?"""
_VALUE = r"""[^\s"'\\&,;<>\[\]{}]"""
_OF_A_PASSWORD = r"""(?:(?![&;]\w{1,40}=)[^\s"'\\])"""
_IN_CONTEXT = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?s:(.+?)(?:-----END|\Z))",
    r"://[^\s:/@]{0,200}:([^\s/@]{1,200})@",
    r"\b(?:bearer|basic) ((?=[a-z._~+/-]{0,200}[\d=])[\w.~+/=-]{16,})",
    # "my password is wrong" names none, and "password is Tr0ub4dor" does.
    rf"{_PASSWORD}{_SAID}((?={_OF_A_PASSWORD}{{0,200}}?(?:\d|[!@#$%^&*+]\w)){_OF_A_PASSWORD}{{5,}}(?<![.,;?)}}]))",
    rf"{_PASSWORD}(?:=|\\?[\"']\s?:\s?(?=\\?[\"']))(?:\\?[\"']([^\"'\\\n]{{1,200}})|({_OF_A_PASSWORD}+))",
    rf"{_NOT_PAGING}{_KEY}{_SAID}((?![/~.$]|\w+://)(?={_VALUE}{{0,200}}?\d){_VALUE}{{11,}}[\w=])",
    rf"{_NOT_PAGING}{_KEY}(?:=|\\?[\"']\s?:\s?\\?[\"'])((?![/~.$]){_VALUE}{{12,}})",
)
# What a text must have for any of the above to match. An ordinary request stops here.
_SIGN = re.compile(r"pass[wpc]|token|secret|credential|authoriz|cookie|key|bearer |basic |://")

_NAMES_A_PASSWORD = re.compile(rf"{_PASSWORD}$", re.IGNORECASE)
_NAMES_A_KEY = re.compile(rf"{_NOT_PAGING}{_KEY}$", re.IGNORECASE)
_SHORTEST_KEY = 12


class Censor(Protocol):
    """Puts a mark in the place of what may not be kept."""

    def mask(self, text: str) -> str: ...

    def mask_json(self, value: Any) -> Any: ...


class Secrets:
    """What the detectors find, and some values that are known to be secret."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        values = sorted(set(known), key=len, reverse=True)
        patterns = [re.escape(v) if len(v) >= _SHORTEST_KEY else rf"(?<!\w){re.escape(v)}(?!\w)" for v in values]
        # The mask is among them, or a password such as "secret" would be masked again and again.
        self._known = re.compile("|".join([*patterns, re.escape(MASK)])) if values else None

    def mask(self, text: str) -> str:
        spans = [found.span() for found in self._known.finditer(text)] if self._known else []
        if _SIGN.search(text.lower()):
            spans += _in_context(text)
        if _LONG_RUN.search(text):
            spans += _keys(text)
        return replaced(text, spans, MASK) if spans else text

    def mask_json(self, value: Any, name: str = "") -> Any:
        """A field's name can show that its value is a secret."""
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(inner, key) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.mask_json(inner, name) for inner in value]
        if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
            return value
        text = str(value)
        if _NAMES_A_PASSWORD.search(name) or (len(text) >= _SHORTEST_KEY and _NAMES_A_KEY.search(name)):
            return MASK
        return value if (masked := self.mask(text)) == text else masked


DETECTED = Secrets()


def replaced(text: str, spans: Iterable[Span], mark: str) -> str:
    """Spans that overlap get one mark."""
    pieces, done = list[str](), 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += text[done:start], mark
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _in_context(text: str) -> Iterator[Span]:
    for pattern in _context_patterns():
        for found in pattern.finditer(text):
            if MASK not in found[found.lastindex or 0]:
                yield found.span(found.lastindex or 0)


def _keys(text: str) -> Iterator[Span]:
    for run in _LONG_RUN.finditer(text):
        for found in _key_pattern().finditer(text, run.start(), min(run.end(), run.start() + _LONGEST_RUN_READ)):
            rest = _REST_OF_A_KEY.match(text, found.end())
            yield found.start(), rest.end() if rest else found.end()


@cache
def _context_patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in _IN_CONTEXT]


@cache
def _key_pattern() -> re.Pattern[str]:
    """The library takes a tenth of a second to import, so it waits for a text that might hold a key."""
    patterns = []
    for module, _, name in (detector.partition(".") for detector in _DETECTORS):
        detector = getattr(import_module(f"detect_secrets.plugins.{module}"), name)
        patterns += [one.pattern.strip() for one in detector.denylist]
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=/bot))(?:{'|'.join((*patterns, *_NEWER_KEYS))})")
