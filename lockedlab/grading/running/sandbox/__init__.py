"""Confines a process on Linux, without root: Landlock for files, seccomp for the rest."""
