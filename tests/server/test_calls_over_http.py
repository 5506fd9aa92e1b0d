"""Arguments over HTTP, on the model-written orders."""

import asyncio
from contextlib import closing

from godel import Router
from godel.server.batcher import Batcher
from godel.service.requests import one_request
from tests.server.serving import serving

ATTIC = "turn off the lights in the attic"


def test_requests_of_one_batch_keep_their_own_values(orders_home):
    async def together(batcher):
        lists = [{"room": [{"value": f"room {n}", "synonyms": ["attic"]}]} for n in range(12)]
        asked = (one_request(ATTIC, values, None, None) for values in (*lists, {"rooom": ["attic"]}))
        return await asyncio.gather(*map(batcher.route, asked), return_exceptions=True)

    with Router.open(orders_home) as router, closing(Batcher(router)) as batcher:
        *decisions, misspelt = asyncio.run(together(batcher))
    assert [one.arguments["room"] for one in decisions] == [f"room {n}" for n in range(12)]
    assert "did you mean 'room'" in str(misspelt)


def test_each_endpoint_takes_or_gives_arguments(orders):
    with serving(orders) as client:

        def post(path, **body):
            return client.post(path, json=body, headers=client.key).json()

        first = post("/route", text="book a table in Lyon tomorrow", now="2030-05-01T09:00")
        second = post("/route", text="four of us", after=first)
        assert second["arguments"] == {"city": "Lyon", "date": "2030-05-02", "people": 4}
        many = post("/route", texts=["four of us", ATTIC], after=[first, None], values={"room": ["Attic"]})
        assert [one["arguments"] for one in many["decisions"]] == [second["arguments"], {"room": "Attic"}]
        assert "after is a list" in post("/route", text="four of us", after=[first])["error"]

        text, marked = "take me to Rome", 'take me to [Rome]{"entity": "city", "role": "to"}'
        assert "own words" in post("/feedback", text=text, route="book_table", marked="to [Rome](city)")["error"]
        assert post("/feedback", text=text, route="play_music", marked=marked)["route"] == "play_music"
        assert post("/model/parse", text=text)["entities"] == [
            {"entity": "city", "role": "to", "start": 11, "end": 15, "value": "Rome", "extractor": "godel"}
        ]
        assert post("/model/parse", text="lock the door and play some jazz")["intent"]["name"] == "nlu_fallback"
