"""A fast hunter chases two nimble prey, and each side evolves against the other."""

import math

from neurolab import World, setting, shapes

HUNTER = 0  # the agents are numbered in the order of `agents`
RADIUS = 5.0  # of the pond, in metres
REACH = 0.6  # a prey that is nearer than this to the hunter is caught
CATCHES_TO_WIN = 3
FISH = [(1, 0), (0.5, 0.38), (-0.1, 0.42), (-0.8, 0.1), (-1.3, 0.45), (-1.15, 0)]  # its left half


class HunterAndPrey(World):
    """A fast hunter chases two nimble prey, and each side evolves against the other."""

    title = "Hunter and prey"
    agents = ("hunter", "prey", "prey")  # the prey share a genome, but each has its own brain
    sensors = (
        "other_ahead",
        "other_left",
        "other_near",
        "other_crossing",
        "wall_ahead",
        "wall_left",
    )
    actuators = ("turn", "swim")
    time_step = 0.1
    steps = 150
    success = "won"

    hunter_speed: float = setting(3.0, "Its top speed.", 0, 5, "m/s")
    hunter_turning: float = setting(2.0, "Its quickest turn.", 0, 10, "rad/s")
    prey_speed: float = setting(2.2, "Their top speed.", 0, 5, "m/s")
    prey_turning: float = setting(5.0, "Their quickest turn.", 0, 10, "rad/s")

    def start(self):
        self.x = [self.random.uniform(-3, 3) for _ in self.agents]
        self.y = [self.random.uniform(-3, 3) for _ in self.agents]
        headings = [self.random.uniform(-math.pi, math.pi) for _ in self.agents]
        self.facing_x = [math.cos(heading) for heading in headings]
        self.facing_y = [math.sin(heading) for heading in headings]
        self.catches = 0
        self.mean_gap = 0.0  # between the hunter and the nearest prey
        self.splash_x = self.splash_y = self.splash = 0.0  # the last catch, for the picture

    def gap(self, prey):
        return math.hypot(self.x[prey] - self.x[HUNTER], self.y[prey] - self.y[HUNTER])

    def nearest_prey(self):
        return min(range(1, len(self.agents)), key=self.gap)

    def as_seen_by(self, agent, x, y):
        """Return how far the vector (x, y) points ahead of an agent, and how far to its left."""
        facing_x, facing_y = self.facing_x[agent], self.facing_y[agent]
        return x * facing_x + y * facing_y, y * facing_x - x * facing_y

    def sense(self, agent):
        other = self.nearest_prey() if agent == HUNTER else HUNTER
        x, y = self.x[agent], self.y[agent]
        ahead, left = self.as_seen_by(agent, self.x[other] - x, self.y[other] - y)
        gap = math.hypot(ahead, left) + 0.01
        _, crossing = self.as_seen_by(agent, self.facing_x[other], self.facing_y[other])
        wall_ahead, wall_left = self.as_seen_by(agent, x / RADIUS, y / RADIUS)
        return ahead / gap, left / gap, 2 / (1 + gap), crossing, wall_ahead, wall_left

    def step(self, actions):
        for agent, (turn, swim) in enumerate(actions):
            speed = self.hunter_speed if agent == HUNTER else self.prey_speed
            turning = self.hunter_turning if agent == HUNTER else self.prey_turning
            self.move(agent, (1 - 2 * turn) * turning, swim * speed)
        prey = self.nearest_prey()
        self.mean_gap += self.gap(prey) / self.steps
        self.splash = max(self.splash - self.time_step, 0.0)
        if self.gap(prey) < REACH:
            self.catches += 1
            self.splash_x, self.splash_y, self.splash = self.x[prey], self.y[prey], 1.0
            while self.gap(prey) < 4:  # a new prey takes its place, away from the hunter
                self.x[prey], self.y[prey] = (
                    self.random.uniform(-3.5, 3.5),
                    self.random.uniform(-3.5, 3.5),
                )

    def move(self, agent, leftwards, speed):
        swing = leftwards * self.time_step
        facing_x = self.facing_x[agent] - swing * self.facing_y[agent]
        facing_y = self.facing_y[agent] + swing * self.facing_x[agent]
        length = math.hypot(facing_x, facing_y)
        self.facing_x[agent], self.facing_y[agent] = facing_x / length, facing_y / length
        x = self.x[agent] + speed * self.facing_x[agent] * self.time_step
        y = self.y[agent] + speed * self.facing_y[agent] * self.time_step
        inside = RADIUS / max(math.hypot(x, y), RADIUS)  # it slides along the wall
        self.x[agent], self.y[agent] = x * inside, y * inside

    def score(self, agent):
        hunted = self.catches - self.mean_gap  # coming close counts, so there is a way to begin
        return {
            "fitness": hunted if agent == HUNTER else -hunted,
            "won": (self.catches >= CATCHES_TO_WIN) == (agent == HUNTER),
            "catches": self.catches,
        }

    def scripted(self, agent):
        """Chase or flee by a simple rule. Progress is measured against this fixed opponent."""
        _, left, _, _, _, wall_left = self.sense(agent)
        if agent == HUNTER:
            return 0.5 - 2 * left, 1.0
        return 0.5 + left + wall_left, 1.0

    def draw(self):
        picture = [
            shapes.Disc(0, 0, RADIUS + 0.55, "ground"),
            shapes.Disc(0, 0, RADIUS + 0.4, shapes.mixed("sky", "accent", 0.15)),
            shapes.Disc(
                self.splash_x, self.splash_y, 1.2 - 0.8 * self.splash, "flame", self.splash
            ),
            shapes.Gauge("Catches", f"{self.catches}", self.catches / CATCHES_TO_WIN, "bad"),
        ]
        outline = FISH + [(along, -across) for along, across in reversed(FISH)]
        for agent, name in enumerate(self.agents):
            size, ink = (0.6, "bad") if name == "hunter" else (0.33, "accent")
            heading = math.atan2(self.facing_y[agent], self.facing_x[agent])
            body = [(size * along, size * across) for along, across in outline]
            eyes = [(0.5 * size, 0.17 * size), (0.5 * size, -0.17 * size)]
            place = self.x[agent], self.y[agent], heading
            picture.append(shapes.Polygon(shapes.placed(body, *place), ink))
            picture += [
                shapes.Disc(x, y, 0.08 * size, "sky") for x, y in shapes.placed(eyes, *place)
            ]
        return picture
