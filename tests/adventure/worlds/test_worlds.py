import pytest

from adventure import Game, check_world, grate, lab, lighthouse, mansion
from tests.adventure.plays import play, played


@pytest.mark.parametrize("world", [lab, grate, mansion])
def test_a_shipped_world_passes_the_authors_check(world):
    assert check_world(world).problems == []


def test_the_grate_bars_the_way_west_until_it_is_opened():
    refusal, before, _, after, tunnel = play(Game(grate), "w, look, open grate, look, w")
    assert refusal.startswith("The grate is shut.")
    assert "bars a tunnel" in before and "stands open" in after
    assert tunnel.startswith("[tunnel]")


def test_the_lighthouse_hatch_is_out_of_reach_while_the_oak_door_is_open():
    lines = "w, kick crate, take iron key, e, n, enter 1887, open chest, take brass key"
    game = played(Game(lighthouse), lines)
    assert game.handle("up").startswith("The gale")
    assert played(game, "chute, e, n, shut oak door, up").is_won()


def test_the_lighthouse_chute_cannot_lock_the_player_out():
    lines = "w, kick crate, take iron key, e, n, enter 1887, open chest, lock oak door"
    game = played(Game(lighthouse), f"{lines}, put iron key in chest")
    assert game.handle("chute").startswith("Not without the iron key")


def test_the_mansion_has_12_to_16_rooms():
    assert 12 <= len(mansion().rooms) <= 16
