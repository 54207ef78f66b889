"""The system calls that the filter treats specially, numbered for x86-64 and for ARM64."""

Numbers = dict[str, tuple[int, int | None]]

SECCOMP = (317, 277)

# Wait for the supervisor's consent.
STARTS: Numbers = {
    "clone": (56, 220),
    "fork": (57, None),
    "vfork": (58, None),
}

# Succeed and do nothing. Landlock doesn't cover a file's mode, owner or attributes, yet copying a
# file sets them.
IGNORED: Numbers = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    # A process that can't leave its group dies with it.
    "setsid": (112, 157),
    "setpgid": (109, 154),
    # These could slow another process down, and ZeroMQ aborts if they fail.
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
}

# Reach other processes, the network or the system, or hold memory or disk that isn't measured.
DENIED: Numbers = {
    "connect": (42, 203),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "fallocate": (285, 47),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "kcmp": (312, 272),
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "migrate_pages": (256, 238),
    "move_pages": (279, 239),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "memfd_create": (319, 279),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "inotify_add_watch": (254, 27),
    "fanotify_init": (300, 262),
    "name_to_handle_at": (303, 264),
    "open_by_handle_at": (304, 265),
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
}

# Judged by their arguments, or by what Landlock covers.
INSPECTED: Numbers = {
    "socket": (41, 198),
    "socketpair": (53, 199),
    "ioctl": (16, 29),
    "fcntl": (72, 25),
    "prctl": (157, 167),
    "prlimit64": (302, 261),
    "kill": (62, 129),
    "tgkill": (234, 131),
    "truncate": (76, 45),
}

# From here on, both processors use the same numbers. These calls are reported as missing, so
# libraries fall back on older ones and a call added to Linux later opens no door.
FIRST_RECENT = 424
RECENT_ALLOWED = {"pidfd_open": 434, "close_range": 436, "faccessat2": 439, "epoll_pwait2": 441}
