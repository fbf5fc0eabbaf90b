"""Rock, paper, scissors, in which evolution can go round in circles for ever.

To see it do so, set `opponents` to 16 and `hall_share` to 0. Then put `hall_share` back to 0.5.
"""

from neurolab import World, setting, shapes

THROWS = ("rock", "paper", "scissors")  # each beats the one before it
CORNERS = ((-0.87, -0.5), (0.87, -0.5), (0.0, 1.0))


class RockPaperScissors(World):
    """Rock, paper, scissors, in which evolution can go round in circles for ever."""

    title = "Rock, paper, scissors"
    agents = ("left", "right")
    self_play = True  # one population plays both sides
    sensors = ("ready",)
    actuators = THROWS  # how much it likes each
    time_step = 1.0
    steps = 1

    tell: float = setting(0.3, "What a player loses by being easy to predict.", 0, 2)

    def start(self):
        self.chances = [[1 / 3, 1 / 3, 1 / 3] for _ in self.agents]

    def sense(self, agent):
        return 1.0

    def step(self, actions):
        for agent, likes in enumerate(actions):
            self.chances[agent] = [(like + 0.001) / (sum(likes) + 0.003) for like in likes]

    def repeats(self, agent):
        """Return the chance that two of a player's throws are the same."""
        return sum(chance * chance for chance in self.chances[agent])

    def score(self, agent):
        """Give the wins less the losses, as a share of very many throws."""
        own, other = self.chances[agent], self.chances[1 - agent]
        lead = sum(own[at] * other[at - 1] - own[at - 1] * other[at] for at in range(3))
        lead += self.tell * (self.repeats(1 - agent) - self.repeats(agent))
        return {"fitness": lead, "rock": own[0], "paper": own[1], "scissors": own[2]}

    def scripted(self, agent):
        """Throw each equally often, which nothing can beat."""
        return 1.0, 1.0, 1.0

    def draw(self):
        """Draw each player in a triangle, nearest to the throw that it likes best."""
        picture = [shapes.Polygon(CORNERS, shapes.mixed("sky", "ground", 0.6))]
        for (x, y), throw in zip(CORNERS, THROWS, strict=True):
            picture.append(shapes.Label(1.1 * x, 1.2 * y, throw, "text"))
        for chances, ink in zip(self.chances, ("accent", "flame"), strict=True):
            x = sum(chance * corner[0] for chance, corner in zip(chances, CORNERS, strict=True))
            y = sum(chance * corner[1] for chance, corner in zip(chances, CORNERS, strict=True))
            picture.append(shapes.Disc(x, y, 0.06, ink, 0.9))
        return picture
