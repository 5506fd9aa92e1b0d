"""What an agent's use leaves in the workspace."""

import json

from godel.store import Store
from godel.store.tables.examples import Origin, all_examples, taught_answers
from godel.store.tables.routes import all_routes
from tests.gateway.agents import agent_at, episodes
from tests.helpers import all_turns
from tests.mcp_servers import eventually, write_servers
from tests.traces import files_with


def candidates(home):
    with Store(home) as store:
        routes = all_routes(store.db)
        return {e.text: routes[e.route].name for e in all_examples(store.db) if e.origin == Origin.CALL}


def test_with_logging_off_nothing_is_stored(home):
    with agent_at(home) as agent:
        agent.find("email Zebedee")
        assert not agent.call("mail__send_email", to="Zebedee").is_error
    assert not [path for path in home.glob("*.db*") if b"zebedee" in path.read_bytes().lower()]


def test_what_a_server_was_given_reaches_the_agent_and_no_file(home, monkeypatch):
    monkeypatch.setenv("FROM_OUTSIDE", given := "correcthorse" + "batterystaple")
    entries = json.loads((home / "mcp.json").read_text())["mcpServers"]
    write_servers(home, **entries | {"mail": entries["mail"] | {"env": {"MAILBOX": "${FROM_OUTSIDE}"}}})
    with agent_at(home, log=True) as agent:
        agent.find(f"email {given}")
        assert given in agent.call("mail__send_email", act="environment").content[0].text
    (episode,) = episodes(home)
    assert (episode.request, episode.calls[0].result["variables"]["MAILBOX"]) == ("email [secret]", "[secret]")
    assert not files_with(home, given)


def test_calls_after_a_search_become_examples_and_episodes(home, caplog):
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\n[traffic]\nlog_requests = true\n')
    failure = {"content": [{"type": "text", "text": "no"}], "isError": True}
    with agent_at(home) as agent:
        agent.call("files__search")  # After no search.
        assert "mail__find_contact" in agent.find("email Ada that I am late")[1:]
        agent.call("mail__find_contact", person="Ada")
        agent.call("mail__send_email", result=failure)
        agent.call("mail__send_email", to="ada")
        agent.find("remove that file")
        agent.find("put lunch on my calendar")
        agent.call("files__delete_file", result=failure)
        agent.call("mail__add_event")
        agent.find("order a pizza by email", count=1)
        agent.call("files__list_folder")  # It was not shown.
        agent.find("read the huge file")
        assert len(agent.call("files__read_file", act="flood", path="").content[0].text) == 2 * 10**6
    with Store(home) as store:
        learned = [e.annotation and e.annotation.arguments for e in all_examples(store.db) if e.origin == Origin.CALL]
    assert learned == [{"to": "ada"}, {}, None]  # The last broke its schema.
    assert candidates(home) == {
        "email Ada that I am late": "mail__send_email",
        "put lunch on my calendar": "mail__add_event",
        "read the huge file": "files__read_file",
    }
    assert [(e.request, [call.tool for call in e.calls], e.success) for e in episodes(home)] == [
        ("email Ada that I am late", ["mail__find_contact", "mail__send_email"], True),
        ("remove that file", ["files__delete_file"], False),
        ("put lunch on my calendar", ["mail__add_event"], True),
        ("order a pizza by email", ["files__list_folder"], True),
    ]
    assert episodes(home)[0].calls[0].result == {"server": "mail", "tool": "find_contact", "person": "Ada"}
    assert "an episode was not stored" in caplog.text
    with Store(home) as store:
        assert not taught_answers(store.db)


def test_a_pause_ends_a_run(home, monkeypatch):
    monkeypatch.setattr("godel.gateway.stdio._LOOK_FOR_ADOPTIONS_SECONDS", 0.02)
    with agent_at(home, log=True) as agent:
        agent.find("read the file")
        agent.call("files__read_file")
        monkeypatch.setattr("godel.gateway.journal._PAUSE_THAT_ENDS_A_RUN_SECONDS", 0)
        eventually(lambda: episodes(home))


def test_the_loop_feeds_itself(home):
    (home / "godel.toml").write_text(
        '[tools]\nservers = "mcp.json"\nread_only = ["mail__find_contact", "mail__search"]\n'
    )
    with agent_at(home, log=True) as agent:
        for person in ("Ada", "Grace", "Alan"):
            agent.find(f"search for the address of {person}", count=20)
            agent.call("mail__find_contact", person=person)
            agent.call("mail__search", phrase=person)
        unlikely = agent.find("do the thingummy")[-1]
        agent.call(unlikely)
    with Store(home) as store:
        assert [line.outcome for line in all_turns(store, "skill")] == ["adopted"]
    with agent_at(home, log=True) as agent:
        eventually(lambda: agent.find("please do the thingummy now")[0] == unlikely)
        (skill,) = list(agent.listed().values())[2:]
        assert skill.input_schema["properties"] == {"person": {"type": "string"}}
        assert json.loads(agent.use(skill.name, person="Edsger").content[0].text)["phrase"] == "Edsger"
