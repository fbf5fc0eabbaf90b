import pytest


def earlier_path(lab):
    earlier = lab.saver.earlier_save(lab.saver.draft())
    return earlier and earlier[0]


def save(lab, path):
    lab.saver.save(lab.saver.draft(), path)
    return path.resolve()


@pytest.mark.parametrize(
    ("change", "replaces"),
    [
        ({}, True),
        ({"optimizer.mutation_size": 0.3}, True),
        ({"world.gravity": 3}, False),
        ({"fitness.fuel": 7}, False),
        ({"run.validation_episodes": 9}, False),
    ],
)
def test_save_offers_to_replace_a_champion_only_with_one_that_beat_it(
    lab, driver, tmp_path, change, replaces
):
    driver.evolve(3)
    path = save(lab, tmp_path / "champion.toml")
    lab.change(change)
    driver.evolve(6)
    assert earlier_path(lab) == (path if replaces else None)


def test_the_settings_of_another_world_do_not_replace_a_file(lab, driver, tmp_path):
    path = save(lab, tmp_path / "settings.toml")
    lab.change({"world.gravity": 3})
    assert earlier_path(lab) == path
    lab.change({"world.kind": "seeker"})
    assert earlier_path(lab) is None
