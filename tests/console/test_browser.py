"""The pages, in headless Chromium."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from godel.clock import now
from godel.console import write_report
from godel.night.log import record_night
from godel.service import edit
from godel.service.report import report
from godel.service.review import Review
from godel.store import Store
from godel.store.tables import examples, traffic
from godel.store.tables.nights import Night
from tests.helpers import SMALL, one_turn, write_csv
from tests.server.serving import serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync", "--no-proxy-server"]
FLAGS += ["--host-resolver-rules=MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
MARKUP = """"'></script></title><img src=x onerror=alert(1)>{{7*7}}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser):
    """Its `errors` include whatever the content security policy stopped."""
    with browser.new_context() as context:
        page = context.new_page()
        page.errors = []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(error))
        yield page


@contextmanager
def another_origin(folder):
    (folder / "index.html").write_text("<p>another program on this machine")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_report_loads_nothing_keeps_text_as_text_and_fits_a_phone(page, store, tmp_path):
    edit.rename_route(store, "music", MARKUP)
    odd = f"play some rock music {MARKUP} {'w' * 90}"
    edit.add(
        store, [write_csv(tmp_path / "a.csv", [(odd, "timer"), *((f"{t} {MARKUP}", "timer") for t, _ in SMALL[:2])])]
    )
    started, line = now(), one_turn(store)
    assert line.outcome == "adopted"
    record_night(store, Night(started=started, trials=1, adoptions=1, reason=MARKUP))
    data = report(store)
    texts = data.entries[0].fixed.but(count=1, first=(MARKUP,))
    entry = data.entries[0].but(proposal=MARKUP, fixed=texts, verdicts=(line.verdicts[0].but(reason=MARKUP),))
    write_report(data.but(entries=[entry]), path := tmp_path / "report.html")
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(path.as_uri())
    for place in (".lead", "summary", ".verdicts", ".texts", "#confusions"):
        assert MARKUP in page.locator(place).first.inner_text()
    assert (page.locator("img, script").count(), page.locator("circle").count()) == (0, 4)
    assert (loaded, page.errors) == ([path.as_uri()], [])
    background, light = (css := "getComputedStyle(document.body).backgroundColor"), page.evaluate(css)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_questions_are_answered_by_keyboard(page, store):
    edit.rename_route(store, "music", MARKUP)
    requests = ["rain sounds", "email me the forecast", "time this song", "a sunny tune", "mail a timer", "play a mail"]
    with store.writing():
        traffic.observe(store.db, [f"{text} {MARKUP}" for text in requests], most=10)
    questions = Review(store).questions(20)
    with serving(store.home) as client:
        page.goto(f"{client.url}/?token={client.token}")
        page.locator("#waiting a").click()
        keys = [["1"], ["n"], ["s"], ["o", *"timer", "Enter"], ["o", "Escape", "o", *"nos", "Enter", "Enter"], ["q"]]
        for question, pressed in zip(questions, keys, strict=True):
            expect(page.locator("#text")).to_have_text(question.text)
            assert page.locator("#choices bdi").all_inner_texts() == list(question.choices)
            for key in pressed:
                page.keyboard.press(key)
        expect(page.locator("#outcome")).to_have_text("You answered 4 of 6")
        answers = client.post("/route", json={"texts": [questions[at].text for at in (0, 1, 3, 4)]}).json()["decisions"]
        assert [decision["route"] for decision in answers] == [MARKUP, None, "timer", "nos"]
        page.keyboard.press("m")
        expect(page.locator("#place")).to_have_text("1 of 1")
        assert (page.locator("img").count(), page.errors) == (0, [])
    assert [example.origin for example in examples.all_examples(store.db)[len(SMALL) :]] == ["question"] * 4


def test_a_page_from_another_origin_cannot_reach_the_server(page, store, tmp_path):
    send = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body}).then(() => {}, () => {})"
    (tmp_path / "site").mkdir()
    with serving(store.home) as client, another_origin(tmp_path / "site") as other:

        def teaches():
            page.evaluate(
                send, [f"{client.url}/feedback?token={client.token}", '{"text": "planted", "route": "email"}']
            )
            return client.post("/route", json={"text": "planted"}).json()["route"] == "email"

        page.goto(other)
        assert not teaches(), "even if it knew the token"
        with page.expect_response(lambda response: "/report" in response.url) as followed:
            page.evaluate("url => { location = url }", f"{client.url}/report?token={client.token}")
        assert followed.value.status == 403
        page.wait_for_url("**/report*")
        assert page.goto(client.url.replace("127.0.0.1", "rebound.test") + "/health").status == 401
        assert page.evaluate("fetch('/route', {method: 'POST', body: '{\"text\": \"a\"}'}).then(r => r.status)") == 401
        assert page.goto(f"{client.url}/review?token={client.token}").status == 200
        expect(page.locator("#outcome")).to_have_text("Nothing to ask")
        assert teaches(), "the same call works from the server's own page"
        assert page.context.cookies() == []


def test_arguments_are_taught_only_once_they_were_seen_and_confirmed(page, orders):
    with Store(orders) as store:
        with store.writing():
            traffic.observe(store.db, [f"🍽 book a table for two in {city}" for city in ("Bern", "Turin", "Porto")], 9)
        questions = Review(store).questions(20)[:3]
        with serving(orders) as client:
            page.goto(f"{client.url}/review?token={client.token}")
            for question, key in zip(questions, "yse", strict=True):
                expect(page.locator("#text")).to_have_text(question.text)
                page.keyboard.press(str(question.choices.index("book_table") + 1))
                expect(page.locator("mark").first).to_have_text("twopeople")
                page.keyboard.press(key)
            page.locator("#marked").fill(question.text.replace("table", "[table](furniture)"))
            page.keyboard.press("Enter")
            expect(page.locator("#notice")).to_have_text("Taught: book_table, with its arguments")
        said = {e.text: e.annotation for e in examples.all_examples(store.db) if e.origin == "question"}
    names = [said[one.text] and [mark.name for mark in said[one.text].marks] for one in questions]
    assert (names, page.errors) == ([["people", "city"], None, ["furniture"]], [])
