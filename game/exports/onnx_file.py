"""An agent as an ONNX model. Its steps are those of `standalone.py`, for a batch at once."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from game import __version__
from game.agent import Agent
from game.exports.frozen import Activation, Frozen, freeze
from game.exports.python_file import MARK, action_table

_OPSET, _IR_VERSION = 13, 7  # old enough for game engines
_RULED_OUT = -1e9


class _Builder:
    """Each operation takes the names of values, or arrays, and gives its result's name."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operation: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        name = name or f"{operation.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, names, [name], **attributes))
        return name

    def constant(self, value: Any, name: str = "") -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def columns(self, signals: str, first: int, count: int, name: str = "") -> str:
        return self("Slice", signals, [first], [first + count], [2], name=name)


def onnx_file(agent: Agent) -> bytes:
    frozen, op = freeze(agent), _Builder()
    (views, _, count), table = frozen.votes.shape, action_table(frozen)
    inputs = [_port("observation", [frozen.size])]
    outputs = [_port("totals", [count])]
    if frozen.memory:
        inputs.append(_port("memory", [views, frozen.memory]))
        outputs.append(_port("next_memory", [views, frozen.memory]))
    if frozen.has_mask:  # with a constant of its name, which serves if it is not given
        inputs.append(_port(op.constant(np.ones((1, count)), "action_mask"), [count], "masks"))
    totals = _totals(op, frozen, _outputs(op, frozen))
    actions = table["actions"]
    if table["is_continuous"]:
        lows, highs = actions
        levels = op("Reshape", op("Div", totals, float(views)), [-1, *lows.shape])
        values = op("Add", op("Mul", levels, (highs - lows) / 2), (lows + highs) / 2)
        op("Min", op("Max", values, lows), highs, name="action")
    else:
        op("Gather", actions, op("ArgMax", totals, axis=1, keepdims=0), name="action")
    kind = TensorProto.FLOAT if table["is_continuous"] else TensorProto.INT64
    outputs.insert(0, helper.make_tensor_value_info("action", kind, ["batch", *actions.shape[1:]]))
    model = helper.make_model(
        helper.make_graph(op.nodes, "agent", inputs, outputs, op.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name=MARK,
        producer_version=__version__,
        doc_string=f"A network for the world {agent.world}, with {agent.voting}.",
    )
    onnx.checker.check_model(model)
    data: bytes = model.SerializeToString()
    return data


def _port(name: str, shape: list[int], batch: str = "batch") -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [batch, *shape])


def _outputs(op: _Builder, frozen: Frozen) -> str:
    """[batch, view, output]"""
    seen = op("Gather", "observation", frozen.sensors, axis=1)
    signals = op("Add", op("Mul", seen, frozen.gains), frozen.offsets)
    if frozen.memory:
        signals = op("Concat", signals, "memory", axis=2)
    for first, weights, biases, activation in frozen.layers:
        sums = op("Add", op("MatMul", op.columns(signals, first, len(weights)), weights), biases)
        units = _fire(op, sums, activation)
        signals = op("Concat", signals, units, axis=2)
    if frozen.memory:
        op.columns(signals, frozen.size + frozen.memory, frozen.memory, "next_memory")
    return units


def _fire(op: _Builder, sums: str, activation: Activation) -> str:
    low, high, curve, steps, rounding = activation
    x = op("Clip", sums, float(low), float(high))
    if curve:
        a, b, c = map(float, curve)
        even, odd = op("Add", op("Mul", op("Mul", x, x), a), c), op("Mul", x, b)
        rise, fall = op("Add", even, odd), op("Sub", even, odd)
        for _ in range(3):
            rise, fall = op("Mul", rise, rise), op("Mul", fall, fall)
        x = op("Div", rise, op("Add", rise, fall))
    if steps:
        whole = op("Floor", op("Add", op("Mul", x, float(steps)), float(rounding)))
        x = op("Div", whole, float(steps))
    return x


def _totals(op: _Builder, frozen: Frozen, outputs: str) -> str:
    votes = op("Squeeze", op("MatMul", op("Unsqueeze", outputs, [2]), frozen.votes), [2])
    ballots, count = op("Add", votes, frozen.base_votes), frozen.votes.shape[2]
    allowed = "action_mask" if frozen.has_mask else ""
    if frozen.barring:
        bars = np.zeros((frozen.size, count))
        bars[frozen.barring, range(len(frozen.barring))] = 1
        allowed = op("Sub", 1.0, op("MatMul", "observation", bars))
    if allowed:
        is_out = op("Unsqueeze", op("Equal", allowed, 0.0), [1])
        ballots = op("Where", is_out, _RULED_OUT, ballots)
    if frozen.is_counted:
        is_top = op("Equal", ballots, op("ReduceMax", ballots, axes=[2]))
        ballots = op("Cast", is_top, to=TensorProto.FLOAT)
    return op("ReduceSum", ballots, [1], keepdims=0, name="totals")
