"""The sets of sensors that a legion can have. Each is a record that implements `read`."""

from typing import NamedTuple

import numpy as np

from ai.compiled import Array, aligned_zeros, implements, inlined
from ai.mlp import SIGNAL_BITS
from ai.symmetry import Symmetry
from game.worlds.hexes.sights import in_own_order
from game.worlds.legion.board import Game, Province, make_province
from game.worlds.legion.sensors import READING_OF_SENSOR, VIEWS, sense
from game.worlds.legion.settings import Rules
from game.worlds.legion.wide_sensors import Chart, make_chart, sense_wide, wide_views

_SPARE_READINGS = 16  # sensing stores whole vectors


class PaperSensors(NamedTuple):
    order: Array  # by sensor: its place among the readings
    readings: Array


class WideSensors(NamedTuple):
    order: Array
    readings: Array
    chart: Chart


SensorSet = PaperSensors | WideSensors


def make_sensors(rules: Rules, name: str) -> SensorSet:
    order = reading_views(name).sensors[0].copy()
    readings = aligned_zeros(int(order.max()) + _SPARE_READINGS, np.int16)
    if name == "paper":
        return PaperSensors(order, readings)
    return WideSensors(order, readings, make_chart(make_province(rules), name))


def reading_views(name: str) -> Symmetry:
    """Of the readings, in the order that sensing leaves them."""
    if name == "paper":
        return Symmetry(READING_OF_SENSOR[VIEWS.sensors], VIEWS.actions)
    return wide_views(name)


def sensor_views(name: str) -> Symmetry:
    """Of the sensors, in the order of an observation."""
    if name == "paper":
        return VIEWS
    return in_own_order(wide_views(name))


def read(sensors: SensorSet, province: Province, game: Game, legion: int, readings: Array) -> None:
    """Write what a legion senses, in fixed point."""
    raise TypeError("only compiled code can read sensors")


@implements(read, PaperSensors)
def _read_paper(
    sensors: PaperSensors, province: Province, game: Game, legion: int, readings: Array
) -> None:
    sense(province, game, legion, readings)


@implements(read, WideSensors)
def _read_wide(
    sensors: WideSensors, province: Province, game: Game, legion: int, readings: Array
) -> None:
    sense_wide(province, sensors.chart, game, legion, readings)


@inlined
def observe(sensors: SensorSet, province: Province, game: Game, legion: int, values: Array) -> None:
    """Write what a legion senses, as an observation."""
    read(sensors, province, game, legion, sensors.readings)
    for sensor in range(len(sensors.order)):
        values[sensor] = sensors.readings[np.uint32(sensors.order[sensor])] / (1 << SIGNAL_BITS)
