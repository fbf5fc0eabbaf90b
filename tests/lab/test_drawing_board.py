from neurolab.worlds.creature import Bone, Joint, Muscle


def test_a_body_with_more_muscles_than_neurons_gets_more_neurons(lab, driver):
    driver.open("creature")
    lab.drawing.edit(
        "Replace Body",
        {
            "joints": tuple(Joint(at / 5, at % 2 / 5) for at in range(12)),
            "bones": tuple(Bone(at, at + 1) for at in range(11)),
            "muscles": tuple(Muscle(at, at + 1) for at in range(10)),
        },
    )
    driver.until(lambda: len(lab.document.experiment.world.muscles) == 10)
    driver.evolve(1)
    assert len(lab.playback.replay.trajectory.actions[0]) == 10
