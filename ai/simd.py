"""Short vectors for compiled code, as portable LLVM operations.

numba's loop vectoriser does little for loops of 6 or 12. These vectors have the arithmetic and bit
operators, with a vector or a number on the right. Every result is the same on every processor.
An index counts elements of the flattened array and is never checked.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vector = Any  # exists only inside compiled code
Typed = tuple[Any, Callable[..., Any]] | None  # a signature and its code, or None for a misfit
_primitive = intrinsic(prefer_literal=True)


class VectorType(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _shuffle(builder: Any, value: Any, order: Iterable[int], other: Any = None) -> Any:
    picks = list(order)
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks)
    return builder.shuffle_vector(value, other or value, mask)


def _widen(context: Any, builder: Any, value: Any, given: Any, vector: VectorType) -> Any:
    if isinstance(given, VectorType):
        return value
    element = context.cast(builder, value, given, vector.dtype)
    single = ir.Constant(ir.VectorType(element.type, 1), None)
    single = builder.insert_element(single, element, ir.IntType(32)(0))
    return _shuffle(builder, single, [0] * vector.lanes)


def _address(
    context: Any, builder: Any, array: Any, args: Any, vector: VectorType, inside: bool = True
) -> Any:
    data = context.make_array(array)(context, builder, args[0]).data
    pointer = context.get_value_type(vector).as_pointer()
    return builder.bitcast(builder.gep(data, [args[1]], inbounds=inside), pointer)


def _pick(builder: Any, comparison: str, left: Any, right: Any) -> Any:
    whole = isinstance(left.type.element, ir.IntType)
    compare = builder.icmp_signed if whole else builder.fcmp_ordered
    return builder.select(compare(comparison, left, right), left, right)


def _define(function: Any, on_integers: Any, on_floats: Any = None) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, VectorType) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, given = signature.args
        emit = on_floats if on_floats and isinstance(vector.dtype, types.Float) else on_integers
        return emit(builder, args[0], _widen(context, builder, args[1], given, vector))

    lower_builtin(function, VectorType, VectorType)(lower)
    lower_builtin(function, VectorType, types.Number)(lower)


def at_most(vector: Vector, limit: Any) -> Vector:
    """Each lane, or the limit if that is lower."""


def at_least(vector: Vector, limit: Any) -> Vector:
    """Each lane, or the limit if that is higher."""


def matches(vector: Vector, other: Any) -> Vector:
    """1 in each lane that equals the other's, 0 elsewhere."""


_Builder = ir.IRBuilder
_define(operator.add, _Builder.add, _Builder.fadd)
_define(operator.sub, _Builder.sub, _Builder.fsub)
_define(operator.mul, _Builder.mul, _Builder.fmul)
_define(operator.truediv, None, _Builder.fdiv)
_define(operator.and_, _Builder.and_)
_define(operator.or_, _Builder.or_)
_define(operator.lshift, _Builder.shl)
_define(operator.rshift, _Builder.ashr)
_define(at_most, lambda builder, a, b: _pick(builder, "<", a, b))
_define(at_least, lambda builder, a, b: _pick(builder, ">", a, b))
_define(
    matches,
    lambda builder, a, b: builder.zext(builder.icmp_signed("==", a, b), a.type),
    lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("==", a, b), a.type),
)


@_primitive
def zeros(typing: Any, lanes: Any) -> Typed:
    """A vector of 32-bit zeros. Here and below, a number of lanes must be a constant."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = VectorType(types.int32, lanes.literal_value)
    return vector(lanes), lambda context, *_: ir.Constant(context.get_value_type(vector), None)


@_primitive
def load(typing: Any, array: Any, index: Any, lanes: Any) -> Typed:
    if not isinstance(lanes, types.IntegerLiteral) or array.layout != "C":
        return None
    vector = VectorType(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args, vector), align=1)

    return vector(array, types.intp, lanes), emit


@_primitive
def load_rows(typing: Any, table: Any, first: Any, rows: Any) -> Typed:
    """Some rows of a table of eight columns, end to end. `rows` count from row `first`."""
    row, joined = (VectorType(table.dtype, 8 * count) for count in (1, rows.lanes))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.mul(args[1], args[1].type(8))
        origin = _address(context, builder, table, (args[0], start), row, inside=False)
        places = (builder.extract_element(args[2], cgutils.int32_t(n)) for n in range(rows.lanes))
        parts = [
            builder.load(builder.gep(origin, [builder.zext(place, cgutils.intp_t)]), align=1)
            for place in places
        ]
        while len(parts) > 1:
            first, second, *parts = parts
            parts.append(_shuffle(builder, first, range(2 * first.type.count), second))
        return parts[0]

    return joined(table, types.intp, rows), emit


@_primitive
def store(typing: Any, array: Any, index: Any, vector: Any) -> Typed:
    """Write a vector. Integers are narrowed to the array's type."""
    if array.layout != "C":
        return None
    stored = VectorType(array.dtype, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        value = builder.trunc(args[2], context.get_value_type(stored))
        builder.store(value, _address(context, builder, array, args, stored), align=1)

    return types.none(array, types.intp, vector), emit


@_primitive
def convert(typing: Any, vector: Any, dtype: Any) -> Typed:
    """Integers to floats, or floats to integers toward zero."""
    result = VectorType(dtype.instance_type, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        change = builder.sitofp if isinstance(result.dtype, types.Float) else builder.fptosi
        return change(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


@_primitive
def dot_pairs(typing: Any, weights: Any, inputs: Any) -> Typed:
    """Multiply pairs of 16-bit numbers, and add each pair's two products into a 32-bit lane.

    There may be fewer pairs of inputs than of weights: each then serves an equal run of lanes.
    """
    lanes, pairs = weights.lanes // 2, inputs.lanes // 2

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        """The sums are the same either way. Each processor has instructions for one order."""
        is_arm = builder.module.triple.startswith(("aarch64", "arm64"))
        return (split_first if is_arm else multiply_first)(builder, args)

    def split_first(builder: Any, args: Any) -> Any:
        wide, products = ir.VectorType(ir.IntType(32), lanes), []
        for half in (0, 1):
            own = _shuffle(builder, args[0], range(half, 2 * lanes, 2))
            read = _shuffle(
                builder, args[1], (2 * (n * pairs // lanes) + half for n in range(lanes))
            )
            products.append(builder.mul(builder.sext(own, wide), builder.sext(read, wide)))
        return builder.add(*products)

    def multiply_first(builder: Any, args: Any) -> Any:
        words = builder.bitcast(args[1], ir.VectorType(ir.IntType(32), pairs))
        words = _shuffle(builder, words, (lane * pairs // lanes for lane in range(lanes)))
        wide = ir.VectorType(ir.IntType(32), 2 * lanes)
        spread = builder.sext(builder.bitcast(words, args[0].type), wide)
        products = builder.mul(builder.sext(args[0], wide), spread)
        even, odd = (_shuffle(builder, products, range(half, 2 * lanes, 2)) for half in (0, 1))
        return builder.add(even, odd)

    return VectorType(types.int32, lanes)(weights, inputs), emit


def _across_eight(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """A primitive that combines each run of eight lanes, in a fixed order, into all of them."""

    def across(typing: Any, vector: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = args[0]
            for stride in (1, 2, 4):
                partner = _shuffle(builder, value, (lane ^ stride for lane in range(vector.lanes)))
                value = combine(builder, value, partner)
            return value

        return vector(vector), emit

    return _primitive(across)


highest = _across_eight(lambda builder, a, b: _pick(builder, ">", a, b))
sum_across = _across_eight(_Builder.fadd)


@_primitive
def lane_bits(typing: Any, vector: Any) -> Typed:
    """A number with a bit set for each integer lane that is not 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.icmp_signed("!=", args[0], ir.Constant(args[0].type, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.lanes)), cgutils.intp_t)

    return types.intp(vector), emit


@_primitive
def lowest_bit(typing: Any, bits: Any) -> Typed:
    """The place of the lowest set bit of a number that is not 0."""
    return types.intp(types.intp), lambda _, builder, __, args: builder.cttz(
        args[0], cgutils.true_bit
    )


@_primitive
def halves(typing: Any, vector: Any) -> Typed:
    """32-bit lanes as twice as many 16-bit lanes, each low half first."""
    result = VectorType(types.int16, 2 * vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector), emit
