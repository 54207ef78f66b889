from adventure import WorldBuilder, check_world, lab


def hall():
    builder = WorldBuilder("hall", goal="garden")
    builder.room("hall", "", exits={"north": "study", "south": "garden"})
    builder.room("study", "", exits={"south": "hall"})
    builder.room("garden", "")
    return builder


def test_a_sound_world_has_no_problems():
    assert str(check_world(lab)).startswith("No problems found.\nSolved in 10 moves")


def test_a_room_with_no_way_in_is_reported():
    builder = hall()
    builder.room("attic", "", exits={"down": "hall"})
    assert check_world(builder.build).problems == [
        "The room 'attic' can't be reached: no exit leads to it from the start."
    ]


def test_a_key_behind_its_own_lock_and_the_unwinnable_goal_are_reported():
    builder = hall()
    builder.item("key", "", at="study")
    builder.lock("study", key="key")
    builder.lock("garden", key="key")
    assert check_world(builder.build).problems == [
        "The game can't be won: the goal, 'garden', is never reached.",
        "The room 'study' can't be reached: something always bars the way.",
        "The room 'garden' can't be reached: something always bars the way.",
        "The key 'key' is in 'study', behind its own lock. Move it in front.",
    ]


def test_a_key_in_its_own_chest_is_reported():
    builder = hall()
    builder.container("chest", at="hall", state="locked", key="key")
    builder.item("key", "", at="chest")
    assert "in the chest, behind its own lock" in str(check_world(builder.build))


def test_a_one_way_trap_is_a_dead_end():
    def world():
        world = hall().build()
        world.rooms["study"].exits.clear()
        return world

    assert check_world(world).problems == [
        "There is a dead end: after go north the game can no longer be won."
    ]


def test_a_check_that_hits_its_limit_does_not_pass_the_world():
    assert "unfinished" in check_world(lab, limit=10).problems[0]
