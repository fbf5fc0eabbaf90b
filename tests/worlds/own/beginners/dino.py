# In the manner of a video tutorial's dinosaur runner: a family of obstacles, popped in the loop.
import random

from neurolab import World

DINO_X = 80
SCREEN_WIDTH = 600


class Dinosaur:
    JUMP_VEL = 17

    def __init__(self):
        self.y = 0
        self.vel = 0
        self.state = "running"

    def update(self, jump, duck):
        if self.state == "jumping":
            self.y += self.vel
            self.vel -= 1.8
            if self.y <= 0:
                self.y = 0
                self.state = "running"
        elif jump:
            self.state = "jumping"
            self.vel = self.JUMP_VEL
        elif duck:
            self.state = "ducking"
        else:
            self.state = "running"

    def hitbox(self):
        height = 20 if self.state == "ducking" else 45
        return (DINO_X, self.y, 30, height)


class Obstacle:
    def __init__(self, y, width, height):
        self.x = SCREEN_WIDTH
        self.y = y
        self.width = width
        self.height = height

    def update(self, game_speed):
        self.x -= game_speed

    def collide(self, box):
        x, y, w, h = box
        if x + w < self.x or x > self.x + self.width:
            return False
        return y < self.y + self.height and y + h > self.y


class Cactus(Obstacle):
    def __init__(self, how_many):
        super().__init__(0, 15 * how_many, random.choice((25, 35)))


class Bird(Obstacle):
    def __init__(self):
        super().__init__(32, 35, 25)
        self.flap = 0

    def update(self, game_speed):
        super().update(game_speed + 1)
        self.flap = (self.flap + 1) % 10


class DinoRun(World):
    """Jump the cactuses and duck under the birds."""

    sensors = ["distance", "is_bird", "height", "speed"]
    actuators = ["jump", "duck"]
    steps = 400

    def start(self):
        self.dino = Dinosaur()
        self.obstacles = [Cactus(1)]
        self.game_speed = 12
        self.points = 0
        self.passed = 0

    def next_obstacle(self):
        for obstacle in self.obstacles:
            if obstacle.x + obstacle.width > DINO_X:
                return obstacle
        return None

    def sense(self):
        obstacle = self.next_obstacle()
        if obstacle is None:
            return 1, 0, self.dino.y / 100, self.game_speed / 20
        distance = (obstacle.x - DINO_X) / 200 - 0.6
        return min(distance, 1), isinstance(obstacle, Bird), self.dino.y / 100, self.game_speed / 20

    def step(self, jump, duck):
        self.dino.update(jump > 0.5, duck > 0.5)

        if len(self.obstacles) == 0 or self.obstacles[-1].x < random.randint(100, 220):
            if random.randint(0, 3) == 0:
                self.obstacles.append(Bird())
            else:
                self.obstacles.append(Cactus(random.randint(1, 3)))

        for i, obstacle in enumerate(self.obstacles):
            obstacle.update(self.game_speed)
            if obstacle.collide(self.dino.hitbox()):
                self.done = True
            if obstacle.x < -obstacle.width:
                self.obstacles.pop(i)
                self.passed += 1

        self.points += 1
        if self.points % 100 == 0:
            self.game_speed += 1

    def score(self):
        return self.points / 10 + self.passed
