"""Keys and tokens reach no file. Each is made up, and put together here so that no scanner takes it for real."""

import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from godel import Router, Skills
from godel.masking import DETECTED, Secrets
from godel.service import edit, erasure, nights
from godel.service.skills import record_file
from godel.service.verify import verify
from godel.store import Store
from godel.store.tables.episodes import find_episode, like_episodes
from godel.store.tables.texts import all_texts
from godel.tools.secrets import secrets_of
from tests.helpers import SMALL, UNRELATED, crew_for, in_place_of_ray, one_refit, submit, write_csv
from tests.mcp_servers import write_servers
from tests.store.workspaces.write import FOLDER
from tests.traces import files_with, marks_of, traces

NOISE = "q7Zx" + "J3vK9wQ2" * 4
GITHUB, PASSED = "gh" + "p_" + NOISE, "correcthorse" + "batterystaple"
MADE_UP = "mkupU2xx9"
NAMING = [
    *("my password is: {}", "the password for the wifi is {}.", "change the password of my bank account to {}"),
    *("{} is my new password", "mein Passwort ist {}", "mon mot de passe est {}", "我的密码是{}谢谢", "pwd={}"),
    *("set DB_PASS={}", "curl -u bob:{} x", "mysql -u bob -p{} db", "run --token {} now", "the api key for maps is {}"),
    *("- name: DB_PASSWORD\n  value: {}", '<add key="ApiKey" value="{}"/>', "<token>{}</token>"),
    *("?next=password%3D{}%26a%3D1", "&quot;secret&quot;: &quot;{}&quot;", "log: ['--token', '{}']"),
    *('got {{"name": "X-Api-Key", "value": "{}"}}', 'got {{"secret":{{"value":"{}"}}}}', 'got {{"tokens":["{}"]}}'),
]
ESCAPES = (r"\n", r"\\t", "%20", "%3D", "%253d", r"\u003d", r"\x20", "&#10;", "\x1b[32m", r"\u001b[1m")


def pass_to_a_server(home, **env):
    write_servers(home, notes={"command": "never-started", "env": env})
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\n')


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        *(("use {}.", prefix + NOISE) for prefix in ("gh" + "p_", "gl" + "pat-", "sk-" + "ant-api03-", "AI" + "za")),
        ("({})", "AK" + "IA" + NOISE[:16].upper()),
        ("用{}登录", "xo" + "xb-12345-67890-" + NOISE),
        ("session {}, then", "ey" + f"JhbGciOiJIUzI1NiJ9.{NOISE}.{NOISE}"),
        ("Authorization: Bearer {}", NOISE),
        ("postgres://ada:{}@db/main", "hunter"),
        ("my password is {}, ok", "hunter2"),
        ("set the wifi password to {}", "Tr0ub4dor&3"),
        ("DB_PASSWORD={}\nHOME=/root", "hunter"),
        ('{{"password": "{}", "user": "ada"}}', "two words"),
        ('{{\\"api_key\\": \\"{}\\"}}', PASSED),
        ("https://example.com/?access_token={}&x=1", NOISE),
        ("the api key is {}", NOISE.lower()),
        *((frame, MADE_UP) for frame in NAMING),
        *((frame, "correct horse") for frame in ("password: '{}'", "my password is “{}”", "<password>{}</password>")),
        ("db:\n  password: {}\n  port: 1", "swordfish"),
        ("my PIN is {}.", "4821"),
        *((f"keys{escape}{{}}", GITHUB) for escape in ESCAPES),
        ("-----BEGIN RSA " + "PRIVATE KEY-----{}-----END", f"\n{NOISE}\n{NOISE}\n"),
    ],
)
def test_a_secret_is_masked_whole_and_once(frame, secret):
    masked = DETECTED.mask(frame.format(secret))
    assert masked == frame.format("[secret]") == DETECTED.mask(masked)


@pytest.mark.parametrize(
    "frame",
    [
        *('{"name": "X-Api-Key", "value": "@"}', '{"Value": "@", "Key": "db_password"}', '{"auth": {"pass": "@"}}'),
        *('{"secret": {"id": "a1b2c3d4e5", "value": "@"}}', '{"tokens": ["@", "@"]}', '{"passwords": {"bob": "@"}}'),
        *('["run", "--token", "@", "--fast"]', '[["Authorization", "@"]]'),
    ],
)
def test_a_neighbour_names_a_secret_in_json_and_in_json_as_text(frame):
    text, masked = frame.replace("@", MADE_UP), frame.replace("@", "[secret]")
    assert DETECTED.mask_json(json.loads(text)) == json.loads(masked) == DETECTED.mask_json(json.loads(masked))
    assert DETECTED.mask(text) == masked == DETECTED.mask(masked)


def test_ordinary_texts_and_values_are_left_alone():
    texts = [
        *("my password is wrong", "reset my password please!", "is the password case-sensitive?", "a secret santa"),
        *("open https://example.com/a/long/path/to/some-page-2024?id=17", "commit " + "3f9a0c1d" * 5),
        *(f"open document 1{NOISE}", "scikit sk-learn-compatible-estimators", "my token expired on 2024-01-05"),
        *("send the password for the wifi to bob1@example.org", "reset my password, my order is 1234567"),
        *("docker run -u 1000:1000 x", "PWD=/home/ada2", "boarding pass: LH4711", "pin 3 notes", "password: required"),
        *UNRELATED,
        *(text for text, _ in SMALL),
    ]
    value = {"texts": texts, "nextPageToken": NOISE, "max_tokens": 500, "token": "ETH", "has_password": True}
    value |= {"tokens": ["internationalization"], "fields": ["password", "email"], "pass": 12345, "pin": 13}
    value |= {"password": {"type": "string"}, "secret": {"name": "db2-of-the-shop", "made": "2024-01-05T10:00"}}
    assert DETECTED.mask_json(value) == value and DETECTED.mask(json.dumps(value)) == json.dumps(value)
    assert DETECTED.mask_json({"db": {"password": 1234, "accessToken": [PASSED]}}) == {
        "db": {"password": "[secret]", "accessToken": ["[secret]"]}
    }
    assert Secrets(["secret"]).mask("[secret] secret secretary") == "[secret] [secret] secretary"


def test_a_plain_request_does_not_load_the_library():
    code = "import sys, godel.masking as m; m.DETECTED.mask('reset my password'); assert 'requests' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=FOLDER.parents[2])


def test_what_a_server_is_given_is_secret_unless_it_is_a_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("FROM_OUTSIDE", PASSED)
    env = {
        "X": "${FROM_OUTSIDE}",
        "PIN_KEY": "4821",
        "DB": "pg://a:sesame@h/x",
        "LOG": "debug",
        "ROOT": "/srv/my/notes",
    }
    arguments = ["--api-key", "tangerine", "--header", "Authorization: Bearer pomegranate", "@scope/notes-server"]
    pass_to_a_server(tmp_path)
    write_servers(tmp_path, notes={"command": "never-started", "args": arguments, "env": env})
    kept = "debug /srv/my/notes @scope/notes-server 148210"
    text = f"{PASSED} 4821 sesame tangerine pomegranate {kept}"
    assert secrets_of(tmp_path).mask(text) == "[secret] " * 5 + kept


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("DISCORD_URL", f"https://chat.invalid/api/webhooks/1234/{NOISE}", NOISE),
        ("ALERT_WEBHOOK", "https://chat.invalid/plain/words", "https://chat.invalid/plain/words"),
        ("RPC_HOST", f"https://node.invalid/v3/{NOISE}?page=main", NOISE),
        ("DSN", f"https://{NOISE}@errors.invalid/7", NOISE),
        ("FEED", "https://feed.invalid/?key=sesame", "sesame"),
        ("HEADERS", json.dumps({"Authorization": f"Bearer {NOISE}"}), NOISE),
        ("SIGNING", "/mkupJJJ000+abcdEFGH==", "%2FmkupJJJ000%2BabcdEFGH%3D%3D"),
        ("DB_PASSWORD", "/sesame", "/sesame"),
        ("ACCOUNT_PIN", "4829", "4829"),
        ("ACCOUNT", "48291736", "48291736"),
        *(("AUTH_URL", "https://login.invalid/oauth2/authorize", None), ("MAX_TOKENS", "4096", None)),
        *(("CREDENTIALS", "/secrets/drive.json", None), ("VAULT", "/usr/Notes2024/Work", None)),
    ],
)
def test_a_value_for_a_server_may_look_like_an_address_a_folder_or_a_number(tmp_path, name, value, secret):
    pass_to_a_server(tmp_path, **{name: value})
    mask = secrets_of(tmp_path).mask
    assert mask(f"是{secret}。") == "是[secret]。" and "[secret]" in mask(value) if secret else mask(value) == value


def fail(about):
    raise KeyError(GITHUB)


def test_no_way_in_stores_one_and_routing_sees_the_original(store, save, tmp_path, monkeypatch, encoded):
    home, both = store.home, f"{GITHUB} and {PASSED}"
    monkeypatch.setenv("FROM_OUTSIDE", PASSED)
    pass_to_a_server(home, X="${FROM_OUTSIDE}")
    calls = [{"tool": "log_in", "arguments": {"with": both}, "result": {both: [both]}}]
    chat = [{"role": "user", "content": f"chat {both}"}, {"role": "assistant", "content": "Done."}]
    rows = write_csv(tmp_path / "a.csv", [(f"mail {both}", "email", both)], ("text", "label", "description"))
    edit.add(store, [rows, save("chat.jsonl", json.dumps({"messages": chat}))])
    edit.observe(store, save("requests.txt", f"observed {both}"))
    edit.pin(store, f"pinned {both}", "timer")
    edit.describe_route(store, "music", both)
    record_file(store, save("episodes.json", [{"request": f"filed {both}", "calls": calls, "success": True}]))
    with Router.open(home, log_requests=True) as router, Skills.open(home) as skills:
        router.teach(f"taught {both}", "music")
        assert router.route(f"taught {both}").confidence == router.route(f"pinned {both}").confidence == 1
        router.route(f"routed {both}")
        skills.record(f"recorded {both}", calls, success=True)
        skills.register(fail, read_only=True)
    assert "[secret]" in submit(store, "def run(): call('fail', about='')").verdicts[1].reason
    assert f"routed {both}" in encoded
    assert sum(text.endswith(" [secret] and [secret]") for text in all_texts(store.db).values()) == 8
    assert not files_with(home, GITHUB, PASSED)
    assert find_episode(store.db, 1).success and like_episodes(store.db) == []
    monkeypatch.delenv("FROM_OUTSIDE")  # The shell in which the user forgets need not have the server's variables.
    erasure.forget(store, f"Routed {both}")
    assert not files_with(home, "routed [secret]")


def test_a_value_that_a_server_is_given_later_is_masked_by_the_next_night(store, monkeypatch):
    marks = marks_of(store, text := f"mail {PASSED} to me", PASSED)
    edit.teach(store, text, "email")
    one_refit(store)
    monkeypatch.setenv("FROM_OUTSIDE", PASSED)
    pass_to_a_server(store.home, X="${FROM_OUTSIDE}")
    (store.home / "night.log").write_text(f"a server said {PASSED}")
    edit.teach(store, "is it damp", "weather")
    in_place_of_ray(monkeypatch, crew_for(store))
    with nights.night(store, skip_gate=True, axis="refit"):
        assert not traces(store.home, {kind: marks[kind][:3] for kind in marks}) and verify(store).ok
    assert "mail [secret] to me" in all_texts(store.db).values()


def test_a_workspace_of_format_1_loses_its_secrets_when_it_is_opened(tmp_path):
    with tarfile.open(FOLDER / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home/godel.db")) as db, db:
        for id, key in ((1, GITHUB), (2, GITHUB[:-1] + "x")):
            db.execute("UPDATE texts SET text = ?1, key = lower(?1) WHERE id = ?2", (f"push with {key}", id))
        db.execute("UPDATE episodes SET calls = json_set(calls, '$[0].result', ?) WHERE id = 1", (GITHUB,))
    with Store(tmp_path / "home") as store:
        assert not files_with(store.home, GITHUB[:-1]) and verify(store).ok
        assert list(all_texts(store.db).values()).count("push with [secret]") == 1
        fitted_on_it = store.ledger.head()
        erasure.mask_what_is_stored(store)
        turn = crew_for(store).plan(None).turn
        assert crew_for(store).take(turn).axis == "forget" and verify(store).ok
        assert fitted_on_it in store.ledger.lines()[-1].retired
