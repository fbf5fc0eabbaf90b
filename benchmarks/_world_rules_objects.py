"""The world generator's rules for classes, None, dataclasses, named tuples, enums and words."""

from benchmarks._world_grammar import Topic

BODIES = Topic(
    name="bodies",
    definitions="""
        class Body:
            drag = 0.9

            def __init__(self, position, speed=<constant>):
                self.position = position
                self.speed = speed
                self.hits = 0

            @property
            def reach(self):
                return self.position <ring_op> self.speed

            @reach.setter
            def reach(self, value):
                self.position = value - <constant>

            def move(self, push):
                self.speed = self.speed * self.drag + push
                self.position = math.fmod(self.position + self.speed, 6.0)
                return self

            def strike(self, other):
                self.hits += 1
                other.speed, self.speed = self.speed * 0.5, -other.speed
                return self.hits <add_op> other.hits

            def digest(self, h):
                return mix(mix(mix(h, self.position), self.speed), self.hits)

        class Ball(Body):
            drag = 0.5

            def __init__(self, position, spin):
                super().__init__(position, speed=<constant>)
                self.spin = spin

            def move(self, push):
                self.spin = (self.spin <add_op> <positive>) % 7
                return super().move(push * self.spin / 7)

            def digest(self, h):
                return mix(super().digest(h), self.spin)
    """,
    start="""
        self.hero = <fresh_body>
        self.rival = <fresh_body>
        self.target = None
    """,
    digest="""
        h = self.rival.digest(self.hero.digest(h))
        if self.target is not None:
            h = self.target.digest(h)
    """,
    leaves={
        "body_var": ["self.hero", "self.rival"],
        "body": ["<body_var>"],
        "fresh_body": ["Body(<draw>)", "Body(speed=<draw>, position=<draw>)", "Ball(<draw>, 2)"],
        "float_var": ["<body_var>.position", "<body_var>.speed"],
        "int_var": ["<body_var>.hits"],
    },
    rules={
        "stored_body": ["<body>", "<fresh_body>"],
        "body": [
            "Body(<stored_float>, <unit>)",
            "Ball(<stored_float>, <stored_int>)",
            "<body> if <bool> else <body>",
            "self.target or <body>",
            "<body>.move(<unit>)",
        ],
        "float": [
            "<body>.reach",
            "<body>.position",
            "<body>.drag",
            "self.target.speed if self.target else <float>",
        ],
        "bool": [
            "<body> is <body>",
            "<body> != self.target",
            "isinstance(<body>, Ball)",
            "self.target is None",
            "self.target is not None and self.target.position > <float>",
        ],
        "statement": [
            "<body_var> = <stored_body>",
            "<body_var#1> = <body_var>\n<body_var#1>.position = <stored_float>",
            "<body_var#1>, <body_var#2> = <body_var#2>, <body_var#1>",
            *["<body>.move(<unit>)"] * 2,
            "<body>.speed <add_op>= <unit>",
            "<body>.reach = <stored_float>",
            "self.note(<body>.strike(<body>))",
            "self.target = <body>",
            "self.target = None if <bool> else <body>",
            "if self.target:\n    self.target.hits += 1\n    self.target = None",
        ],
        "compound": [
            "$body = <body>\n<block>\nself.note($body.reach)",
            "for $body in (self.hero, self.rival):\n    <block>",
        ],
    },
)

RECORDS = Topic(
    name="records",
    definitions="""
        from collections import namedtuple
        from dataclasses import dataclass, field, replace
        from typing import NamedTuple

        Cell = namedtuple("Cell", "row column")

        class Point(NamedTuple):
            x: float
            y: float = <constant>

        @dataclass
        class Tank:
            level: float
            valves: int = <digit>
            log: list = field(default_factory=list)

            def fill(self, amount):
                self.log.append(self.level)
                self.log = self.log[-3:]
                self.level = (self.level + amount) % 4
    """,
    start="""
        self.tank = Tank(<draw>)
        self.reserve = Tank(<constant>, valves=<digit>)
        self.point = Point(<draw>, <draw>)
        self.cell = Cell(<digit>, <digit>)
    """,
    digest="""
        for tank in (self.tank, self.reserve):
            h = mix(mix(h, tank.level), tank.valves)
            for level in tank.log:
                h = mix(h, level)
        h = mix(mix(h, self.point.x), self.point[1])
        h = mix(mix(h, self.cell.row), self.cell.column)
    """,
    leaves={
        "tank_var": ["self.tank", "self.reserve"],
        "tank": ["<tank_var>"],
        "point": ["self.point"],
        "cell": ["self.cell", "Cell(1, <digit>)"],
        "float_var": ["<tank_var>.level"],
        "int_var": ["<tank_var>.valves"],
    },
    rules={
        "tank": [
            "Tank(<stored_float>, <stored_int>)",
            "Tank(valves=<stored_int>, level=<stored_float>)",
            "<tank> if <bool> else <tank>",
        ],
        "point": [
            "Point(<stored_float>)",
            "Point(y=<stored_float>, x=<stored_float>)",
            "<point>._replace(y=<stored_float>)",
        ],
        "cell": ["Cell(<stored_int>, <stored_int>)", "<extreme_name>(<cell>, <cell>)"],
        "float": ["<point>.x", "<point>[-1]", "math.hypot(*<point>)", "<tank>.level"],
        "int": ["<cell>.row", "<cell>[<index> % 2]", "len(<tank>.log)"],
        "bool": [
            "<tank> == <tank>",
            "<tank> is <tank>",
            "<cell> <compare_op> (<int>, <int>)",
            "<cell> in [(1, 0), (1, 2), self.cell]",
        ],
        "statement": [
            *["<tank_var> = <tank>", "<tank>.fill(<unit>)", "self.point = <point>"] * 2,
            "self.tank, self.reserve = self.reserve, self.tank",
            "<tank_var>.log = <tank_var>.log",
            "self.cell = <cell>",
            "<float_var>, <float_var> = <point>",
            "<int_var>, <int_var> = <cell>",
        ],
        "compound": [
            "$tank = <tank>\n<block>\nself.note($tank.level)",
            "$point = <point>\n<block>\nself.point = $point",
            "for $int in <cell>:\n    <block>",
        ],
    },
    rare={
        "tank": ["replace(<tank>, level=<stored_float>)"],
        "point": ["Point(*<point>[::-1])"],
    },
)

ENUMS = Topic(
    name="enums",
    definitions="""
        from enum import Enum, IntEnum, auto

        class Phase(Enum):
            REST = auto()
            RISE = auto()
            FALL = auto()

        class Gear(IntEnum):
            REVERSE = -1
            NEUTRAL = 0
            FORWARD = 1
    """,
    start="self.phase = Phase.REST\nself.gear = Gear.NEUTRAL",
    digest="h = mix(mix(h, self.phase.value), int(self.gear))",
    leaves={
        "phase": [*["self.phase"] * 3, "Phase.REST", "Phase.RISE", "Phase.FALL"],
        "gear": [*["self.gear"] * 2, "Gear.REVERSE", "Gear.NEUTRAL", "Gear.FORWARD"],
    },
    rules={
        "phase": [
            "Phase(int(<int>) % 3 + 1)",
            "<phase> if <bool> else <phase>",
            "list(Phase)[<index> % 3]",
        ],
        "gear": ["Gear(int(<int>) % 3 - 1)", "<gear> if <bool> else <gear>", "<gear> or <gear>"],
        "int": ["<phase>.value", "<gear> <ring_op> <digit>", "len(<phase>.name)"],
        "float": ["<gear> * <float>"],
        "bool": [
            "<phase> is <phase>",
            "<phase> != <phase>",
            "<phase> in (Phase.RISE, Phase.FALL)",
            "<phase> == 1",
            "<gear> <compare_op> <digit>",
        ],
        "statement": ["self.phase = <phase>", "self.gear = <gear>"] * 4,
        "compound": [
            "if self.phase == <phase>:\n    <block>\nelse:\n    self.phase = <phase>",
            "for $phase in Phase:\n    <block>",
        ],
    },
)

WORDS = Topic(
    name="words",
    definitions="""
        MODES = ["idle", "seek", "escape", ""]
        NEXT_MODE = {"idle": "seek", "seek": "escape", "escape": "", "": "idle"}
    """,
    start="self.mode = 'idle'\nself.last_mode = random.choice(MODES)",
    digest="h = mix(mix(h, MODES.index(self.mode)), MODES.index(self.last_mode))",
    leaves={
        "word_var": ["self.mode", "self.last_mode"],
        "word": [*["<word_var>"] * 3, "'idle'", "'seek'", "'escape'", "''"],
    },
    rules={
        "word": [
            "MODES[<index> % 4]",
            "NEXT_MODE[<word>]",
            "<word> if <bool> else <word>",
            "<word> <logic_op> <word>",
            "self.random.choice(MODES)",
        ],
        "int": ["len(<word>)", "MODES.index(<word>)"],
        "bool": ["<word> == <word>", "<word> not in ('idle', 'seek')", "not <word>"],
        "statement": [
            *["<word_var> = <word>"] * 5,
            "self.mode, self.last_mode = <word>, self.mode",
        ],
        "compound": [
            "if self.mode == 'seek':\n    <block>\nelif self.mode != <word>:\n    <block>",
            "for $word in MODES[1:]:\n    <block>",
        ],
    },
    rare={
        "bool": ["<word> <order_op> <word>", "<word>.startswith('s')", "'e' in <word>"],
        "compound": [
            "match <word>:\n    case 'idle' | '':\n        <block>\n    case _:\n        <block>",
        ],
    },
)
