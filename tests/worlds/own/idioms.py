"""Everyday Python. Each function takes a number from 0 to 1, and returns up to eight numbers.

`test_idioms.py` compiles each function, and compares it with what Python itself returns. The
number is not known while compiling, so an answer cannot be worked out in advance.
"""

import math
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import total_ordering

import numpy as np

Point = namedtuple("Point", "x y")
SIZES = {"small": 1, "large": 3}


class Mood(Enum):
    CALM, ANGRY, TIRED = range(3)


class Heading(IntEnum):
    NORTH, EAST, SOUTH, WEST = range(4)


@total_ordering
class Card:
    def __init__(self, rank, worth):
        self.rank, self.worth = rank, worth

    def __lt__(self, other):
        return self.rank < other.rank


class Animal:
    legs = 4

    def __init__(self, weight):
        self.weight = weight

    def speed(self):
        return self.legs / self.weight

    @property
    def is_heavy(self):
        return self.weight > 1.5


class Bird(Animal):
    legs = 2

    def __init__(self, weight, span):
        super().__init__(weight)
        self.span = span

    def speed(self):
        return super().speed() + self.span


@dataclass
class Basket:
    total: float = 0.0
    items: list = field(default_factory=list)


class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)


def an_array_is_reversed(x):
    p = np.array([x, 0.1, 0.3])
    p = p[::-1]
    p[:] = p[::-1]
    return p[0], p[1], p[2]


def a_list_is_reversed(x):
    p = [x, 0.1]
    p = p[::-1]
    return p[0], p[1]


def a_matrix_is_transposed(x):
    p = np.array([[x, 2.0], [3.0, 4.0]])
    view = p.T
    view[0, 1] += 10
    p[:] = p.T
    return p[0, 0], p[0, 1], p[1, 0], view[0, 1]


def a_slice_copies_a_list_but_not_an_array(x):
    numbers, array = [x, 1.0], np.array([x, 1.0])
    old_numbers, old_array = numbers[:], array[:]
    numbers[0] = array[0] = 9.0
    return old_numbers[0], old_array[0]


def rows_are_swapped(x):
    table, matrix = [[x, 1.0], [2.0, 3.0]], np.array([[x, 1.0], [2.0, 3.0]])
    table[0], table[1] = table[1], table[0]
    matrix[0], matrix[1] = matrix[1], matrix[0]
    return table[0][0], table[1][0], matrix[0, 0], matrix[1, 0]


def two_names_share_an_array(x):
    position = np.array([x, 0.0])
    best = position
    position += 1
    before = best[0]
    position = position + 1
    return before, best[0], position[0]


def arrays_are_compared_by_identity(x):
    one = np.array([x, 0.0])
    other = one if x > 0.5 else one.copy()
    same = one
    same += 1
    return other is one, same is one, one[:] is one, one.T is one, np.asarray(one) is not one


def repeated_rows_are_one_row(x):
    grid = [[0.0] * 2] * 3
    grid[0][1] = x
    return grid[2][1], len(grid)


def a_list_is_repeated_and_an_array_is_multiplied(x):
    hits = [1, int(x * 5)]
    return len(hits * 2), len(np.array(hits) * 2), sum(hits * 2)


def powers_are_cut_to_whole_numbers(x):
    one = 1 + int(x > 2)
    return int((8 * one) ** (1 / 3)), int((64 * one) ** (1 / 3)), int((1000 * one) ** (1 / 3))


def logarithms_are_cut_to_whole_numbers(x):
    one = 1 + int(x > 2)
    return int(math.log(1000 * one, 10)), int(math.log10(1000 * one)), int(math.log2(8 * one))


def norms_have_orders(x):
    v = np.array([x, 0.0, -2.0])
    return np.linalg.norm(v, 0), np.linalg.norm(v, 1), np.linalg.norm(v), np.linalg.norm(v, np.inf)


def rounding_is_to_even_and_by_decimal_digits(x):
    zero = float(x > 2)
    return round(2.675 + zero, 2), round(0.5 + zero), round(1.5 + zero), round(x, 2)


def division_rounds_down(x):
    n = -1 - int(9 * x)
    return n // 2, n % 3, n % -4, int(n / 2), -x % 0.3, n // 0.7, *divmod(n, 4)


def overlapping_slices_are_added(x):
    a = np.arange(4.0) + x
    a[1:] += a[:-1]
    return a[1], a[2], a[3]


def minus_zero_has_an_angle(x):
    zero = x * 0
    return math.atan2(-zero, -1), math.atan2(zero, -1), math.copysign(1, -zero)


def a_whole_number_becomes_a_float(x):
    total = 0
    for _ in range(int(x * 4)):
        total += 0.5
    return total, total // 1, isinstance(total, int)


def an_array_of_whole_numbers_cuts_fractions(x):
    counts = np.array([0, 0])
    counts[0] = 1 + x
    return counts[0], (counts / 2)[0]


def truth_values_are_added(x):
    flags = np.array([x > 0.3, True])
    return (x > 0.3) + True, flags.sum(), flags[0] + flags[1]


def and_and_or_give_an_operand(x):
    n = int(x * 3)
    return n or 7, n and 7, 0.2 < x < 0.6


def a_list_grows_and_shrinks(x):
    trail = []
    for n in range(3 + int(x * 40)):
        trail.append(n * x)
    trail.insert(1, -1.0)
    trail.remove(-1.0)
    del trail[0]
    return trail.pop(), trail.pop(0), len(trail), sum(trail[-3:])


def a_list_is_changed_while_it_is_looped_over(x):
    numbers = [1, 2, 2, 3, 2, int(x * 4)]
    for number in numbers:
        if number == 2:
            numbers.remove(number)
    return len(numbers), sum(numbers)


def a_deque_forgets(x):
    recent = deque(maxlen=3)
    for n in range(2 + int(x * 5)):
        recent.append(n)
    recent.appendleft(9)
    recent.rotate(1)
    return len(recent), recent[0], recent[-1], recent.popleft()


def a_deque_has_an_item_inserted(x):
    queue = deque([1.0, 2.0, 3.0])
    queue.insert(int(x * 9) - 4, x)
    return queue[0], queue[1], queue[2], queue[3]


def objects_inherit(x):
    animals = [Animal(1 + x), Bird(2 - x, 0.5)]
    heavy = [each for each in animals if each.is_heavy]
    return *(animals[0].speed(), animals[1].speed()), len(heavy), isinstance(heavy[0], Bird)


def objects_are_sorted_by_a_lambda(x):
    animals = [Animal(1 + (n * x * 7) % 1) for n in range(5)]
    nearest = min(animals, key=lambda each: abs(each.weight - 1.5))
    animals.sort(key=lambda each: each.weight, reverse=True)
    return nearest.weight, animals[0].weight, animals.index(nearest)


def dataclasses_have_their_own_lists(x):
    one, other = Basket(), Basket(total=x)
    one.items.append(x)
    return len(one.items), len(other.items), other.total, Basket(x) == other


def objects_have_operators(x):
    v = Vector(x, 1) + Vector(2, x) * 0.5
    return v.x, v.y


def named_tuples_are_values(x):
    body = [Point(1, 2), Point(int(x * 3), 0)]
    moved = body[0]._replace(y=0)
    a, b = moved
    return moved in body, a, b, body[1] == (0, 0)


def enums_are_states(x):
    mood = Mood.ANGRY if x > 0.5 else Mood.CALM
    heading = Heading((Heading.WEST + int(x * 4)) % 4)
    return mood.value, mood is Mood.ANGRY, heading, len(Mood)


def words_are_states(x):
    size = "large" if x > 0.5 else "small"
    return SIZES[size], size == "small", size in ("large", "huge"), len(size)


def dicts_have_fixed_keys(x):
    stock = {"wood": 1, "stone": x}
    stock["wood"] += 2
    return stock["wood"], sum(stock.values()), stock.get("iron", 5), "stone" in stock


def dicts_and_sets_grow(x):
    visits, seen = {}, set()
    for n in range(12):
        cell = (int(n * x) % 3, n % 2)
        visits[cell] = visits.get(cell, 0) + 1
        seen.add(cell)
    return len(visits), len(seen), max(visits.values()), (2, 1) in seen


def a_loop_has_an_else(x):
    for n in range(5):
        if n > 6 * x:
            break
    else:
        n = -1
    return (n,)


def arrays_are_masked(x):
    a = np.linspace(0, 1, 5)
    a[a > x] = -1
    return a.sum(), a.argmin(), np.clip(a, 0, 0.2).max(), len(a[a < 0])


def a_list_is_extended_by_what_it_lacks(x):
    seen = [1]
    seen.extend(n for n in [2, 2, int(x * 4)] if n not in seen)
    return len(seen), sum(seen)


def a_call_among_prints_keywords_is_made(x):
    endings = ["", ""]
    print(end=endings.pop())
    return len(endings), len("{}".format(1)), len("{}".format(1.0))  # noqa: UP032


def text_is_put_together_to_be_printed(x):
    sizes, mood = [1, int(x * 9)], "calm" if x < 0.5 else "angry"
    print(" ".join(str(n) for n in sizes), ",".join(map(str, sizes)), *(n + 1 for n in sizes))
    print(mood.upper(), str(x).rjust(8), f"{x:.2f} {sizes[1]:03d} {mood:>{sizes[0]}}", [x, mood])
    print("".join(f"{sizes.pop()}" for _ in range(int(x * 2))))
    return (len(sizes),)


def total_ordering_settles_a_tie(x):
    return (max([Card(1, x), Card(1, 2 * x)]).worth,)


def a_function_has_the_name_of_a_method(x):
    def extend(numbers):
        return sum(numbers) + sum(numbers)

    return (extend(n * x for n in [1, 2]),)


def a_row_is_set_from_a_column_that_crosses_it(x):
    first, second = np.arange(9.0).reshape(3, 3) + x, np.arange(9.0).reshape(3, 3) + x
    first[1] = first[:, 2]
    second[:, 2] = second[1]
    return first[1, 0], first[1, 1], first[1, 2], second[0, 2], second[1, 2], second[2, 2]


def a_tuple_is_very_long(x):
    return (len((x,) * 10001),)


def a_float32_keeps_its_precision(x):
    return (float(abs(np.float32(x)) * 0.1) * 1e9 % 1,)


def a_whole_number_is_huge(x):
    return (10**20 + int(x * 9)) % 7, 10**20 > 0


def a_product_is_huge(x):
    product = 1
    for n in range(1, 25 + int(x * 3)):
        product *= n
    return (product % 1009,)


def a_function_calls_itself(x):
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    return (fibonacci(int(x * 9)),)


def things_are_counted(x):
    groups = defaultdict(list)
    groups[int(x * 3)].append(x)
    return len(groups), Counter("banana").most_common(1)[0][1]


def an_error_is_caught(x):
    try:
        return (1 / int(x * 2),)
    except ZeroDivisionError:
        return (-1,)


# Python alone gives their meaning, so some or all of their episodes are not compiled.
BEYOND_THE_COMPILER = (
    total_ordering_settles_a_tie,
    a_function_has_the_name_of_a_method,
    a_row_is_set_from_a_column_that_crosses_it,
    a_tuple_is_very_long,
    a_float32_keeps_its_precision,
    a_whole_number_is_huge,
    a_product_is_huge,
    a_function_calls_itself,
    things_are_counted,
    an_error_is_caught,
)
