"""Reads the dates that platforms write for people, in the site's language and with no zone."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

LANGUAGES = "de fr es pt it nl ca sv da nb fi pl cs sk hu ro tr el ru uk he ar id"
CLOCK = re.compile(
    r"(?<![\d.:/-])(?P<hour>\d{1,2})[:h.時时시]? ?(?P<minute>\d\d)(?::(?P<second>\d\d))?[分분]?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?|uhr|h)?$"
)
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
AFTERNOON = ("下午", "午後", "오후")


@cache
def months(languages: str) -> dict[str, set[int]]:
    """Month names and their abbreviations, with every month that each can mean."""
    found = defaultdict(set)
    for language in languages.split():
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        ):
            for month, name in names.items():
                found[name.casefold().split()[-1].rstrip(".")].add(month)
    return dict(found)


def month_and_day(text: str, year_first: bool) -> tuple[int, int] | None:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if len(numbers) == 1:
        words = re.findall(r"[^\W\d]+", text)
        for languages in ("en en_GB", LANGUAGES):
            named = {month for word in words for month in months(languages).get(word, ())}
            if len(named) == 1:
                return named.pop(), numbers[0]
    elif len(numbers) == 2:
        first, second = numbers
        if year_first or second > 12 or first == second:
            return first, second
        if first > 12 or "." in text:
            return second, first
    return None


def read_time(text: str) -> datetime | None:
    """A wall-clock time, or None if the text has none or is ambiguous, like 3/2/2026."""
    text = re.sub(r"(?<=\d)t(?=\d)", " ", " ".join(text.casefold().split()))
    clock = CLOCK.search(text)
    year = clock and YEAR.search(text, 0, clock.start())
    if not clock or not year:
        return None
    before, after = text[: year.start()], text[year.end() : clock.start()]
    date = month_and_day(f"{before} {after}", year_first=not re.search(r"\d", before))
    hour = int(clock["hour"])
    afternoon = clock["half"] == "p" or any(word in text for word in AFTERNOON)
    if clock["half"] or afternoon:
        hour = hour % 12 + 12 * afternoon
    try:
        minute, second = int(clock["minute"]), int(clock["second"] or 0)
        return datetime(int(year[0]), *date, hour, minute, second) if date else None
    except ValueError:
        return None
