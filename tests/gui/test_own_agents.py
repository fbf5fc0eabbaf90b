"""A user's world with several agents, edited while the window has a run of it."""

from tests.worlds.own.test_agents import TAG


def test_a_run_goes_on_through_an_edit_unless_the_populations_change(user, tmp_path):
    (path := tmp_path / "tag.py").write_text(TAG)
    user.open(path)
    user.evolve(2)
    path.write_text(more_prey := TAG.replace('"prey", "prey"', '"prey", "prey", "prey"'))
    user.until_code_runs(more_prey)
    assert user.generations_done == 2
    user.evolve(3)
    path.write_text(one_population := more_prey.replace("# more", "self_play = True"))
    user.until(lambda: "agents have changed" in user.text("Code"))
    assert user.generations_done == 3
    user.push("Start Afresh", "Code")
    user.until_code_runs(one_population)
    assert user.progress == "Ready"
