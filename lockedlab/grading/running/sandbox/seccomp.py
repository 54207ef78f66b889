"""Filters the system calls that Landlock doesn't cover. See the manual page seccomp(2)."""

import ctypes
import errno
import os
import select
import socket
import struct
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from lockedlab.grading.running.sandbox import landlock, syscalls
from lockedlab.grading.running.sandbox.libc import PR_SET_DUMPABLE, call

# Each processor's column in the tables of `syscalls`, and the name that seccomp knows it by.
PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

LOAD, AND, EQUALS, AT_LEAST, ANY_BIT, RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
ALLOW, ASK, FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
DENY = FAIL | errno.EPERM
SET_FILTER, ACTION_AVAILABLE, NEW_LISTENER = 1, 2, 8
RECEIVE, RESPOND, CONTINUE = 0xC0502100, 0xC0182101, 1

# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. Others can change a file.
HARMLESS_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# F_SETOWN and F_SETOWN_EX aim signals at a process. F_SETLEASE makes others wait for a file.
HARMFUL_FCNTLS = (8, 15, 1024)
CLONE_PARENT, CLONE_NEWUSER = 0x8000, 0x10000000

Code = list[bytes]


def step(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, if_true, if_false, value & 0xFFFFFFFF)


def give(verdict: int) -> Code:
    return [step(RETURN, verdict)]


def when(value: int, then: Code, test: int = EQUALS) -> Code:
    return [step(test, value, 0, len(then)), *then]


def argument(position: int) -> Code:
    return [step(LOAD, 16 + 8 * position)]


def choose(position: int, values: Iterable[int], verdict: int, otherwise: int) -> Code:
    """Judge a call by whether one of its arguments is among the values."""
    cases = [line for value in values for line in when(value, give(verdict))]
    return argument(position) + cases + give(otherwise)


def processor() -> tuple[int, int] | None:
    if sys.platform != "linux" or sys.maxsize < 2**32:
        return None
    return PROCESSORS.get(os.uname().machine)


def available() -> bool:
    if not (found := processor()):
        return False
    try:
        call("syscall", syscalls.SECCOMP[found[0]], ACTION_AVAILABLE, 0, struct.pack("I", FAIL))
    except OSError:
        return False
    return True


@cache
def program(landlock_version: int, start: int, pid: int) -> bytes:
    """The filter, in classic BPF. `start` is the verdict on a new thread or process."""
    found = processor()
    assert found
    column, architecture = found
    # An unconnected stream socket reaches nobody, and a real kernel needs some to listen on.
    stream = argument(1) + [step(AND, 0xF)] + when(socket.SOCK_STREAM, give(ALLOW)) + give(DENY)
    # ZeroMQ lists the network's interfaces, and aborts on any other refusal.
    netlink = when(socket.AF_NETLINK, give(FAIL | errno.EOPNOTSUPP))
    local_stream = argument(0) + when(socket.AF_UNIX, stream) + netlink + give(DENY)
    policy = {
        **dict.fromkeys(syscalls.DENIED, give(DENY)),
        **dict.fromkeys(syscalls.IGNORED, give(FAIL | 0)),
        **dict.fromkeys(syscalls.STARTS, give(start)),
        "clone": argument(0)
        + when(CLONE_PARENT | CLONE_NEWUSER, give(DENY), ANY_BIT)
        + give(start),
        "socket": local_stream,
        "socketpair": local_stream,
        "ioctl": choose(1, HARMLESS_IOCTLS, ALLOW, FAIL | errno.ENOTTY),
        "fcntl": choose(1, HARMFUL_FCNTLS, DENY, ALLOW),
        # A process that isn't dumpable can't be measured.
        "prctl": choose(0, [PR_SET_DUMPABLE], DENY, ALLOW),
        "prlimit64": choose(0, [0], ALLOW, DENY),
    }
    if landlock_version < landlock.SIGNALS:
        policy["kill"] = policy["tgkill"] = choose(0, [0, pid, -pid], ALLOW, DENY)
    if landlock_version < landlock.TRUNCATION:
        policy["truncate"] = give(DENY)
    numbers = syscalls.DENIED | syscalls.IGNORED | syscalls.STARTS | syscalls.INSPECTED
    code = [step(LOAD, 4), step(EQUALS, architecture, 1, 0), *give(DENY), step(LOAD, 0)]
    for name, verdict in policy.items():
        if (number := numbers[name][column]) is not None:
            code += when(number, verdict)
    for number in syscalls.RECENT_ALLOWED.values():
        code += when(number, give(ALLOW))
    code += when(syscalls.FIRST_RECENT, give(FAIL | errno.ENOSYS), AT_LEAST)
    return b"".join(code + give(ALLOW))


def install(landlock_version: int) -> int | None:
    """Filter this process's calls. Return the listener that is asked about starts, if any."""
    found = processor()
    assert found
    pid = os.getpid() if landlock_version < landlock.SIGNALS else 0

    def load(start: int, flags: int) -> int:
        code = program(landlock_version, start, pid)
        buffer = ctypes.create_string_buffer(code)
        header = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
        return call("syscall", syscalls.SECCOMP[found[0]], SET_FILTER, flags, header)

    # A system with Landlock is new enough to let a listener consent. A process can have only one
    # listener, though, and a container may have taken it.
    if landlock_version:
        with suppress(OSError):
            return load(ASK, NEW_LISTENER)
    load(ALLOW, 0)
    return None


def answer_starts(listener: int, allowed: Callable[[], bool]) -> None:
    """Allow or refuse each new thread and process, until the last filtered process has gone."""
    import fcntl

    waiting = select.poll()
    waiting.register(listener, select.POLLIN)
    while not waiting.poll()[0][1] & (select.POLLHUP | select.POLLNVAL):
        # The asker may be killed at any moment.
        with suppress(OSError):
            request = bytearray(80)
            fcntl.ioctl(listener, RECEIVE, request)
            verdict = (0, CONTINUE) if allowed() else (-errno.EAGAIN, 0)
            fcntl.ioctl(listener, RESPOND, bytes(request[:8]) + struct.pack("qiI", 0, *verdict))
    os.close(listener)
