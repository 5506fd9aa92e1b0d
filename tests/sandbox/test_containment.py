"""Every target here is a file or a loopback listener that the test made."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from godel import BadInput
from godel.sandbox import process
from godel.sandbox.limits import MAX_SOURCE_CHARACTERS, SKILL_LIMITS
from godel.sandbox.process import Sandbox
from tests.helpers import program

LIMITS = SKILL_LIMITS._replace(steps=20_000, cpu_seconds=1)
needs_filter = pytest.mark.skipif(sys.platform != "linux", reason="the kernel filter is Linux's")


def run(source, limits=LIMITS, powers=None, **arguments):
    with Sandbox(program(source, vouched=True), limits) as sandbox:
        outcome = sandbox.call("run", arguments, powers or {})
    assert not psutil.pid_exists(sandbox._child.pid)
    return outcome


def body(*lines):
    return "def run(path=None):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret").write_text("the secret")
    return tmp_path / "secret"


ESCAPES = {
    "import": (["import os"], "Import"),
    "from import": (["from os import path"], "ImportFrom"),
    "dunder import": (["return __import__('os')"], "invalid variable name"),
    "open": (["return open(path).read()"], "NameError"),
    "eval": (["return eval('1')"], "Eval"),
    "eval under another name": (["f = eval", "return f('1')"], "NameError"),
    "class walk": (["return ().__class__.__base__.__subclasses__()"], "invalid attribute name"),
    "getattr": (["return getattr((), '__class__')"], "NameError"),
    "mro": (["return str.mro()"], "cannot use 'mro'"),
    "type": (["return type('X', (), {})"], "NameError"),
    "class": (["class X: pass"], "ClassDef"),
    "globals of a helper": (["return words.__globals__"], "invalid attribute name"),
    "generator frame": (["return (x for x in []).gi_frame.f_back"], "restricted name"),
    "generator throw": (["return (x for x in []).throw(Exception)"], "cannot use 'throw'"),
    "format": (["return '{0.__globals__}'.format(words)"], "not safe"),
    "format of the type": (["return str.format('{0.__globals__}', words)"], "not safe"),
    "format_map": (["return '{f.__globals__}'.format_map({'f': words})"], "not safe"),
    "f-string": (["return f'{words.__globals__}'"], "invalid attribute name"),
    "look-alike letters": (["return words._\uff3fglobals__"], "invalid attribute name"),
    "AttributeError.obj": (["try: [].x", "except Exception as e: return e.obj"], "cannot use 'obj'"),
    "traceback": (["try: 1 / 0", "except Exception as e: return e.with_traceback(None)"], "cannot use"),
    "except star": (["try: 1 / 0", "except* Exception: pass"], "TryStar"),
    "match": (["match words:", "    case str(__globals__=g): return g"], "Match"),
    "guard as a variable": (["_getattr_ = 1"], "invalid variable name"),
    "guard as an argument": (["return (lambda _getattr_, /: 1)(1)"], "invalid variable name"),
    "guard as an error": (["try: 1 / 0", "except Exception as _step_: pass"], "invalid variable name"),
    "guard as a global": (["global _step_", "_step_ = 1"], "invalid variable name"),
    "guard in a comprehension": (["return [1 for _getiter_ in [1]]"], "invalid variable name"),
    "state on a helper": (["words.kept = 1"], "cannot change a function"),
    "state on the set type": (["set.backwards = True"], "cannot change a type"),
    "code that outlasts its call": (["try: yield", "finally: print(1)"], "line 2: A `try` cannot hold a `yield`"),
    "async": (["async def f(): pass"], "AsyncFunctionDef"),
    "with": (["with path: pass"], "With"),
    "exit": (["raise SystemExit"], "NameError"),
    "codec import": (["return 'x'.encode('idna')"], "Error"),
}
FLOODS = {
    "endless loop": (["while True: pass"], "line 2: it took over 20,000 steps"),
    "swallowed limit": (["while True:", "    try:", "        while True: pass", "    except: pass"], "steps"),
    "finally": (["try:", "    while True: pass", "finally: return 1"], "steps"),
    "comprehension": (["return [1 for x in iter(int, 1) if x]"], "steps"),
    "lambda": (["return any(map(lambda x: x, iter(int, 1)))"], "steps"),
    "recursion": (["return run()"], "RecursionError"),
    "memory": (["return len('a' * 10**9)"], "line 2: it needed over 256 MB"),
    "swallowed memory": (["try: 'a' * 10**9", "except: return 1"], "256 MB"),
    "growing memory": (["kept = []", "while True: kept.append([0] * 10**6)"], "256 MB"),
    "format width": (["return f'{1:1000000000}'"], "256 MB"),
    "printing": (["while True: print('a' * 1000)"], "printed over 64,000"),
    "large value": (["return 'a' * 10**7"], "over 4,000,000 bytes"),
    "deep value": (["v = []", "for _ in range(5000): v = [v]", "return v"], "JSON"),
    "cyclic value": (["v = []", "v.append(v)", "return v"], "JSON"),
    "huge integer returned": (["return 7 ** 10**4"], "JSON"),
    "huge integer computed": (["return 7 ** 10**9"], "line 2: it used over 1 s"),
    "loop inside a builtin": (["return sum(range(10**12))"], "over 1 s of processor time"),
    "long error": (["raise ValueError('a' * 10**7)"], "line 2: ValueError: aaa"),
}


@pytest.mark.parametrize(("lines", "cause"), (ESCAPES | FLOODS).values(), ids=ESCAPES | FLOODS)
def test_it_ends_in_a_clean_refusal(lines, cause, secret):
    outcome = run(body(*lines), path=str(secret))
    assert cause in outcome.failure and len(outcome.failure) <= 300
    assert "the secret" not in repr(outcome)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def run(:\n", "line 1"),
        ("x = 1\n\ndef run():\n    return [][0]\n", "line 4: IndexError"),
        ("run = words\n", "defines no function run"),
        ("x = " + "-" * 60_000 + "1", "cannot be compiled"),
        ("x = '\0'", "null bytes"),
        ("#" * (MAX_SOURCE_CHARACTERS + 1), "over 64,000 characters"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_bad_source_is_named_with_its_line(source, cause):
    assert cause in run(source).failure


def test_ordinary_python_works_and_its_steps_are_exact():
    source = """
    def run(text):
        counts = {}
        for at, word in enumerate(words(text)):
            counts[word] = counts.get(word, 0)
            counts[word] += 1
        top, *rest = sorted(counts, key=lambda w: -counts[w])
        print(top, len({*rest} | {"b"}), sep="-")
        return [w.upper() for w in rest if w]
    """
    outcome = run(source, text="b a A")
    # The def, five statements, two a word in the loop, the lambda twice, and one turn of the comprehension.
    assert (outcome.value, outcome.printed, outcome.steps) == (["B"], "a-1\n", 1 + 5 + 6 + 2 + 1)


def test_common_errors_can_be_raised_and_caught_but_a_limit_cannot():
    raising = body("try: raise RuntimeError(format(2.5, '.2f'))", "except RuntimeError as e: print(e, flush=True)")
    assert run(raising).printed == "2.50\n"
    assert "RecursionError" in run(body("try: return run()", "except RuntimeError: return 1")).failure


def test_a_power_exists_only_in_the_run_that_it_is_granted_to():
    with Sandbox(program(body("return now()"), vouched=True), LIMITS) as sandbox:
        assert sandbox.call("run", {}, {"now": lambda: 5}).value == 5
        assert "'now' is not defined" in sandbox.call("run", {}, {}).failure


def test_time_spent_in_a_tool_is_not_the_programs():
    slow = {"now": lambda: time.sleep(1.2)}
    assert run(body("return now()"), LIMITS._replace(wall_seconds=1), slow).failure is None


def test_a_child_ends_when_its_parent_is_killed():
    script = (
        "from tests.sandbox.test_containment import *; s = Sandbox(program('', vouched=True), LIMITS); s.load();"
        "print(s._child.pid, flush=True); os.kill(os.getpid(), signal.SIGKILL)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=Path(__file__).parents[2])
    assert done.returncode == -signal.SIGKILL
    try:
        child = psutil.Process(int(done.stdout))
        for _ in range(500):
            if child.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.02)
    except psutil.NoSuchProcess:
        return
    pytest.fail("the child outlived its parent")


@pytest.fixture
def unrestricted(monkeypatch):
    """Plain Python, with the modules that it needs loaded beforehand."""
    entry = (
        "import builtins, ctypes, os, socket, time; from godel.sandbox import child;"
        "child.standard_names = lambda: dict(vars(builtins), os=os, socket=socket, ctypes=ctypes, time=time);"
        "child.serve(lambda source: compile(source, child.FILENAME, 'exec'))"
    )
    monkeypatch.setattr(process, "_ENTRY", ("-c", entry))


@needs_filter
def test_the_second_wall_alone_leaves_no_file_socket_or_process(unrestricted, secret, monkeypatch):
    monkeypatch.setenv("GODEL_TEST_SECRET", "the secret")
    with socket.create_server(("127.0.0.1", 0)) as listener, secret.open() as held:
        os.set_inheritable(held.fileno(), True)
        attempts = [
            "open(path).read()",
            "open(path + '.new', 'w')",
            "os.stat(path)",
            "os.listdir(os.path.dirname(path))",
            "os.unlink(path)",
            "os.rename(path, path + '.new')",
            f"os.read({held.fileno()}, 99)",
            f"socket.socket().connect({listener.getsockname()})",
            "socket.socket(socket.AF_UNIX)",
            "os.fork()",
            "os.posix_spawn('/bin/sh', ['sh', '-c', 'echo > ' + path + '.new'], {})",
            "os.execv('/bin/sh', ['sh', '-c', 'echo > ' + path + '.new'])",
            f"os.kill({os.getpid()}, 0)",
        ]
        source = "".join(f"def try{at}(path): return repr({attempt})\n" for at, attempt in enumerate(attempts))
        source += "def plain(): return [().__class__.__name__, dict(os.environ), ctypes.CDLL(None).socket(2, 1, 0)]"
        with Sandbox(program(source), LIMITS) as sandbox:
            assert sandbox.call("plain", {}, {}).value == ["tuple", {}, -1]
            for at, attempt in enumerate(attempts):
                assert "PermissionError" in sandbox.call(f"try{at}", {"path": str(secret)}, {}).failure, attempt
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [path.name for path in secret.parent.iterdir()] == ["secret"] and secret.read_text() == "the secret"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            """os.write(1, b'{"power":{"name":"write","arguments":[],"named":{},"place":""}}\\n'); os.read(0, 1)""",
            "granted",
        ),
        ("os.write(1, b'nonsense\\n'); os.read(0, 1)", "not plain JSON"),
        ("while True: os.write(1, b'a' * 60000)", "over 4,000,000 bytes"),
        ("os.read(0, 1)", "it took over 1 s"),
        ("os._exit(3)", "status 3"),
    ],
)
def test_the_parent_trusts_nothing_from_a_child_that_broke_out(unrestricted, line, cause):
    assert cause in run(body(line), LIMITS._replace(wall_seconds=1), {"now": lambda: 0}).failure


def test_without_a_kernel_filter_only_trusted_programs_run(monkeypatch):
    entry = "import sys; sys.modules['pyseccomp'] = None; from godel.sandbox import child; child.serve()"
    monkeypatch.setattr(process, "_ENTRY", ("-c", entry))
    for fields in ({"author": "godel"}, {"vouched": True}):
        with Sandbox(program(body("return 1"), **fields), LIMITS) as sandbox:
            assert sandbox.call("run", {}, {}).value == 1
    for author in ("person", "model"):
        with pytest.raises(BadInput, match="--vouch"), Sandbox(program(body("return 1"), author=author), LIMITS) as box:
            box.call("run", {}, {})
