# In the manner of a data structures exercise: a dict of deques, words for lights, and prints.
from collections import deque

from neurolab import World

VERBOSE = False
MAX_QUEUE = 15
YELLOW_TIME = 2


class Car:
    def __init__(self, number, arrived):
        self.number = number
        self.arrived = arrived

    def __str__(self):
        return f"Car {self.number}"


class TrafficLight(World):
    """Give the green light to the road that needs it."""

    sensors = ("north_south_queue", "east_west_queue", "green_road", "green_for")
    actuators = ("north_south",)
    time_step = 1
    steps = 150

    def start(self):
        self.lanes = {"north": deque(), "south": deque(), "east": deque(), "west": deque()}
        self.rates = {}
        for name in self.lanes:
            self.rates[name] = self.random.uniform(0.05, 0.4)
        self.green = ["north", "south"]
        self.red = ["east", "west"]
        self.light = "green"
        self.timer = 0
        self.clock = 0
        self.total_cars = 0
        self.turned_away = 0
        self.waits = []

    def log(self, message):
        if VERBOSE:
            print(f"[{self.clock:3d}] {message}")

    def count(self, *names):
        return sum(len(self.lanes[name]) for name in names)

    def sense(self):
        return (
            self.count("north", "south") / MAX_QUEUE,
            self.count("east", "west") / MAX_QUEUE,
            1 if "north" in self.green else -1,
            min(self.timer, 10) / 10,
        )

    def step(self, north_south):
        self.clock += 1
        self.timer += 1

        # Step 1: enqueue the cars that arrive
        for name, lane in self.lanes.items():
            if self.random.random() < self.rates[name]:
                if len(lane) >= MAX_QUEUE:
                    self.turned_away += 1
                    continue
                self.total_cars += 1
                lane.append(Car(self.total_cars, self.clock))

        # Step 2: change the lights
        wanted = "north" if north_south > 0.5 else "east"
        if self.light == "green" and wanted not in self.green:
            self.light = "yellow"
            self.timer = 0
        elif self.light == "yellow" and self.timer >= YELLOW_TIME:
            self.green, self.red = self.red, self.green
            self.light = "green"
            self.timer = 0
            self.log("Green for " + " and ".join(self.green))

        # Step 3: dequeue one car from each green lane
        if self.light == "green":
            for name in self.green:
                if self.lanes[name]:
                    car = self.lanes[name].popleft()
                    self.waits.append(self.clock - car.arrived)
                    self.log(f"{car} left from the {name}")

    def score(self):
        still_waiting = [self.clock - car.arrived for lane in self.lanes.values() for car in lane]
        everyone = self.waits + still_waiting
        try:
            average = sum(everyone) / len(everyone)
        except ZeroDivisionError:
            average = 0
        if average < 2.5:
            print(f"Wow! The average wait was only {average:.1f} s")
        return {
            "fitness": -average - 0.5 * self.turned_away,
            "average_wait": round(average, 2),
            "longest_wait": max(everyone, default=0),
        }
