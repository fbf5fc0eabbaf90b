"""Six ants must push a crumb to their nest. It is too heavy for one ant alone."""

import math

from neurolab import World, setting, shapes

ANT, CRUMB, NEST = 0.25, 0.9, 1.3  # their radii, in centimetres; the nest is at (0, 0)
FIELD = 7.0  # its radius


class Swarm(World):
    """Six ants must push a crumb to their nest. It is too heavy for one ant alone."""

    title = "Swarm"
    agents = ("ant",) * 6  # they share one genome, but each has its own brain
    sensors = ("crumb_ahead", "crumb_left", "crumb_near", "nest_ahead", "nest_left")
    actuators = ("turn", "walk")
    time_step = 0.1
    steps = 150
    success = "delivered"

    top_speed: float = setting(2.5, "Of an ant.", 0, 5, "cm/s")
    weight: float = setting(1.2, "How many ants the crumb can hold back.", 0, 6, "ants")

    def start(self):
        bearing = self.random.uniform(-math.pi, math.pi)
        self.crumb_x, self.crumb_y = 4.5 * math.cos(bearing), 4.5 * math.sin(bearing)
        headings = [self.random.uniform(-math.pi, math.pi) for _ in self.agents]
        self.facing_x = [math.cos(heading) for heading in headings]
        self.facing_y = [math.sin(heading) for heading in headings]
        self.x = [NEST * each for each in self.facing_x]  # they set out from the nest's edge
        self.y = [NEST * each for each in self.facing_y]
        self.mean_gap = 0.0  # between the ants and the crumb
        self.seconds = 0.0

    def direction(self, ant, x, y):
        """Return the direction of a place, as (ahead, left), and then its distance."""
        dx, dy = x - self.x[ant], y - self.y[ant]
        distance = math.hypot(dx, dy) + 0.01
        ahead = (dx * self.facing_x[ant] + dy * self.facing_y[ant]) / distance
        left = (dy * self.facing_x[ant] - dx * self.facing_y[ant]) / distance
        return ahead, left, distance

    def sense(self, agent):
        crumb_ahead, crumb_left, distance = self.direction(agent, self.crumb_x, self.crumb_y)
        nest_ahead, nest_left, _ = self.direction(agent, 0.0, 0.0)
        return crumb_ahead, crumb_left, (CRUMB + ANT) / max(distance, CRUMB), nest_ahead, nest_left

    def step(self, actions):
        push_x = push_y = 0.0
        for ant, (turn, walk) in enumerate(actions):
            self.move(ant, 5 * (1 - 2 * turn), self.top_speed * walk)
            dx, dy = self.crumb_x - self.x[ant], self.crumb_y - self.y[ant]
            distance = math.hypot(dx, dy) + 1e-9
            self.mean_gap += distance / (self.steps * len(self.agents))
            if distance < CRUMB + ANT:  # it pushes as hard as it walks into the crumb
                dx, dy = dx / distance, dy / distance
                force = max(walk * (dx * self.facing_x[ant] + dy * self.facing_y[ant]), 0.0)
                push_x, push_y = push_x + force * dx, push_y + force * dy
                self.x[ant] = self.crumb_x - (CRUMB + ANT) * dx
                self.y[ant] = self.crumb_y - (CRUMB + ANT) * dy
        self.make_room()
        push = math.hypot(push_x, push_y)
        if push > self.weight:
            moved = 0.5 * (push - self.weight) * self.time_step
            self.crumb_x += moved * push_x / push
            self.crumb_y += moved * push_y / push
        self.seconds += self.time_step
        self.done = math.hypot(self.crumb_x, self.crumb_y) < NEST - CRUMB / 2

    def move(self, ant, leftwards, speed):
        swing = leftwards * self.time_step
        facing_x = self.facing_x[ant] - swing * self.facing_y[ant]
        facing_y = self.facing_y[ant] + swing * self.facing_x[ant]
        length = math.hypot(facing_x, facing_y)
        self.facing_x[ant], self.facing_y[ant] = facing_x / length, facing_y / length
        x = self.x[ant] + speed * self.facing_x[ant] * self.time_step
        y = self.y[ant] + speed * self.facing_y[ant] * self.time_step
        inside = FIELD / max(math.hypot(x, y), FIELD)  # it slides along the edge
        self.x[ant], self.y[ant] = x * inside, y * inside

    def make_room(self):
        """Move apart any two ants that overlap."""
        for one in range(len(self.agents)):
            for other in range(one):
                dx, dy = self.x[one] - self.x[other], self.y[one] - self.y[other]
                if 0 < dx * dx + dy * dy < (2 * ANT) ** 2:
                    share = ANT / math.hypot(dx, dy) - 0.5
                    self.x[one] += share * dx
                    self.y[one] += share * dy
                    self.x[other] -= share * dx
                    self.y[other] -= share * dy

    def score(self, agent):
        """Give every ant the same score, since the task is shared."""
        time_left = 1 - self.seconds / (self.steps * self.time_step)
        to_go = math.hypot(self.crumb_x, self.crumb_y)
        return {"fitness": 2 * time_left - to_go - 0.5 * self.mean_gap, "delivered": self.done}

    def draw(self):
        picture = [
            shapes.Disc(0, 0, FIELD + 0.4, shapes.mixed("sky", "good", 0.12)),
            shapes.Disc(0, 0, NEST, "ground"),
            shapes.Disc(0, 0, NEST / 2, shapes.mixed("ground", "sky", 0.6)),
            shapes.Disc(self.crumb_x, self.crumb_y, CRUMB, "good" if self.done else "flame"),
        ]
        for ant in range(len(self.agents)):
            place = self.x[ant], self.y[ant], math.atan2(self.facing_y[ant], self.facing_x[ant])
            for lean in (-0.2, 0.0, 0.2):
                legs = shapes.placed([(lean, 0.3), (0, 0), (lean, -0.3)], *place)
                picture.append(shapes.Line(legs, "body", 1.2))
            parts = shapes.placed([(0.2, 0), (0, 0), (-0.25, 0)], *place)
            for (x, y), radius in zip(parts, (0.11, 0.09, 0.16), strict=True):
                picture.append(shapes.Disc(x, y, radius, "body"))
        return picture
