"""Battle in plain Python, written from docs/battle.md. It shares no code with the product."""

from tests.oracle import STEPS, distance, draw, step

RED, BLUE = 0, 1


def signed(bits):
    return bits - 2**64 * (bits >= 2**63)


def around(cell):
    return [step(cell, action) for action in range(6)]


class Battle:
    """On a map in which nothing is left to chance."""

    def __init__(self, drawn, turns, key):
        span = range(-drawn.radius, drawn.radius + 1)
        board = [(q, r) for r in span for q in span if abs(q + r) <= drawn.radius]
        self.land = {cell for cell in board if cell not in drawn.mountains}
        self.map, self.turns, self.key = drawn, turns, int(key)
        self.legions = [list(drawn.legions), list(drawn.enemies)]
        self.away = [[0] * len(cells) for cells in self.legions]
        self.owners = dict.fromkeys(drawn.cities)
        for side in (RED, BLUE):
            self.owners |= {city: side for city in drawn.cities if city in self.legions[side]}
        self.warbands, self.points, self.turn, self.side = [], [0, 0], 0, RED
        self.paths = {goal: self.flood(goal) for goal in (*drawn.cities, *drawn.camps)}
        self.begin_turn()

    def state(self):
        armies = [tuple(map(tuple, pair)) for pair in (self.legions, self.away)]
        rest = tuple(self.warbands), tuple(self.owners.values()), tuple(self.points)
        return self.turn, self.side, *armies, *rest

    def flood(self, start):
        steps, edge = {start: 0}, {start}
        while edge:
            count = steps[next(iter(edge))] + 1
            edge = {cell for here in edge for cell in around(here)} & self.land - steps.keys()
            steps |= dict.fromkeys(edge, count)
        return steps

    def free(self):
        return self.land.difference(*self.legions, self.warbands)

    def by_lot(self, cells, *streams):
        """The cell that draws the highest number."""
        key = draw(draw(self.key, 1), self.turn)
        for stream in streams:
            key = draw(key, stream)
        radius = self.map.radius

        def lot(cell):
            return signed(
                draw(key, (cell[1] + radius + 1) * (4 * radius + 1) + cell[0] + radius + 1)
            )

        return max(cells, key=lot)

    def may(self, legion, action):
        own, enemies = self.legions[self.side], self.legions[1 - self.side]
        if not own[legion] or STEPS[action] == (0, 0):
            return False
        target = step(own[legion], action)
        if target in enemies:
            return sum(distance(cell, target) == 1 for cell in own if cell) >= 2
        return target in self.land and target not in own

    def move(self, legion, action):
        if not self.may(legion, action):
            return
        side = self.side
        target = self.legions[side][legion] = step(self.legions[side][legion], action)
        if target in self.warbands:
            self.warbands.remove(target)
            self.points[side] += 1
        if target in self.legions[1 - side]:
            victim = self.legions[1 - side].index(target)
            self.legions[1 - side][victim], self.away[1 - side][victim] = None, 3
        if target in self.owners:
            self.owners[target] = side

    def end_turn(self):
        if self.side == BLUE:
            self.move_warbands()
            if self.turn % 3 == 2:
                self.bring_warbands()
            self.turn += 1
        self.side = 1 - self.side
        if self.turn < self.turns:
            self.begin_turn()
        else:
            self.pay(RED)
            self.pay(BLUE)

    def pay(self, side):
        self.points[side] += list(self.owners.values()).count(side)

    def begin_turn(self):
        side = self.side
        self.pay(side)
        for legion, away in enumerate(self.away[side]):
            places = self.free().difference(self.owners)
            if away == 1 and places:
                steps = self.paths[self.map.camps[side]]
                nearest = [cell for cell in places if steps[cell] == min(map(steps.get, places))]
                self.legions[side][legion] = self.by_lot(nearest, 0, side)
            if away > 1 or (away and places):
                self.away[side][legion] -= 1

    def move_warbands(self):
        for index, here in enumerate(self.warbands):
            free = self.free()
            empty = free.intersection(self.owners)
            ways = {
                cell: min((self.paths[city][cell] for city in empty), default=0)
                for cell in free.intersection(around(here))
            }
            if ways and here not in self.owners:
                best = [cell for cell in ways if ways[cell] == min(ways.values())]
                there = self.warbands[index] = self.by_lot(best, 1)
                if there in self.owners:
                    self.owners[there] = None

    def bring_warbands(self):
        border = {cell for cell in self.land if distance(cell, (0, 0)) == self.map.radius}
        entries = self.free().intersection(self.map.gates or border).difference(self.owners)
        twinned = [(q, r) for q, r in entries if (-q, -r) in entries - {(q, r)}]
        if twinned:
            q, r = self.by_lot(twinned, 2)
            self.warbands += [(q, r), (-q, -r)]
        elif entries:
            self.warbands.append(self.by_lot(entries, 2))
