"""Turns the arguments of a public function into a `Call`, the same way for every array library.

Shapes are worked out here, in plain arithmetic, so that torch.compile can trace them with symbolic
extents. The library checks each against its own when it plans.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from numpy.exceptions import AxisError

Ints = tuple[int, ...]
Spec = tuple[Ints, str]  # An array's shape, and the name of its type.

COMPLEX = {"float16": "complex32", "float32": "complex64", "float64": "complex128"}
_PRECISIONS = ("float16", "bfloat16", "float32", "float64")
_PRECISION_OF = {name: name for name in _PRECISIONS} | {c: r for r, c in COMPLEX.items()}
_NORMS = ("backward", "ortho", "forward")

TAKES_REAL = ("rfftn", "ihfftn")
GIVES_REAL = ("irfftn", "hfftn")


class Operation(NamedTuple):
    """An operator and its options, as native/operation.h reads them."""

    words: str  # The operator's name, then its flags.
    axes: Ints = ()  # Negative, so that a batch dimension in front changes nothing.
    lengths: Ints = ()  # For a short-time transform, the frame's length and the hop.
    modes: Ints = ()


def is_windowed(operation: Operation) -> bool:
    """Whether the second operand is a window, which has no batch and no gradient."""
    return operation.words.startswith(("stft", "istft", "power"))


def is_planar(operation: Operation) -> bool:
    """Whether complex values are two real arrays, which then fill one slot together."""
    return operation.words.endswith("planar")


def is_power(operation: Operation) -> bool:
    """Whether it is a power spectrogram, the one operator that is not linear."""
    return operation.words.startswith("power")


class Call(NamedTuple):
    """One array to compute from one or two others.

    An operation relates its slots: the result y, in slot 0, and the operands x. It is linear in
    each operand, so Re<y, F(x)> is linear in every slot. The derivative of that by slot 0 is F, and
    by another slot it is that operand's gradient. A call computes the derivative by the slot
    `target` from the other slots, in order. Its own gradients are thus calls too, to any order.
    """

    operation: Operation
    target: int
    shape: Ints
    dtype: str


def spectra_call(power: Call, dtype: str) -> Call:
    """Returns the call whose squared magnitudes `power` computes."""
    words, axes, lengths, modes = power.operation
    return Call(
        Operation(words.replace("power", "stft"), axes, lengths, modes), 0, power.shape, dtype
    )


def gradient_call(
    call: Call, inputs: Iterable[Any], index: int, spec: Spec, output_gradient: Any
) -> tuple[Call, list[Any]]:
    """Returns the call for the gradient of `inputs[index]`, which has `spec`, and its inputs."""
    slots = list(inputs)
    slots.insert(call.target, output_gradient)
    target = index + (index >= call.target)
    del slots[target]
    return Call(call.operation, target, *spec), slots


class TypeRules(NamedTuple):
    """How a namespace chooses a result's precision."""

    of_integers: str
    keeps_halves: bool
    has_complex_half: bool = False


# What each function below returns: the operation, the result's shape, and whether it is complex.
Described = tuple[Operation, Ints, bool]
Describe = Callable[..., Described]


def resolve(
    describe: Describe,
    arguments: tuple[Any, ...],
    specs: tuple[Spec, ...],
    precision: str | None,
    rules: TypeRules,
) -> Call:
    operation, shape, is_complex = describe(*specs, *arguments)
    typed = specs[:1] if is_windowed(operation) else specs
    dtype = _result_type([name for _, name in typed], is_complex, precision, rules)
    return Call(operation, 0, shape, dtype)


resolve_cached = functools.lru_cache(maxsize=4096)(resolve)


def _result_type(
    types: list[str], is_complex: bool, precision: str | None, rules: TypeRules
) -> str:
    wanted = _promote(types, rules) if precision is None else precision
    if wanted not in _PRECISIONS:
        raise ValueError(f"precision is {precision!r}, but must be one of {_PRECISIONS}")
    if not is_complex:
        return wanted
    if wanted == "bfloat16" or (wanted == "float16" and not rules.has_complex_half):
        if precision is not None:
            raise TypeError(f"the result is complex, and these arrays have no complex {precision}")
        wanted = "float32"
    return COMPLEX[wanted]


def _promote(types: list[str], rules: TypeRules) -> str:
    precisions = [_PRECISION_OF.get(name, rules.of_integers) for name in types]
    if "float64" in precisions:
        return "float64"
    return precisions[0] if rules.keeps_halves and precisions[0] == precisions[-1] else "float32"


def integer(value: Any) -> Any:
    """Refuses 4.0, which would find the cached call for 4. Keeps a symbolic extent."""
    if type(value) is int or type(value).__name__ == "SymInt":
        return value
    return operator.index(value)


def optional_integer(value: Any) -> Any:
    return None if value is None else integer(value)


def integers(values: Any, name: str) -> Ints | None:
    if values is None:
        return None
    if type(values) is tuple:
        for value in values:
            if type(value) is not int:
                break
        else:
            return values
    try:
        if not hasattr(values, "__iter__") or getattr(values, "ndim", 1) == 0:
            values = (values,)
        return tuple([integer(value) for value in values])
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from error


def one_length(n: int | None) -> tuple[int] | None:
    """Unlike an entry of `s`, `n` may not be -1: it becomes 0, which is refused later."""
    return None if n is None else (0 if n == -1 else integer(n),)


def _is_complex(spec: Spec) -> bool:
    return spec[1].startswith("complex")


def _from_the_end(axes: Iterable[int], rank: int) -> Ints:
    result: list[int] = []
    for axis in axes:
        if not -rank <= axis < rank:
            raise AxisError(f"axes exceeds dimensionality of input: {axis} of {rank} dimensions")
        if axis % rank - rank in result:
            raise ValueError("all axes must be unique")
        result.append(axis % rank - rank)
    return tuple(result)


def _axes_and_lengths(shape: Ints, s: Ints | None, axes: Ints | None) -> tuple[Ints, list[int]]:
    """An entry of -1 in `s` stands for the input's extent."""
    if axes is None:
        if s is not None and len(s) > len(shape):
            raise ValueError("shape requires more axes than are present")
        axes = tuple(range(-len(shape if s is None else s), 0))
    axes = _from_the_end(axes, len(shape))
    if s is None:
        return axes, [shape[axis] for axis in axes]
    if len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    return axes, [shape[axes[i]] if n == -1 else n for i, n in enumerate(s)]


def _check_lengths(lengths: list[int]) -> None:
    for length in lengths:
        # The upper limit would narrow a symbolic extent's range, which torch.export refuses.
        if length < 1 or (type(length) is int and length >= 2**32):
            raise ValueError(f"invalid number of data points ({lengths}) specified")


def _replaced(shape: Ints, axes: Ints, extents: Iterable[int]) -> Ints:
    result = list(shape)
    for i, extent in enumerate(extents):
        result[axes[i]] = extent
    return tuple(result)


def _norm_word(norm: str | None) -> str:
    if norm is not None and norm not in _NORMS:
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return norm or "backward"


def fft(
    x: Spec,
    kind: str,
    s: Ints | None,
    axes: Ints | None,
    norm: str | None,
    modes: Ints | None,
    centering: str | None,
) -> Described:
    """With no axes, a complex kind gives an operation that has none: the identity."""
    if kind in TAKES_REAL and _is_complex(x):
        raise TypeError("x must be a real sequence")
    if centering not in (None, "spectrum", "signal", "both"):
        raise ValueError(f'centering is {centering!r}, but must be "spectrum", "signal" or "both"')
    axes, lengths = _axes_and_lengths(x[0], s, axes)
    if not axes and kind not in ("fftn", "ifftn"):
        raise ValueError("at least 1 axis must be transformed")
    if kind in GIVES_REAL and s is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    _check_lengths(lengths)

    extents = list(lengths)
    if kind in TAKES_REAL:
        extents[-1] = extents[-1] // 2 + 1
    if modes is not None:
        if len(modes) != len(axes) or not all(1 <= m <= extents[i] for i, m in enumerate(modes)):
            raise ValueError(f"modes is {modes}, but each must be from 1 to {extents}")
        if kind in ("fftn", "rfftn"):
            extents = list(modes)
        elif s is None:
            raise ValueError("an inverse transform with modes needs its lengths")
    words = f"{kind} {_norm_word(norm)} {centering or 'uncentered'}"
    operation = Operation(words, axes, tuple(lengths), modes or ())
    return operation, _replaced(x[0], axes, extents), kind not in GIVES_REAL


def dct(
    x: Spec,
    kind: str,
    s: Ints | None,
    axes: Ints | None,
    norm: str | None,
    type: int,
    orthogonalize: bool | None,
) -> Described:
    if type not in (1, 2, 3, 4):
        raise ValueError(f"invalid DCT or DST type {type}: it must be 1, 2, 3 or 4")
    axes, lengths = _axes_and_lengths(x[0], s, axes)
    _check_lengths(lengths)
    words = f"{kind} type{type} {_norm_word(norm)}"
    if norm == "ortho" if orthogonalize is None else orthogonalize:
        words += " orthogonalize"
    return Operation(words, axes, tuple(lengths)), _replaced(x[0], axes, lengths), _is_complex(x)


def _broadcast(a: Ints, b: Ints, axes: Ints) -> Ints:
    """The extents of a result outside `axes`."""
    if len(a) != len(b):
        raise ValueError(f"the operands have shapes {a} and {b}, but need the same dimensionality")
    for dim in range(-len(a), 0):
        if dim not in axes and a[dim] != b[dim] and a[dim] != 1 and b[dim] != 1:
            raise ValueError(f"incompatible shapes for the operands: {a} and {b}")
    return tuple([b[dim] if n == 1 else n for dim, n in enumerate(a)])


def convolve(a: Spec, b: Spec, kind: str, mode: str, axes: Ints | None) -> Described:
    if mode not in ("full", "same", "valid"):
        raise ValueError("acceptable mode flags are 'valid', 'same', or 'full'")
    axes, _ = _axes_and_lengths(a[0], None, axes)
    if not axes:
        raise ValueError("at least 1 axis must be convolved")
    batch = _broadcast(a[0], b[0], axes)
    extents = []
    for axis in axes:
        n, m = a[0][axis], b[0][axis]
        _check_lengths([n, m])
        extents.append(n + m - 1 if mode == "full" else n if mode == "same" else abs(n - m) + 1)
    is_complex = _is_complex(a) or _is_complex(b)
    return Operation(f"{kind} {mode}", axes), _replaced(batch, axes, extents), is_complex


def spectral_filter(
    x: Spec, response: Spec, s: Ints | None, axes: Ints | None, onesided: bool | None
) -> Described:
    axes, lengths = _axes_and_lengths(x[0], s, axes)
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    _check_lengths(lengths)
    if onesided is None:
        onesided = not _is_complex(x)
    extents = [min(x[0][axis], lengths[i]) for i, axis in enumerate(axes)]
    shape = _replaced(_broadcast(x[0], response[0], axes), axes, extents)
    words = "filter onesided" if onesided else "filter"
    return Operation(words, axes, tuple(lengths)), shape, not onesided


def _frame_and_hop(window: Spec, hop: int | None, fft_length: int | None) -> tuple[int, int]:
    if len(window[0]) != 1 or _is_complex(window):
        raise ValueError(f"the window is {window[1]}{list(window[0])}, but must be real and 1-D")
    frame = window[0][0] if fft_length is None else fft_length
    _check_lengths([frame])
    if hop is None:
        return frame, max(1, frame // 4)
    if hop < 1:
        raise ValueError(f"hop is {hop}, but must be positive")
    return frame, hop


def _framing_words(kind: str, center: bool, onesided: bool) -> str:
    return kind + (" center" if center else "") + (" onesided" if onesided else "")


def stft(
    x: Spec,
    window: Spec,
    kind: str,
    hop: int | None,
    fft_length: int | None,
    center: bool,
    edges: str,
) -> Described:
    if edges not in ("reflect", "zero"):
        raise ValueError(f'edges is {edges!r}, but must be "reflect" or "zero"')
    frame, hop = _frame_and_hop(window, hop, fft_length)
    shape = x[0]
    spare = shape[-1] + (frame // 2 * 2 if center else 0) - frame if shape else -1
    if spare < 0:
        raise ValueError(f"the signal has shape {shape}, which fills no frame of {frame} samples")
    onesided = not _is_complex(x)
    operation = Operation(f"{_framing_words(kind, center, onesided)} {edges}", (), (frame, hop))
    bins = frame // 2 + 1 if onesided else frame
    return operation, (*shape[:-1], spare // hop + 1, bins), kind == "stft"


def istft(
    frames: Spec,
    window: Spec,
    hop: int | None,
    fft_length: int | None,
    center: bool,
    length: int | None,
    onesided: bool | None,
) -> Described:
    frame, hop = _frame_and_hop(window, hop, fft_length)
    shape = frames[0]
    if len(shape) < 2:
        raise ValueError(f"frames has shape {shape}, but must be [..., frames, bins]")
    if onesided is None:
        onesided = bool(shape[-1] == frame // 2 + 1)
    if length is None:
        length = (shape[-2] - 1) * hop + (frame % 2 if center else frame)
    if length < 0:
        raise ValueError(f"length is {length}, but must not be negative")
    operation = Operation(_framing_words("istft", center, onesided), (), (frame, hop))
    return operation, (*shape[:-2], length), not onesided
