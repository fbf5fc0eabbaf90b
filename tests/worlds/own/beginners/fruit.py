# In the manner of a school club's fruit catcher: one long step, and a list of dicts.
from random import choice, randint, random

from neurolab import World

width = 600
height = 400
basket_width = 90
kinds = ["apple", "apple", "banana", "cherry", "bomb"]
points = {"apple": 1, "banana": 2, "cherry": 3, "bomb": -2}


def make_fruit():
    fruit = {"kind": choice(kinds), "x": randint(20, width - 20), "y": 0, "speed": randint(7, 10)}
    if random() < 0.1:
        fruit["speed"] = fruit["speed"] * 1.5  # a fast one!!
    return fruit


class FruitCatcher(World):
    """Catch the fruit but NOT the bombs."""

    sensors = ("fruit_side", "fruit_height", "bomb_side")
    actuators = ("left", "right")
    steps = 250

    def start(self):
        self.basket_x = width / 2
        self.fruits = []
        self.my_score = 0
        self.lives = 3
        self.timer = 0
        self.almost = 0
        self.caught = {}
        self.message = ""

    def sense(self):
        fruit_side = 0
        bomb_side = 0
        lowest = None
        for f in self.fruits:
            if f["kind"] == "bomb":
                if f["y"] > 280 and abs(f["x"] - self.basket_x) < 80:
                    bomb_side = 1 if f["x"] > self.basket_x else -1
            elif lowest == None or f["y"] > lowest["y"]:
                lowest = f
        fruit_height = 0
        if lowest != None:
            fruit_side = (lowest["x"] - self.basket_x) / 250
            fruit_height = lowest["y"] / height
        return [fruit_side, fruit_height, bomb_side]

    def step(self, left, right):
        # move the basket
        self.basket_x = self.basket_x + int((right - left) * 30)
        if self.basket_x < 0:
            self.basket_x = 0
        if self.basket_x > width:
            self.basket_x = width

        # new fruit
        if self.timer % 18 == 0:
            self.fruits.append(make_fruit())
        self.timer = self.timer + 1

        # move the fruit
        for f in self.fruits[:]:
            f["y"] += f["speed"]
            if f["y"] >= height:
                kind = f["kind"]
                gap = abs(f["x"] - self.basket_x)
                if gap < basket_width / 2:
                    self.my_score += points[kind]
                    self.caught[kind] = self.caught.get(kind, 0) + 1
                    self.message = "Score: " + str(self.my_score)
                    if kind == "bomb":
                        self.lives -= 1
                elif kind != "bomb":
                    self.almost += 1 - gap / width
                self.fruits.remove(f)

        if self.lives == 0:
            print("GAME OVER", self.message)
            self.done = True

    def score(self):
        return {
            "fitness": self.my_score + self.almost * 0.5,
            "things_caught": sum(self.caught.values()),
            "bombs": 3 - self.lives,
        }
