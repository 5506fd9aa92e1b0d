import json

import pytest

from godel.formats.requests import read_requests
from tests.formats.samples import CHATS, TOOLS, pairs, reply, user


def test_a_chat_log_labels_each_request_with_the_first_tool_called(read, tmp_path):
    reading = read("\n".join(map(json.dumps, CHATS)), "log.jsonl")
    assert pairs(reading) == [("rain?", "weather"), ("ta", None), ("ring Al", "call"), ("mail Bo", "mail")]
    assert [(str(place).partition("jsonl ")[2], reason[:19]) for place, reason in reading.left_out] == [
        ("line 4 message 1", "it called no tool, "),
        ("line 4 message 3", "it called several t"),
        ("line 4 message 5", "it has no reply"),
    ]
    assert len(read_requests(tmp_path / "log.jsonl").rows) == 7


def test_the_tools_on_offer_in_a_chat_log_are_routes_too(read):
    reading = read([CHATS[0] | {"tools": TOOLS}] * 2, "log.json")
    assert {row.label for row in reading.rows if row.from_definition} == {tool["name"] for tool in TOOLS}
    assert not reading.left_out


def test_a_request_that_used_a_tool_is_never_a_none_example(read):
    ask, done = {"role": "user", "content": "rain?"}, {"role": "assistant", "content": "No."}
    use = {"role": "assistant", "content": [{"type": "tool_use", "name": "weather", "input": {}}]}
    logs = [{"messages": [ask, use, done]}, {"messages": [ask, {"role": "tool", "content": "dry"}, done]}]
    reading = read(logs, "log.json")
    assert pairs(reading) == [("rain?", "weather")]
    assert ["the call is not in the log" in reason for _, reason in reading.left_out] == [True]


def test_an_answer_to_a_question_and_a_request_with_a_blank_reply_are_left_out(read):
    logs = [[user("a table"), reply(None, "find"), reply("Book it?"), user("yes"), reply(None, "book")]]
    logs.append([user("rain?"), reply("")])
    reading = read([{"messages": messages} for messages in logs], "log.json")
    assert pairs(reading) == [("a table", "find")]
    assert [reason[:15] for _, reason in reading.left_out] == ["it follows a qu", "it has no reply"]


def test_a_tools_result_in_a_users_message_is_no_request(read):
    use, result = {"type": "tool_use", "name": "weather"}, {"type": "tool_result", "content": "dry"}
    reading = read([user("rain?"), reply([use]), user([result]), reply("No.")], "log.json")
    assert (pairs(reading), reading.left_out) == ([("rain?", "weather")], [])


def test_a_log_of_the_responses_api_has_its_calls_beside_the_messages(read):
    def call(name):
        return {"type": "function_call", "name": name, "arguments": "{}", "call_id": "1"}

    logs = [
        {"input": [user([{"type": "input_text", "text": "rain?"}])], "output": [{"type": "reasoning"}, call("sky")]},
        {"input": [user("mail Bo"), call("mail"), {"type": "function_call_output"}, call("log")]},
        {"input": [user("both"), call("mail"), call("sky")]},
        {"input": [user("news"), {"type": "web_search_call"}, reply("None.")]},
    ]
    reading = read(logs, "log.json")
    assert (pairs(reading), len(reading.left_out)) == (
        [("rain?", "sky"), ("mail Bo", "mail"), ("news", "web_search")],
        1,
    )


@pytest.mark.parametrize(
    "parts",
    [
        [{"type": "mcp_tool_use", "name": "sky", "server_name": "a"}, {"type": "mcp_tool_result"}, "Dry."],
        [
            {"type": "server_tool_use", "name": "sky"},
            {"type": "web_search_tool_result"},
            {"type": "tool_use", "name": "b"},
        ],
        [
            {"type": "server_tool_use", "name": "tool_search_tool_regex"},
            {"type": "tool_search_tool_result"},
            {"type": "tool_use", "name": "sky"},
        ],
        [{"type": "thinking", "thinking": "Hm."}, {"type": "tool-call", "toolName": "sky"}],
        [{"text": "Looking."}, {"toolUse": {"name": "sky"}}],
    ],
)
def test_a_call_is_a_call_whoever_runs_the_tool(read, parts):
    assert pairs(read([user("rain?"), reply(parts)], "log.json")) == [("rain?", "sky")]


def test_a_reply_with_a_part_of_an_unknown_kind_is_no_none_example(read):
    logs = [[user("rain?"), reply([{"type": "lookup"}, "Dry."])], [user("hi"), reply([{"type": "thinking"}, "Hi."])]]
    reading = read([{"messages": messages} for messages in logs], "log.json")
    assert (pairs(reading), ["'lookup'" in reason for _, reason in reading.left_out]) == ([("hi", None)], [True])


@pytest.mark.parametrize("more", [{}, {"model": "any", "tools": []}])
def test_the_input_of_a_response_may_be_a_string(read, more):
    sky = {"type": "mcp_call", "name": "sky", "output": "dry"}
    logs = [
        {"input": "rain?", "output": [{"type": "mcp_list_tools"}, sky, sky | {"name": "map"}]},
        {"input": "hi", "output": [{"type": "message"} | reply([{"type": "output_text", "text": "Hello."}])]},
        {"id": "a", "input": "book it", "output": [{"type": "message"} | reply("Sure?")]},
        {"previous_response_id": "a", "input": "yes", "output": [{"type": "function_call", "name": "book"}]},
    ]
    reading = read("\n".join(json.dumps(log | more) for log in logs), "log.jsonl")
    assert (pairs(reading), len(reading.left_out)) == ([("rain?", "sky"), ("hi", None)], 2)
