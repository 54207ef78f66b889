"""Code that runs away, and the kind of incident that each should be reported as."""

SWALLOWS = """
while True:
    try:
        while True:
            pass
    except BaseException:
        pass
"""
# Bounded, so that it is harmless even if the limit under test fails.
FORK_BOMB = "import os, time\nfor _ in range(6):\n    os.fork()\ntime.sleep(20)"
RUNAWAYS = {
    "loop": ("while True: pass", "cpu"),
    "printing loop": ("while True: print('again and again' * 9)", "output"),
    "displaying loop": ("while True: display('again' * 2000)", "output"),
    "one huge print": ("print('x' * 20_000_000)", "output"),
    "loop that swallows interrupts": (SWALLOWS, "cpu"),
    "loop that ends on an interrupt": ("try:\n    while True: pass\nexcept: pass", "cpu"),
    "loop in C": ("import itertools\nsum(itertools.repeat(0))", "cpu"),
    "loop that awaits": ("import asyncio\nwhile True: await asyncio.sleep(0)", "cpu"),
    "loop in a program": ("import os\nos.system('while true; do :; done')", "cpu"),
    "printing program": ("import os\nos.system('while true; do echo again; done')", "output"),
    "memory hog": (
        "import time\nhog = []\nwhile True: hog.append(b'x' * 10**7); time.sleep(0.001)",
        "memory",
    ),
    "hog that never touches its memory": (
        "hog = []\nwhile True: hog.append(bytes(10**7))",
        "memory",
    ),
    "one huge list": ("[0] * 10**11", "memory"),
    "input": ("input()", "input"),
    "exit": ("exit()", "exit"),
    "os._exit": ("import os\nos._exit(0)", "exit"),
    "segfault": ("import ctypes\nctypes.string_at(0)", "crash"),
    "closed descriptors": ("import os\nos.closerange(0, 256)", "exit"),
    "fork bomb": (FORK_BOMB, "processes"),
    "thread bomb": (
        "import threading, time\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[20]).start()",
        "processes",
    ),
    "big file": ("file = open('big', 'wb')\nwhile True: file.write(bytes(10**5))", "disk"),
    "many files": ("for name in range(500): open(str(name), 'w').close()", "disk"),
    "deleted files": (
        "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(9)]\n"
        "for file in files: file.write(bytes(10**6))\ntime.sleep(20)",
        "disk",
    ),
}
