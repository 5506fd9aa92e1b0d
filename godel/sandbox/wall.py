"""The second wall: resource limits, and a kernel filter that leaves a process no files, network or processes."""

import errno
import resource
import sys
from contextlib import suppress

from godel.sandbox.limits import Limits

_MEMORY_CALLS = ("brk", "mmap", "munmap", "mremap", "madvise")
_OTHER_CALLS = ("futex", "rt_sigreturn", "rt_sigprocmask", "clock_gettime", "exit", "exit_group")


def confine(limits: Limits) -> bool:
    """Cannot be undone. Returns whether the kernel filter is in place."""
    load_filter = None
    if sys.platform == "linux":
        with suppress(ImportError, OSError, RuntimeError):  # The last two if libseccomp is missing.
            import pyseccomp

            allowed = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
            for call in (*_MEMORY_CALLS, *_OTHER_CALLS):
                allowed.add_rule(pyseccomp.ALLOW, call)
            allowed.add_rule(pyseccomp.ALLOW, "read", pyseccomp.Arg(0, pyseccomp.EQ, 0))
            allowed.add_rule(pyseccomp.ALLOW, "write", pyseccomp.Arg(0, pyseccomp.EQ, 1))
            load_filter = allowed.load
        resource.setrlimit(resource.RLIMIT_AS, (limits.memory_bytes,) * 2)  # macOS refuses this limit.
    # At the soft limit Python can still name the line. The hard one ends a call that never returns to Python.
    resource.setrlimit(resource.RLIMIT_CPU, (limits.cpu_seconds, limits.cpu_seconds + 1))
    for nothing in (resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        resource.setrlimit(nothing, (0, 0))
    if load_filter:
        with suppress(OSError):
            load_filter()
            return True
    return False
