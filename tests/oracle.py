"""Legion II in plain Python, written from docs/legion.md. It shares no code with the product."""

import itertools
import math
from fractions import Fraction

import numpy as np

STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1), (0, 0)]
MASK = 2**64 - 1


def draw(key, n):
    bits = (key + (n + 1) * 0x9E3779B97F4A7C15) & MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & MASK
    return bits ^ bits >> 31


def below(key, n, limit):
    return (draw(key, n) >> 32) * limit >> 32


def step(cell, action):
    return cell[0] + STEPS[action][0], cell[1] + STEPS[action][1]


def distance(a, b):
    q, r = a[0] - b[0], a[1] - b[1]
    return max(abs(q), abs(r), abs(q + r))


def transform(cell, view):
    """Views 6 to 11 flip north and south first; then all turn anticlockwise by `view` sixths."""
    q, r = cell
    if view >= 6:
        q, r = q + r, -r
    for _ in range(view % 6):
        q, r = q + r, -q
    return q, r


def transform_action(action, view):
    return STEPS.index(transform(STEPS[action], view))


def slices(viewer, objects, nearest):
    """The sum of 1/distance in each 60 degree slice, in units of 2**-16."""
    sums = [0] * 6
    for cell in objects:
        if distance(viewer, cell) >= nearest:
            q, r = cell[0] - viewer[0], cell[1] - viewer[1]
            bearing = math.degrees(math.atan2(-r * math.sqrt(3), 2 * q + r))
            sides = [s for s in range(6) if abs((bearing - 60 * s + 180) % 360 - 180) < 30.0001]
            for side in sides:
                sums[side] += round(Fraction(2**16, distance(viewer, cell) * len(sides)))
    return sums


def sensors(viewer, cities, warbands, others):
    """39 numbers, in units of 2**-9."""
    values = []
    for objects in (cities, warbands, others):
        values += [512 * (step(viewer, action) in objects) for action in (6, 0, 1, 2, 3, 4, 5)]
        values += [min((total + 64) // 128, 24 * 512) for total in slices(viewer, objects, 2)]
    return values


def logistic(sums, bits):
    x = np.clip(sums, -12 * 2**17, 12 * 2**17).astype(np.float32) / np.float32(2**17)
    rise, fall = x + 16, x - 16
    for _ in range(3):
        rise, fall = rise * rise, fall * fall
    return (rise * 2**bits / (rise + fall) + np.float32(0.5)).astype(np.int64)


def output_sums(brain, inputs):
    weights = np.rint(np.array(brain.weights, np.float32) * 256).astype(np.int64)
    first, second = np.split(weights, [brain.hidden * 40])
    hidden = logistic(first.reshape(brain.hidden, 40) @ [*inputs, 512], 9)
    return second.reshape(7, -1) @ [*hidden, 512]


def vote_totals(brain, voting, viewer, cities, warbands, others):
    """Each view really turns the board, where the product only rearranges weights."""
    views = [0] if voting.vote == "none" else [0, 6] if voting.symmetry == "mirror" else range(12)
    totals = [0] * 7
    for view in views:
        turned = [[transform(cell, view) for cell in kind] for kind in (cities, warbands, others)]
        sums = output_sums(brain, sensors(transform(viewer, view), *turned))
        ballot = logistic(sums, 16) if voting.vote == "cvb" else sums == sums.max()
        for action in range(7):
            totals[action] += int(ballot[transform_action(action, view)])
    return totals


class Game:
    """Its map must have no cells that mountains cut off."""

    def __init__(self, rules, key):
        span = range(-rules.radius, rules.radius + 1)
        board = [(q, r) for r in span for q in span if abs(q + r) <= rules.radius]
        self.cells = [cell for cell in board if cell not in rules.mountains]
        self.rules, self.key, self.fear = rules, int(key), round(rules.fear * 100)
        self.cities, self.legions, self.warbands = [], [], []
        for stream, kind in enumerate(("cities", "legions")):
            placed = getattr(self, kind)
            placed += getattr(rules.map, kind, None) or []
            for index in range(len(placed), getattr(rules, kind)):
                key = draw(draw(self.key, stream), index)
                taken = placed + list(rules.gates if kind == "cities" else ())
                placed.append(self.random_cell(key, self.cells, taken))
        self.paths = [self.steps_from(city) for city in self.cities]

    def random_cell(self, key, cells, taken):
        attempt = 0
        while (cell := cells[below(key, attempt, len(cells))]) in taken:
            attempt += 1
        return cell

    def is_free(self, cell):
        return cell in self.cells and cell not in self.legions and cell not in self.warbands

    def steps_from(self, start):
        """By cell, nearest first."""
        steps, queue = {start: 0}, [start]
        for cell in queue:
            for side in range(6):
                if (there := step(cell, side)) in self.cells and there not in steps:
                    steps[there] = steps[cell] + 1
                    queue.append(there)
        return steps

    def arrival(self, key):
        gates = self.rules.gates
        if gates and not any(map(self.is_free, gates)):
            return next(filter(self.is_free, self.steps_from(gates[below(key, 0, len(gates))])))
        return self.random_cell(key, gates or self.cells, self.legions + self.warbands)

    def pull(self, here):
        if not self.rules.mountains:
            return slices(here, self.cities, 1)

        def nearest(cell):
            return min((s.get(cell, 1e9) for s in self.paths), default=0)

        return [
            sum(2**16 // s[here] for s in self.paths if s.get(step(here, side), 1e9) < s[here])
            if nearest(step(here, side)) < nearest(here)
            else 0
            for side in range(6)
        ]

    def play_turn(self, turn, brain, voting):
        """Returns the arrivals, the legions, the warbands and the pillage."""
        arrivals = []
        for _ in range(self.rules.arrivals):
            if any(map(self.is_free, self.cells)):
                arrivals.append(self.arrival(draw(draw(self.key, 2), turn)))
                self.warbands.append(arrivals[-1])
        pillage = self.finish_turn(turn, brain, voting, 0)
        return arrivals, list(self.legions), list(self.warbands), pillage

    def move(self, legion, action):
        target = step(self.legions[legion], action)
        if target in self.warbands:
            self.warbands.remove(target)
        if self.is_free(target):
            self.legions[legion] = target

    def finish_turn(self, turn, brain, voting, first_legion):
        for index, here in list(enumerate(self.legions))[first_legion:]:
            others = [cell for cell in self.legions if cell != here]
            totals = vote_totals(brain, voting, here, self.cities, self.warbands, others)
            tied = [action for action in range(7) if totals[action] == max(totals)]
            self.move(index, tied[below(draw(draw(self.key, 3), turn), index, len(tied))])
        for index, here in enumerate(self.warbands):
            if here not in self.cities:
                pull, push = self.pull(here), slices(here, self.legions, 1)
                ranked = sorted(range(6), key=lambda d: -100 * pull[d] - self.fear * push[d - 3])
                free = [step(here, side) for side in ranked[:2] if self.is_free(step(here, side))]
                self.warbands[index] = free[0] if free else here
        worth = self.rules.city_pillage
        return sum(worth if cell in self.cities else 1 for cell in self.warbands)


def style(replay):
    """The measures that a drill weighs, from a game's positions."""
    rules, turns = replay.rules, replay.turns
    befores = [replay.legions, *(turn.legions for turn in turns)]
    steps = [pair for a, b in itertools.pairwise(befores) for pair in zip(a, b, strict=True)]
    nearest = [
        min(distance(here, other) for other in turn.legions if other != here)
        for turn in turns
        for here in turn.legions
    ]
    slain = sum(len(turn.arrivals) for turn in turns) - len(turns[-1].barbarians)
    held = sum(end in replay.cities for _, end in steps)
    return {
        "pillage": 1 - replay.score / 100,
        "kills": slain / (rules.arrivals * rules.turns),
        "garrison": held / (min(rules.cities, rules.legions) * rules.turns),
        "together": np.mean([1 / steps for steps in nearest]),
        "march": np.mean([start != end for start, end in steps]),
    }
