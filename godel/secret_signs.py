"""How a secret shows: by its own form, by the words around it, or by the name of its field."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from godel.escapes import Span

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

_IN_OTHER_LANGUAGES = (
    "kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호|รหัสผ่าน"
)
_PASSWORD = rf"(?:pass(?:word|wd|phrase|code|wort)|{_IN_OTHER_LANGUAGES}|(?-i:(?<=[A-Z\d]_)(?:PASS|PWD?)(?![A-Z])))"
_WORD_STARTS = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_MAY_BE_PASSWORD = rf"{_WORD_STARTS}(?<!boarding.)(?<!boarding)(?:pass|pwd?)"
_PIN = rf"{_WORD_STARTS}(?:pin|cvv|cvc|otp)"
_NOT_PAGING = "".join(f"(?<!{word})(?<!{word}[ _-])" for word in ("page", "next", "sync", "continuation", "progress"))
_KEY = (
    rf"(?=[tscap]){_NOT_PAGING}"
    r"(?:token|secret|credentials?|authorization|cookie|(?:api|access|auth|private|secret|account)[ _-]?key)"
)

# What stands between a name and its value. Every repeat before a value is bounded, so a search takes linear time.
_OPENS, _CLOSES = "\"'`\u201c\u2018\u201e«「", "\"'`\u201d\u2019\u201c»」"
_IS = r"(?:is|was|are|to|as|be|ist|lautet|auf|est|es|é|è|это)"
_SET = r"""["']?[ \t]{0,3}(?:=>|:=|[:=\uff1a])\s{0,3}"""
_SAID = rf"(?:{_SET}|(?: {_IS}|['\u2019]s)(?: now| still)?(?: ?:\s{{0,3}}| )| ?[是为為は는은][:\uff1a]? ?| - | )"
_OF_SOMETHING = r" (?:for|of|on|to|at|in|should|will|has|für|vo[nm]|de|del|du|d[ao]|para|pour|для)"
_EMAIL = r"[\w.+-]{1,60}@[\w-]{1,60}\.[a-z]"
_SAID_LATER = rf"{_OF_SOMETHING}(?: [^\s,;]{{1,60}}(?<![.?!])){{0,5}}?(?: {_IS}:?|:) (?!{_EMAIL})"
# A neighbour called "value", the first of a list, the next of a command's arguments, and an element's content.
_HELD = r"""(?:[\s"':,{]{1,60}value["']?\s?[:=]\s?|["']\s?:\s?\[\s{0,40}(?=["'])|>(?=[^<>\n]{1,500}</))"""
_FLAG, _THEN = r"(?<![\w-])--[\w-]{0,30}?", r"""(?:["'],\s{0,40}(?=["'])|[ =])"""
_LINK = rf"(?:{_HELD}|{_SAID}|{_SAID_LATER})[{_OPENS}]?"

_OF_A_KEY = r"""[^\s"'`\\&,;<>\[\]{}\u3000-\u9fff\uff00-\uffef]"""
_OF_A_PASSWORD = rf"(?:(?![&;]\w{{1,40}}=|</)[^\s\\{_CLOSES}\u3000-\u9fff\uff00-\uffef])"
# "my password is wrong" names none, and "password is Tr0ub4dor" does.
_A_PASSWORD = rf"(?={_OF_A_PASSWORD}{{0,200}}?(?:\d|[!@#$%^&*+]\w)){_OF_A_PASSWORD}{{5,}}(?<![.,;?)}}])"
_MIXED = r"(?=[\w+/=.~-]{0,200}?(?:[a-z]\d|\d[a-z]))(?!\d{4}-\d\d-)"
_A_KEY = rf"(?![/~.$]|\w{{1,20}}://)(?:(?={_OF_A_KEY}{{0,200}}?\d){_OF_A_KEY}{{11,}}|{_MIXED}[\w+/=-]{{7,}})[\w=]"
_QUOTED = "|".join(rf"{a}(?![\s,;:)])([^{b}\n]{{1,200}})(?<!\\)\\*{b}" for a, b in zip(_OPENS, _CLOSES, strict=True))
_NO_PASSWORD = r"(?!required|optional|string|invalid|incorrect|changed|expired|hidden)"

# By what a text must have for them to match, so that an ordinary request meets none of them.
_IN_CONTEXT = {
    "private key": (r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?s:(.+?)(?:-----END|\Z))",),
    "://": (r"://[^\s:/@]{0,200}:([^\s/@]{1,200})@",),
    "bearer |basic ": (r"\b(?:bearer|basic) ((?=[a-z._~+/-]{0,200}[\d=])[\w.~+/=-]{16,})",),
    f"pass|pw|{_IN_OTHER_LANGUAGES}": (
        rf"{_PASSWORD}s?{_LINK}({_A_PASSWORD})",
        rf"{_PASSWORD}(?:{_HELD}|(?! [{_OPENS}]){_SAID}|{_SAID_LATER})(?:{_QUOTED})",
        rf"""{_PASSWORD}(?:=|\\?["']\s?:\s?(?=\\?["']))(?:\\?["']([^"'\\\n]{{1,200}})|({_OF_A_PASSWORD}+))""",
        rf"{_PASSWORD}(?: is)?: {_NO_PASSWORD}([a-z]{{6,60}})(?m:\r?$)",
        rf"{_PASSWORD}>(?:<!\[CDATA\[)?([^<>\n]{{1,200}}?)(?:]]>)?</[\w:-]{{0,40}}?{_PASSWORD}>",
        rf"{_FLAG}{_PASSWORD}{_THEN}(?:{_QUOTED})",
        rf"(?=p){_MAY_BE_PASSWORD}(?:{_SET}|(?<!ss) is )[\"']?(?![/~]|[a-z]:\\|[\d.%/]{{1,200}}(?!\w))({_A_PASSWORD})",
        rf"(?<!\S)(?=\S{{5,60}} [ia]s )({_A_PASSWORD}) [ia]s (?:my|the|our) (?:new |wifi )?{_PASSWORD}(?! \w)",
    ),
    r"pin(?![a-z])|cv[vc]|otp": (rf"(?=[pco]){_PIN}(?: number| code)?{_LINK}(\d{{4,12}})(?![\w-]|[.:/]\d)",),
    "token|secret|credential|authoriz|cookie|key": (
        rf"{_KEY}(?:{_LINK}|s{_HELD}[\"']?{_MIXED})({_A_KEY})",
        rf"""{_KEY}(?:=|\\?["']\s?:\s?\\?["']|>(?=[^<>\s]{{1,500}}</))((?![/~.$]){_OF_A_KEY}{{12,}})""",
        rf"{_FLAG}{_KEY}{_THEN}[\"']?({_A_KEY})",
    ),
    "-[up]": (
        # Not docker's `-u 1000:1000` or `-u www:www`.
        rf"""(?<![\w-])(?-i:-u|--(?:proxy-)?user){_THEN}?["']?(?P<user>\w[\w.@+-]{{0,100}}):"""
        rf"(?!//|\d{{1,5}}(?!\S)|(?P=user)(?!\S))({_OF_A_PASSWORD}+)",
        rf"""(?:(?:mysql|mariadb).{{0,200}}? (?-i:-p)|(?:sshpass|login).{{0,200}}? -p )["']?({_OF_A_PASSWORD}+)""",
    ),
}
_SIGN = re.compile("|".join(_IN_CONTEXT))

_SHORTEST_KEY, _END_OF_A_NAME = 12, 60
# The value that each kind of name needs. `tokens` may be a tokenizer's, and `pass` a test's.
_BY_NAME = (
    (_PASSWORD, r"(?s:.)"),
    (rf"{_PASSWORD}s|{_MAY_BE_PASSWORD}", rf"(?![/~]|[a-z]:\\|[\d.%/]*$){_A_PASSWORD}"),
    (_PIN, r"\d{4,12}$"),
    (_KEY, rf"(?s:.){{{_SHORTEST_KEY}}}"),
    (rf"{_KEY}s?", rf"{_MIXED}\S{{8,}}$"),
)


def secrets_in(text: str) -> Iterator[Span]:
    if _SIGN.search(lower := text.lower()):
        for sign, patterns in _IN_CONTEXT.items():
            for pattern in patterns if re.search(sign, lower) else ():
                yield from (found.span(found.lastindex or 0) for found in _compiled(pattern).finditer(text))
    for run in _LONG_RUN.finditer(text):
        for found in _key_pattern().finditer(text, run.start(), min(run.end(), run.start() + _LONGEST_RUN_READ)):
            rest = _REST_OF_A_KEY.match(text, found.end())
            yield found.start(), rest.end() if rest else found.end()


def may_name_one(text: str) -> bool:
    return _SIGN.search(text.lower()) is not None


def is_named_secret(name: str, value: str) -> bool:
    """Whether a field of that name, with that value, holds one."""
    name = name[-_END_OF_A_NAME:]
    return may_name_one(name) and any(
        _compiled(rf"(?:{names})(?:[_-]?(?:\d|value|confirm[a-z]*))?$").search(name) and _compiled(values).match(value)
        for names, values in _BY_NAME
    )


def looks_random(value: str) -> bool:
    """Letters and digits side by side, as no word, number or date has them."""
    return _compiled(rf"{_MIXED}\S{{8,}}$").match(value) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@cache
def _key_pattern() -> re.Pattern[str]:
    """The library takes a tenth of a second to import, so it waits for a text that might hold a key."""
    patterns = []
    for module, _, name in (detector.partition(".") for detector in _DETECTORS):
        detector = getattr(import_module(f"detect_secrets.plugins.{module}"), name)
        patterns += [one.pattern.strip() for one in detector.denylist]
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=/bot))(?:{'|'.join((*patterns, *_NEWER_KEYS))})")
