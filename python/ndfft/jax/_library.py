"""JAX's arrays as operands: the `Library` of ndfft._arrays, and ndfft.jax's rules."""

from typing import Any

import jax
import jax.numpy as jnp

from ndfft._arrays import READABLE
from ndfft._calls import Call, Describe, Spec, TypeRules, resolve_cached
from ndfft.jax._primitive import apply


def _available(dtype: str) -> str:
    """Without `jax_enable_x64`, JAX has single precision where double is asked for."""
    return str(jax.dtypes.canonicalize_dtype(jnp.dtype(dtype)).name)


class _Jax:
    resolve = staticmethod(resolve_cached)

    def adopt(self, x: Any, like: Any, of_integers: str) -> tuple[jax.Array, Spec]:
        x = jnp.asarray(x)
        if x.dtype.name not in READABLE:
            x = x.astype(_available(of_integers))
        return x, (x.shape, x.dtype.name)

    def run(
        self, call: Call, inputs: list[jax.Array], workers: int, overwrite: bool, out: Any
    ) -> jax.Array:
        if out is not None:
            raise TypeError("JAX arrays cannot be written to, so out must be None")
        return apply(call._replace(dtype=_available(call.dtype)), *inputs)

    def roll(self, x: jax.Array, shifts: tuple[int, ...], axes: tuple[int, ...]) -> jax.Array:
        return jnp.roll(x, shifts, axes)


LIBRARY = _Jax()

_RULES = TypeRules(of_integers="float32", keeps_halves=True)


def evaluate(
    describe: Describe, arguments: tuple[Any, ...], operands: tuple[Any, ...], precision: str | None
) -> jax.Array:
    """Runs a call by jax.numpy.fft's rules for types."""
    arrays = [jnp.asarray(x) for x in operands]
    adopted = [LIBRARY.adopt(x, x, "float64" if x.itemsize == 8 else "float32") for x in arrays]
    call = resolve_cached(describe, arguments, tuple(s for _, s in adopted), precision, _RULES)
    if len(adopted) == 1 and not call.operation.axes:
        return arrays[0].astype(_available(call.dtype))
    return LIBRARY.run(call, [x for x, _ in adopted], 0, False, None)
