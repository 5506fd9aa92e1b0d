"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


def completion(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


@contextmanager
def endpoint(reply, host="127.0.0.1"):
    """`reply` gets the body and gives a status and a document. Yields the url."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path.partition("?")[0] == "/v1/chat/completions"
            status, document = reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(status)
            self.send_header("Location", self.path)
            self.end_headers()
            self.wfile.write(json.dumps(document).encode())

        def log_message(self, *_):
            pass

    with HTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}/v1"
        finally:
            server.shutdown()


@contextmanager
def writer(home, answer):
    """Configures one as the workspace's writer. `answer` gets the messages. Yields every request's messages."""
    asked = []

    def reply(body):
        asked.append(body["messages"])
        return completion(answer(asked[-1]))

    with endpoint(reply) as url:
        (home / "godel.toml").write_text(f'[writer]\nurl = "{url}"\nmodel = "m"\n')
        yield asked
