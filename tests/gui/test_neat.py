"""NEAT in the window: species, a network that grows, and every panel on a brain that grew."""


def test_scrubbing_the_species_chart_shows_the_network_growing(user):
    user.open_bundled("xor")
    panel = user.panel("Species")
    assert user.is_showing("Species")
    assert "Press Evolve" in panel.notice.text()
    user.evolve()
    last = user.generations_done
    user.until(lambda: f"Generation {last} has" in panel.caption.text())
    grown = tuple(user.traces("neurons"))
    assert f"has {len(grown) - 1} hidden" in panel.caption.text()
    user.select_part(grown[-1])
    assert user.selected_part == grown[-1]

    user.click_at(user.find("Species plot", "Species"), (1.2, 50))
    user.settle()
    assert "Generation 1 has" in panel.caption.text()
    assert list(user.traces("neurons")) == ["answer"]
    assert user.selected_part is None

    user.press("Play Best")
    user.settle()
    user.select_part(grown[1])
    user.push("Silence", "Weights")
    saved = user.saved_preset()
    assert (saved.experiment.network.wiring.neurons, saved.held) == (grown, {1: 0.0})


def test_neat_is_chosen_in_the_form_and_every_panel_follows_its_networks(user):
    user.set("optimizer.kind", "neat")
    user.set("optimizer.neuron_rate", 0.5)
    user.set("optimizer.population_size", 20)
    user.set("brain.max_new_neurons", 2)
    user.evolve(12)
    panel = user.panel("Species")
    user.until(lambda: "size limit" in panel.limit.text())
    for title in user.panel_titles:
        user.panel(title)
        for generation in (12, 1):
            user.show_generation(generation)
            neurons = list(user.traces("neurons"))
            assert len(neurons) == 3 if generation == 1 else len(neurons) > 3
            user.select_part(neurons[-1])
            user.panel(title)
        assert not user.window.messages.error_box.isVisible(), title
