"""The JAX primitive behind every operator. Its one parameter is a `Call`, which has the rules."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax._src.dispatch import prim_requires_devices_during_lowering
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from ndfft import _native
from ndfft._calls import Call, gradient_call, is_power, is_windowed, spectra_call
from ndfft.jax import _sharding

jax.ffi.register_ffi_target("ndfft", _native.xla_cpu_handler, platform="cpu")
jax.ffi.register_ffi_target("ndfft", _native.xla_cuda_handler, platform="CUDA")

_primitive = Primitive("ndfft")


def apply(call: Call, *inputs: jax.Array) -> jax.Array:
    return _primitive.bind(*_sharding.vary_alike(inputs), call=call)


@functools.partial(jax.jit, static_argnames="call")
def _eagerly(*inputs: jax.Array, call: Call) -> jax.Array:
    return _primitive.bind(*inputs, call=call)


def _infer(*inputs: Any, call: Call) -> Any:
    specs = tuple((x.shape, x.dtype.name) for x in inputs)
    _native.check(call.operation, call.target, specs, (call.shape, call.dtype))
    sharding = _sharding.result_sharding(call, inputs, [x.sharding for x in inputs])
    dtype = jnp.dtype(call.dtype)
    return inputs[0].update(shape=call.shape, dtype=dtype, weak_type=False, sharding=sharding)


def _call_handler(call: Call, *inputs: jax.Array) -> jax.Array:
    (words, axes, lengths, modes), target, shape, dtype = call
    return jax.ffi.ffi_call("ndfft", jax.ShapeDtypeStruct(shape, jnp.dtype(dtype)))(
        *inputs,
        words=words,
        axes=np.array(axes, np.int64),
        lengths=np.array(lengths, np.int64),
        modes=np.array(modes, np.int64),
        target=np.int32(target),
    )


def _lower(context: Any, *inputs: Any, call: Call) -> Any:
    function = functools.partial(_call_handler, call)
    # A partitioner is a Python callback, which would keep one device's program from being exported.
    if getattr(context.module_context.axis_context, "num_devices", 1) > 1:
        function = _sharding.partitioned(_call_handler, call, context.avals_in)
    return mlir.lower_fun(function, multiple_results=False)(context, *inputs)


def _jvp(primals: Any, tangents: Any, *, call: Call) -> tuple[jax.Array, jax.Array]:
    moved = [i for i, tangent in enumerate(tangents) if type(tangent) is not ad.Zero]
    if is_windowed(call.operation) and 1 in moved:
        raise NotImplementedError("ndfft has no derivative by the window: stop its gradient")
    result = apply(call, *primals)
    if is_power(call.operation):
        wide = "float64" in (call.dtype, primals[0].real.dtype.name)
        stft = spectra_call(call, "complex128" if wide else "complex64")
        product = apply(stft, *primals).conj() * apply(stft, tangents[0], primals[1])
        return result, (2 * product.real).astype(result.dtype)
    terms = [apply(call, *primals[:i], tangents[i], *primals[i + 1 :]) for i in moved]
    return result, functools.reduce(jnp.add, terms)


def _transpose(cotangent: Any, *inputs: Any, call: Call) -> list[jax.Array | None]:
    """JAX's transpose is the conjugate of the adjoint."""
    results: list[jax.Array | None] = [None] * len(inputs)
    for index, x in enumerate(inputs):
        if ad.is_undefined_primal(x) and type(cotangent) is not ad.Zero:
            spec = (x.aval.shape, x.aval.dtype.name)
            derived, factors = gradient_call(call, inputs, index, spec, jnp.conj(cotangent))
            results[index] = _sharding.like(jnp.conj(apply(derived, *factors)), x.aval)
    return results


def _batch(inputs: Any, dims: Any, *, call: Call) -> tuple[jax.Array, int]:
    size = next(x.shape[dim] for x, dim in zip(inputs, dims, strict=True) if dim is not None)
    first, *rest = [
        x[None] if dim is None else jnp.moveaxis(x, dim, 0)
        for x, dim in zip(inputs, dims, strict=True)
    ]
    # An operand with an extent of 1 is broadcast, but an output's gradient or a signal is not.
    if call.target != 0 or is_windowed(call.operation):
        first = jnp.broadcast_to(first, (size, *first.shape[1:]))
    if is_windowed(call.operation):
        if dims[1] is not None:
            return jax.lax.map(lambda pair: apply(call, *pair), (first, rest[0])), 0
        rest = [inputs[1]]
    return apply(call._replace(shape=(size, *call.shape)), first, *rest), 0


_primitive.def_impl(_eagerly)
_primitive.def_abstract_eval(_infer)
for _platform in ("cpu", "cuda"):
    mlir.register_lowering(_primitive, _lower, platform=_platform)
prim_requires_devices_during_lowering.add(_primitive)  # The partitioner does.
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
batching.primitive_batchers[_primitive] = _batch
