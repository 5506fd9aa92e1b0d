"""Giving up on a tool that does not answer."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, TypeVar

from godel.sandbox.process import PowerFailed

Result = TypeVar("Result")
_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

# Calls that follow one another share a thread, since a tool's module may keep an SQLite connection.
_idle: deque[_Inbox] = deque()
os.register_at_fork(after_in_child=_idle.clear)


class Overdue(PowerFailed):
    """A tool gave no answer in time. It may have run, and may still be running."""


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Python cannot end a thread, so overdue work goes on until it returns or the process ends."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = _Inbox()
        # Not an executor's thread, which the process would wait for at its end.
        threading.Thread(target=_work, args=(inbox,), daemon=True).start()
    context, future = copy_context(), Future[Result]()
    inbox.put((lambda: context.run(work), future))
    if not wait([future], seconds).done:
        future.add_done_callback(lambda _: _idle.appendleft(inbox))
        raise Overdue(f"no answer in {seconds:g} s")
    _idle.append(inbox)
    return future.result()


def _work(inbox: _Inbox) -> None:
    while True:
        work, future = inbox.get()
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
