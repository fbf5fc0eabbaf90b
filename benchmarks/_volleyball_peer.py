"""Slime volleyball in plain Python and float64, written from its published rules alone."""

import math
from dataclasses import dataclass, replace

STEP, GRAVITY = 1 / 30, 29.4
MARGIN = 0.1 * STEP


@dataclass
class Body:
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0


class Game:
    """One match. `serve` returns the velocity of each new serve."""

    def __init__(self, serve, wait=30):
        self.serve, self.wait = serve, wait
        self.left, self.right, self.points = Body(-12, 1.5), Body(12, 1.5), [0, 0]
        self._new_serve()
        self.look()

    def step(self, left_buttons, right_buttons):
        self._move(self.left, left_buttons, -1)
        self._move(self.right, right_buttons, 1)
        ball = self.ball
        old_x = ball.x
        if self.waiting:
            self.waiting -= 1
        else:
            ball.vy -= GRAVITY * STEP
            if (speed := math.hypot(ball.vx, ball.vy)) > 22.5:
                ball.vx, ball.vy = ball.vx / speed * 22.5, ball.vy / speed * 22.5
            ball.x, ball.y = ball.x + STEP * ball.vx, ball.y + STEP * ball.vy
        for other, reach in ((self.left, 2), (self.right, 2), (Body(0, 3.5), 1)):
            self._bounce(other, reach)
        if abs(ball.x) >= 23.5:
            ball.x, ball.vx = math.copysign(23.5 - MARGIN, ball.x), -ball.vx
        if ball.y <= 2:
            self.points[ball.x <= 0] += 1
            self._new_serve()
            return  # the readings are not refreshed
        for side in (1, -1):
            if ball.y <= 3.5 and side * old_x > 1 >= side * ball.x:
                ball.x, ball.vx = side * (1 + MARGIN), -ball.vx
        self.look()

    def _new_serve(self):
        self.ball, self.waiting = Body(0, 12, *self.serve()), self.wait

    def look(self):
        left, ball_from_left = (replace(b, x=-b.x, vx=-b.vx) for b in (self.left, self.ball))
        views = (left, ball_from_left, self.right), (self.right, self.ball, left)
        self.readings = [
            [value / 10 for each in view for value in (each.x, each.y, each.vx, each.vy)]
            for view in views
        ]

    def _move(self, player, buttons, side):
        forward, backward, jump = buttons
        player.vy -= GRAVITY * STEP
        if player.y <= 1.5 + MARGIN:
            player.vy = 13.5 if jump else 0.0
        player.vx = side * 17.5 * (bool(backward) - bool(forward))
        player.x, player.y = player.x + STEP * player.vx, player.y + STEP * player.vy
        if player.y <= 1.5:
            player.y, player.vy = 1.5, 0.0
        if not 2 < side * player.x < 22.5:
            player.x, player.vx = side * min(max(side * player.x, 2), 22.5), 0.0

    def _bounce(self, other, reach):
        ball = self.ball
        distance = math.hypot(ball.x - other.x, ball.y - other.y)
        if distance >= reach:
            return
        nx, ny = (ball.x - other.x) / distance, (ball.y - other.y) / distance
        while math.hypot(ball.x - other.x, ball.y - other.y) < reach:
            ball.x, ball.y = ball.x + 0.1 * nx, ball.y + 0.1 * ny
        along = (ball.vx - other.vx) * nx + (ball.vy - other.vy) * ny
        ball.vx, ball.vy = ball.vx - 2 * along * nx, ball.vy - 2 * along * ny
