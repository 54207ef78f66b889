"""Limits which files a process may touch. See the manual page landlock(7)."""

import os
import stat
import struct
import sys
from collections.abc import Iterable

from lockedlab.grading.running.sandbox.libc import call

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_CHAR, MAKE_SOCK, MAKE_BLOCK, TRUNCATE = 1 << 6, 1 << 9, 1 << 11, 1 << 14

READ = EXECUTE | READ_FILE | READ_DIR
DEVICE = READ_FILE | WRITE_FILE | TRUNCATE
OWN = (1 << 15) - 1 & ~(MAKE_CHAR | MAKE_BLOCK)
FOR_FILES = EXECUTE | DEVICE

# The versions of Landlock from which it covers truncation and signals.
TRUNCATION, SIGNALS = 3, 6

Rule = tuple[str, int]


def version() -> int:
    """The version of Landlock that this system offers, or 0."""
    if sys.platform != "linux":
        return 0
    try:
        return call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(rules: Iterable[Rule], offered: int) -> None:
    """Deny this process and its descendants all that the rules don't allow."""
    rights = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(offered, 16)) - 1
    tcp = 0b11 if offered >= 4 else 0
    abstract_sockets_and_signals = 0b11 if offered >= SIGNALS else 0
    handled = struct.pack("QQQ", rights, tcp, abstract_sockets_and_signals)
    ruleset = call("syscall", CREATE_RULESET, handled, len(handled), 0)
    for path, allowed in rules:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            allowed &= FOR_FILES
        call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed & rights, target), 0)
        os.close(target)
    call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
