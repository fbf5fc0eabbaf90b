# In the manner of a course's grid world: a map in a string, tuples for cells and a dict of moves.
from neurolab import World, setting, shapes

MAP = """
###########
#.........#
#..#...~..#
#.........#
#....S..#.#
#.~.......#
#.....#...#
#.........#
###########
"""
GRID = MAP.strip().split("\n")
ROWS = len(GRID)
COLS = len(GRID[0])

MOVES = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
COST = {".": 1, "S": 1, "~": 4}  # mud is tiring


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def sign(n):
    return (n > 0) - (n < 0)


class Forager(World):
    """Eat the berries before the energy runs out."""

    sensors = ("food_south", "food_east", "wall_n", "wall_s", "wall_e", "wall_w")
    actuators = ("north", "south", "east", "west")
    steps = 80
    success = "ate_all"

    berries: int = setting(6, "How many berries grow.", 1, 20)

    def start(self):
        free = []
        for r, row in enumerate(GRID):
            for c, char in enumerate(row):
                if char == "S":
                    self.pos = (r, c)
                elif char == ".":
                    free.append((r, c))
        self.random.shuffle(free)
        self.food = free[: self.berries]
        self.energy = 25
        self.visited = {self.pos}

    def nearest(self):
        return min(self.food, key=lambda cell: manhattan(cell, self.pos))

    def sense(self):
        r, c = self.pos
        food_r, food_c = self.nearest() if self.food else self.pos
        state = [sign(food_r - r), sign(food_c - c)]
        for dr, dc in MOVES.values():
            state.append(1 if GRID[r + dr][c + dc] == "#" else 0)
        return state

    def step(self, north, south, east, west):
        wishes = [north, south, east, west]
        direction = "NSEW"[wishes.index(max(wishes))]
        dr, dc = MOVES[direction]
        r, c = self.pos[0] + dr, self.pos[1] + dc
        if GRID[r][c] != "#":
            self.pos = (r, c)
        self.energy -= COST.get(GRID[r][c], 2)
        self.visited.add(self.pos)

        if self.pos in self.food:
            self.food.remove(self.pos)
            self.energy += 10
        if not self.food or self.energy <= 0:
            self.done = True

    def score(self):
        fitness = self.berries - len(self.food) + 0.01 * len(self.visited)
        if self.food:
            fitness -= manhattan(self.nearest(), self.pos) / (ROWS + COLS)
        return {"fitness": fitness, "ate_all": len(self.food) == 0}

    def draw(self):
        picture = []
        for r in range(ROWS):
            for c in range(COLS):
                if GRID[r][c] in "#~":
                    ink = "ground" if GRID[r][c] == "#" else "faint"
                    picture.append(shapes.Polygon(shapes.box(c, -r - 1, c + 1, -r), ink))
        picture += [shapes.Disc(c + 0.5, -r - 0.5, 0.2, "good") for r, c in self.food]
        picture.append(shapes.Disc(self.pos[1] + 0.5, -self.pos[0] - 0.5, 0.4, "body"))
        return picture
