import itertools

import pytest

from adventure import (
    Command,
    ComponentGame,
    Game,
    Item,
    WorldError,
    lab,
    mansion,
    search_layers,
    solve,
)
from tests.adventure.mods import FuseGame, Knock, OwnCounter, Timed, Toss, with_command
from tests.adventure.plays import WIN, played


def lab_with(change):
    def world():
        world = lab()
        change(world)
        return world

    return world


def test_the_lab_takes_10_moves_by_way_of_the_note_and_the_verdict_says_so():
    verdict = solve(Game())
    assert (verdict.outcome, len(verdict.route), verdict.is_shortest) == ("solved", 10, True)
    assert "only after learning it" in str(verdict)
    assert played(Game(), ", ".join(verdict.route)).is_won()


def test_someone_who_knows_the_code_takes_3_moves():
    game = Game()
    assert solve(game, knows_codes=True).route == ["go north", "enter 4719", "go north"]
    assert len(solve(game).route) == 10


def test_the_solver_starts_where_the_game_stands_and_leaves_it_there():
    game = played(Game(), "n, e, take key")
    assert len(solve(game).route) == 7
    assert game.save_code() == "storeroom;key;-;3" and type(game.moves) is int
    assert solve(played(Game(), WIN)).route == []


def test_the_solver_wins_a_lab_with_a_dark_cellar_and_a_fuse():
    route = solve(FuseGame()).route
    assert route[:4] == ["take flashlight", "go south", "take fuse", "go north"]
    assert len(route) == 15 and played(FuseGame(), ", ".join(route)).is_won()


@pytest.mark.parametrize("timer", [Timed, OwnCounter])
def test_a_9_move_timer_cannot_be_beaten_without_knowing_the_code(timer):
    verdict = solve(timer(limit=9))
    assert (verdict.outcome, verdict.rooms_out_of_reach) == ("impossible", ["lobby"])
    assert solve(timer(limit=9), knows_codes=True).solved
    assert len(solve(timer(limit=10)).route) == 10


def test_the_solver_notices_a_guard_that_makes_it_wait():
    def wait(world):
        world.rooms["lab"].guards["north"] = lambda game: game.moves > 4

    assert len(solve(lab_with(wait)).route) == 14


def test_showing_the_move_count_does_not_make_a_game_endless():
    class Status(Game):
        def handle(self, line):
            return f"{super().handle(line)} (move {self.moves})"

    assert (
        solve(Status(lab_with(lambda w: w.rooms["storeroom"].items.clear()))).outcome
        == "impossible"
    )


def test_an_impossible_game_lists_the_rooms_and_keys_out_of_reach():
    verdict = solve(lab_with(lambda world: world.rooms["storeroom"].items.clear()))
    assert not verdict
    assert (verdict.rooms_out_of_reach, verdict.keys_out_of_reach) == (["office", "lobby"], ["key"])


def test_an_endless_game_gives_up_at_a_stated_limit():
    endless = with_command(
        "knock", Knock(), Game(lab_with(lambda w: w.rooms["office"].items.clear()))
    )
    verdict = solve(endless, limit=200)
    assert verdict.outcome == "gave up" and "limit of 200 states" in str(verdict)
    with pytest.raises(ValueError, match="1 or more"):
        solve(endless, limit=0)


def test_a_game_with_endless_lines_to_try_gives_up_too():
    class Dial(Pull):
        def arguments(self, game):
            return [str(number) for number in range(5000)]

    verdict = solve(with_command("dial", Dial()), limit=50)
    assert verdict.outcome == "gave up" and "limit of 1,000 moves tried" in str(verdict)


@pytest.mark.parametrize("vases", [0, 14])
def test_a_game_with_too_many_states_can_still_get_a_route_that_is_not_called_shortest(vases):
    def cluttered():
        world = mansion()
        for number, room in enumerate(list(world.rooms.values())[:vases]):
            room.add_item(Item(f"vase {number}", ""))
        return world

    game = with_command("toss", Toss(), Game(cluttered))
    verdict = solve(game, limit=2000, shortest=False)
    assert verdict.solved and "may be a shorter way" in str(verdict)
    assert played(game, ", ".join(verdict.route)).is_won()


def test_at_its_limit_the_solver_settles_for_any_route():
    verdict = solve(with_command("toss", Toss()), limit=280)
    assert verdict.solved and not verdict.is_shortest


class Pull(Command):
    def execute(self, game, argument):
        if argument == "big lever" and game.current.name == "corridor":
            game.unlock(game.rooms["lobby"])
        return "Clunk."


def test_a_command_without_arguments_is_tried_with_the_words_that_it_looks_for():
    assert solve(with_command("pull", Pull())).route == ["go north", "pull big lever", "go north"]


def test_a_command_can_offer_its_own_arguments():
    class Secret(Pull):
        def arguments(self, game):
            return ["big lever"] if game.has("flashlight") else []

    assert solve(with_command("pull", Secret())).route[0] == "take flashlight"


def test_state_in_a_closure_is_searched_too():
    def three_knocks(world):
        knocks = 0

        def knock(game):
            nonlocal knocks
            knocks = min(knocks + 1, 3)
            return "Knock."

        world.actions["knock"] = knock
        world.rooms["lab"].guards["north"] = lambda game: knocks == 3

    assert solve(lab_with(three_knocks)).route[:4] == ["knock", "knock", "knock", "go north"]


def test_a_world_that_cannot_be_rewound_is_replayed_and_never_called_impossible():
    def chatty(world):
        lines = itertools.cycle(["Hum.", "Whirr."])
        world.actions["hum"] = lambda game: next(lines)

    assert len(solve(lab_with(chatty)).route) == 10
    hopeless = lab_with(lambda world: chatty(world) or world.rooms["office"].items.clear())
    assert solve(hopeless).outcome == "gave up"
    with pytest.raises(WorldError, match="Restart it first"):
        solve(played(Game(lab_with(chatty)), "n"))


def test_a_code_without_a_named_clue_is_learnt_where_it_is_spelt_out():
    def recode(world):
        world.rooms["lobby"].lock_with_code("55")

    assert "Nothing gives away the code of the lobby" in str(solve(lab_with(recode)))
    card = lab_with(lambda world: recode(world) or world.rooms["lab"].add_item(Item("card", "55")))
    assert solve(card).route == ["take card", "go north", "enter 55", "go north"]


def test_a_spent_key_is_a_dead_end():
    (dead_end,) = solve(ComponentGame(), dead_ends=True).dead_ends
    assert (dead_end.route, dead_end.room) == (["n", "w", "get", "use"], "galley")
    assert solve(lab, dead_ends=True).dead_ends == []
    assert solve(lab, limit=5, dead_ends=True).dead_ends is None


def test_the_search_spreads_a_layer_a_move_until_it_wins():
    layers = list(search_layers(Game()))
    assert [layer.depth for layer in layers] == list(range(11))
    assert (layers[0].states, layers[1].states) == (1, 2)
    assert layers[2].reached == ("lab", "corridor", "storeroom")
    assert [layer.won for layer in layers] == [False] * 10 + [True]
