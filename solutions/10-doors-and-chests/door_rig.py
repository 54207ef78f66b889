"""Runs a class of tests on a sound door and on broken ones. Keep this file beside the notebook."""

import inspect
import re
import traceback
from dataclasses import dataclass

from adventure import Door, Item, State

KEY = Item("key", "It fits every door that make_door makes.")
SPOON = Item("spoon", "It fits none of them.")

# What a backpack can be like. A fault may show with only some of these.
EMPTY, WRONG_ITEMS, KEY_FIRST, KEY_LATER = "empty", "wrong items", "key first", "key later"
NO_KEY = (EMPTY, WRONG_ITEMS)
WITH_KEY = (KEY_FIRST, KEY_LATER)
BACKPACK_WORDS = {
    NO_KEY: " without the key",
    WITH_KEY: " with the key",
    (WRONG_ITEMS,): " with a backpack that holds something, but not the key",
    (KEY_LATER,): " with a backpack in which the key is not the first item",
}
# Goes into the diary of a broken door when its fault shows.
WENT_WRONG = "went wrong"


@dataclass(frozen=True)
class Fault:
    """What goes wrong when one method is called on a door in one state."""

    story: str
    method: str
    before: str
    after: str = ""
    backpacks: tuple[str, ...] = NO_KEY + WITH_KEY
    reply: str = ""
    eats_key: bool = False


NO_FAULT = Fault("nothing is wrong", method="", before="")


def kind_of(backpack, door):
    if door.has_key(backpack):
        return KEY_FIRST if door.has_key(list(backpack)[:1]) else KEY_LATER
    return WRONG_ITEMS if backpack else EMPTY


def rigged(works, method, fault, diary):
    """Give a method that does the right thing, and then whatever the fault adds."""

    def call(*args, **kwargs):
        given = [*args, *kwargs.values()]
        if given and isinstance(given[0], Item):
            raise TypeError(
                "a backpack is a list. Put square brackets round the item, as in [KEY]."
            )
        before = works.state.value
        reply = getattr(works, method)(*args, **kwargs)
        diary.append(f"door.{method}({', '.join(map(repr, given))})  leaves it {works.state}")
        backpack = given[0] if given else []
        its_moment = (method, before) == (fault.method, fault.before)
        if not its_moment or kind_of(backpack, works) not in fault.backpacks:
            return reply
        diary.append(WENT_WRONG)
        if fault.after:
            works.latch.state = State(fault.after)
        if fault.eats_key and isinstance(backpack, list):
            backpack[:] = [item for item in backpack if not works.latch.fits(item)]
        return fault.reply or reply

    return call


def door_maker(fault, diary):
    """Sound doors are rigged too, so that only their behaviour tells the two kinds apart."""

    def make_door(state):
        door, works = Door("door", state, key=KEY), Door("door")
        works.latch = door.latch
        for method in ("open", "close", "lock", "unlock"):
            setattr(door, method, rigged(works, method, fault, diary))
        diary.append(f"make_door({door.state})")
        return door

    return make_door


def tests_in(test_class):
    return [name for name in dir(test_class) if name.startswith("test")]


def first_failure(test_class, fault, diaries):
    """Run each test as pytest would. Give the name, error and diary of the first that fails."""
    for name in tests_in(test_class):
        diary = []
        diaries.append(diary)
        method = getattr(test_class(), name)
        wanted = inspect.signature(method).parameters
        try:
            method(**{"make_door": door_maker(fault, diary)} if wanted else {})
        except BaseException as error:
            # What pytest.fail and pytest.raises raise is not an Exception.
            if not isinstance(error, Exception) and type(error).__name__ != "Failed":
                raise
            return name, error, diary
    return None


def must_pass_a_sound_door(test, test_class):
    test.require(
        tests_in(test_class),
        f"  {test_class.__name__} has no tests.",
        "A test is a method, indented inside the class, whose name starts with `test`.",
    )
    failure = first_failure(test_class, NO_FAULT, [])
    if failure is None:
        return
    name, error, diary = failure
    if isinstance(error, NameError | TypeError):
        parameters = inspect.signature(getattr(test_class, name))
        test.require(
            list(parameters.parameters)[1:] == ["make_door"],
            f"  def {name}{parameters}:\n  {type(error).__name__}: {error}",
            "A test gets its doors through the fixture. Give it the parameters (self, make_door).",
        )
    if isinstance(error, Exception) and not isinstance(error, AssertionError):
        raise error
    lines = [step.line for step in traceback.extract_tb(error.__traceback__) if step.name == name]
    steps = "".join(f"\n  {step}" for step in [*diary, *(f"{line}  fails" for line in lines)])
    advice = (
        "A test that fails on a sound door proves nothing about a broken one. Above is all that "
        "it did to the door. Compare that, and what it asserts, with the rules in the task."
    )
    if re.search(r"""\.state\b[^.,]*["']""", "".join(lines)):
        advice += " A state is a member such as State.OPEN, not text."
    test.require(False, f"{name} fails on a sound door:\n{steps}", advice)


def why_missed(fault, diaries):
    """Tell apart tests that never had the broken door, never tried its fault, or didn't look."""
    if not any(diaries):
        return "No test calls make_door(...). A door that you make yourself is never a broken one."
    claim = "exactly which state it is in"
    if fault.reply:
        claim = "what is in the reply"
    if fault.eats_key:
        claim = "that the key is still in the very list that you passed"
    if any(WENT_WRONG in diary for diary in diaries):
        return (
            f"The door did go wrong in a test, but nothing noticed. Straight after the call of "
            f"{fault.method}(), `assert` {claim}. A comparison without `assert` can't fail a test."
        )
    return (
        f"Make a door that is {fault.before}, call its {fault.method}()"
        f"{BACKPACK_WORDS.get(fault.backpacks, '')}, and `assert` {claim}. If you wrote that "
        "test and it isn't listed, give it a name of its own that starts with `test`."
    )


def must_catch(test, test_class, *faults):
    """Demand that the tests pass a sound door, and that some test fails on each broken one."""
    must_pass_a_sound_door(test, test_class)
    for fault in faults:
        passed = "".join(f"\n  {name}  passed" for name in tests_in(test_class))
        diaries = []
        failure = first_failure(test_class, fault, diaries)
        test.require(
            failure,
            f"A broken door got past your tests: {fault.story}.\n{passed}",
            why_missed(fault, diaries),
        )
        must_pass_a_sound_door(test, test_class)
