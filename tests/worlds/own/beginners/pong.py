# In the manner of a first pygame Pong: pixel constants, a Paddle class and a Ball class.
import random

import neurolab
from neurolab import shapes

WIDTH, HEIGHT = 700, 500
PADDLE_WIDTH, PADDLE_HEIGHT = 15, 90


class Paddle:
    VEL = 12

    def __init__(self, x):
        self.x = x
        self.y = HEIGHT // 2 - PADDLE_HEIGHT // 2
        self.points = 0

    def move(self, up=True):
        if up:
            self.y += self.VEL
        else:
            self.y -= self.VEL
        self.y = max(0, min(HEIGHT - PADDLE_HEIGHT, self.y))

    def get_middle(self):
        return self.y + PADDLE_HEIGHT / 2


class Ball:
    RADIUS = 8

    def __init__(self):
        self.reset()

    def reset(self):
        self.x = WIDTH // 2
        self.y = random.randint(100, HEIGHT - 100)
        self.x_vel = -16
        self.y_vel = random.choice([-7, -5, -3, 3, 5, 7])

    def move(self):
        self.x += self.x_vel
        self.y += self.y_vel
        if self.y - self.RADIUS <= 0:
            self.y_vel = abs(self.y_vel)
        elif self.y + self.RADIUS >= HEIGHT:
            self.y_vel = -abs(self.y_vel)


def bounce(ball, paddle):
    # the further from the middle, the steeper it goes
    difference = ball.y - paddle.get_middle()
    if abs(difference) > PADDLE_HEIGHT / 2 + ball.RADIUS:
        return False
    ball.x_vel *= -1
    ball.y_vel = difference / 7 + random.uniform(-2, 2)
    return True


class Pong(neurolab.World):
    """Keep the ball in play against the computer."""

    sensors = ("ball_x", "ball_above", "ball_x_vel", "ball_y_vel")
    actuators = ("up", "down")
    steps = 300

    def start(self):
        self.player = Paddle(20)
        self.computer = Paddle(WIDTH - 20 - PADDLE_WIDTH)
        self.ball = Ball()
        self.hits = 0
        self.missed_by = 0

    def sense(self):
        ball = self.ball
        above = ball.y - self.player.get_middle()
        return [ball.x / WIDTH, above / 200, ball.x_vel / 16, ball.y_vel / 10]

    def step(self, up, down):
        if up > down + 0.05:
            self.player.move(up=True)
        elif down > up + 0.05:
            self.player.move(up=False)
        if abs(self.ball.y - self.computer.get_middle()) > 20:
            self.computer.move(self.ball.y > self.computer.get_middle())

        self.ball.move()
        if self.ball.x_vel < 0 and self.ball.x <= self.player.x + PADDLE_WIDTH:
            if bounce(self.ball, self.player):
                self.hits += 1
            else:
                self.missed_by += abs(self.ball.y - self.player.get_middle())
                self.computer.points += 1
                self.ball.reset()
        elif self.ball.x_vel > 0 and self.ball.x >= self.computer.x:
            if not bounce(self.ball, self.computer):
                self.player.points += 1
                self.ball.reset()

        if self.computer.points == 3:
            self.done = True

    def score(self):
        return {"fitness": self.hits - self.missed_by / HEIGHT, "hits": self.hits}

    def draw(self):
        things = [shapes.Line([(WIDTH / 2, 0), (WIDTH / 2, HEIGHT)], "faint")]
        for p in (self.player, self.computer):
            corners = shapes.box(p.x, p.y, p.x + PADDLE_WIDTH, p.y + PADDLE_HEIGHT)
            things.append(shapes.Polygon(corners, "body"))
        things.append(shapes.Disc(self.ball.x, self.ball.y, Ball.RADIUS, "accent"))
        text = f"{self.player.points} : {self.computer.points}"
        things.append(shapes.Label(WIDTH / 2, HEIGHT - 30, text, "text"))
        return things
