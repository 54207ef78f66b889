"""Recognises the slips that beginners make in any exercise, from the wrong value alone."""

import re
from typing import Any

from lockedlab.tutor.values import kind, same, same_in_any_order


def no_result(name: str, printed: str) -> str:
    """Explain a function that returned None where a value was due."""
    if printed:
        return (
            f"Your {name}() printed something, but returned None. `print` only shows a value; "
            "`return` hands it back to the code that called. Use `return` for the answer."
        )
    return (
        f"Your {name}() returned None, as a function does when it ends without a `return`. "
        "Does every way through it reach a `return` with a value? A method that changes a list, "
        "such as .append(), gives None too."
    )


def near_miss(actual: Any, expected: Any) -> str | None:
    """Name the difference when it is one that is easy to overlook."""
    if type(actual) is str and type(expected) is str:
        return _text_slip(actual, expected)
    if callable(actual) and not callable(expected):
        return "That is a function, not its result. Put brackets after its name to call it."
    if type(actual) is str and actual == str(expected):
        return (
            f"That looks right, but it is text, and it should be {kind(expected)}. "
            "Quotes, or str(), make a value into text."
        )
    if type(expected) is str and type(actual) in (int, float) and str(actual) == expected:
        return "That looks right, but it is a number, and it should be text. str() converts it."
    if type(actual) is tuple and isinstance(expected, str | int | float):
        return "That is several values, and it should be one. A comma keeps values apart."
    if expected is not None and actual is not None and type(actual) is not type(expected):
        numbers = {type(actual), type(expected)} == {int, float}
        return None if numbers else f"That is {kind(actual)}, and it should be {kind(expected)}."
    return None


def last_resort(actual: Any, expected: Any) -> str:
    """Say something useful when the exercise has no advice of its own."""
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        if same_in_any_order(actual, expected):
            return "The right values are there, in another order."
        if len(actual) != len(expected):
            return f"It holds {len(actual)} values, and it should hold {len(expected)}."
        place = next(i for i, value in enumerate(actual) if not same(value, expected[i]))
        return f"The first difference is at index {place}."
    return "Follow your code line by line with these values, and compare it with the task."


def _text_slip(actual: str, expected: str) -> str | None:
    if actual.split() == expected.split() or actual.replace(" ", "") == expected.replace(" ", ""):
        breaks = " \\n stands for a new line." if "\n" in actual + expected else ""
        return f"Only spaces or line breaks differ. Look closely between the quotes.{breaks}"
    if actual.lower() == expected.lower():
        return "Only capital and small letters differ. Python tells them apart."
    letters = re.sub(r"\W", "", expected).lower()
    if (
        letters
        and abs(len(actual) - len(expected)) <= 2
        and re.sub(r"\W", "", actual).lower() == letters
    ):
        return "The words are right. Compare the punctuation and the spaces."
    if re.search(r"\{[\w.]+\}", actual) and "{" not in expected:
        return "The braces were not filled in. Is there an `f` in front of the opening quote?"
    return None
