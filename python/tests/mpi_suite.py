"""mpirun runs this on every rank: see mpi/python. Each draws the same numbers."""

import unittest

import numpy as np
from mpi4py import MPI
from ndfft.mpi import Plan

COMM = MPI.COMM_WORLD
LAST = COMM.rank == COMM.size - 1


def noise(shape, dtype):
    parts = np.random.default_rng(0).standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def columns(shape):
    """Uneven boxes along the last dimension. With three ranks, one is empty."""
    edges = [0, *(rank // 2 * 3 for rank in range(1, COMM.size)), shape[-1]]
    return (*[slice(None)] * (len(shape) - 1), slice(edges[COMM.rank], edges[COMM.rank + 1]))


def assemble(plan, local):
    whole = np.zeros(plan.output_shape, plan.output_dtype)
    whole[plan.output_box] = local
    return COMM.allreduce(whole)


def apply(plan, whole):
    return assemble(plan, plan(whole[plan.input_box], workers=1))


class PlanTest(unittest.TestCase):
    def assert_close(self, actual, expected, bound=2e-15):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLess(np.linalg.norm(actual - expected), bound * np.linalg.norm(expected))

    def test_kinds_and_options(self):
        shape = (6, 9, 10)
        for kind in ("fftn", "ifftn", "rfftn", "irfftn"):
            for options in (
                {},
                {"s": (12, 5), "axes": (2, 0), "norm": "ortho"},
                {"norm": "forward"},
            ):
                x = noise(shape, "float64" if kind == "rfftn" else "complex128")
                expected = getattr(np.fft, kind)(x, **options)
                boxes = {"input_box": columns(shape), "output_box": columns(expected.shape)}
                for given in ({}, boxes):
                    plan = Plan(COMM, shape, x.dtype, kind, **options, **given)
                    self.assert_close(apply(plan, x), expected)

    def test_hermitian_kinds(self):
        x = noise((8, 10), "float32")
        plan = Plan(COMM, x.shape, x.dtype, "ihfftn")
        y = apply(plan, x)
        self.assertEqual(y.dtype, np.complex64)
        self.assert_close(y, np.fft.rfftn(x.astype(float)).conj() / x.size, 5e-7)
        self.assert_close(apply(Plan(COMM, y.shape, y.dtype, "hfftn"), y), x, 1e-6)

    def test_centred_modes(self):
        x = noise((12, 12), "complex128")
        plan = Plan(COMM, x.shape, x.dtype, "fftn", modes=(8, 7), centering="spectrum")
        self.assert_close(apply(plan, x), np.fft.fftshift(np.fft.fftn(x))[2:10, 3:10])

    def test_inverse_and_adjoint(self):
        x = noise((7, 10), "float64")
        plan = Plan(COMM, x.shape, x.dtype, "rfftn", s=(14, 20))
        inverse = plan.inverse()
        self.assertEqual((inverse.input_box, inverse.output_box), (plan.output_box, plan.input_box))
        out = np.asfortranarray(np.empty_like(x[plan.input_box]))
        self.assertIs(inverse(plan(x[plan.input_box]), out=out), out)
        self.assert_close(assemble(inverse, out), x)
        y = noise(plan.output_shape, plan.output_dtype)
        self.assertAlmostEqual(
            np.vdot(apply(plan, x), y).real, np.vdot(x, apply(plan.adjoint(), y))
        )
        self.assertIn("exchange: sends", plan.explain())

    def test_one_ranks_error_is_raised_on_all(self):
        of_last = f"rank {COMM.size - 1}: "
        with self.assertRaisesRegex(ValueError, of_last + "kind is 'dct'"):
            Plan(COMM, (6, 6), "complex64", "dct" if LAST else "fftn")
        with self.assertRaisesRegex(ValueError, of_last + "the arguments are"):
            Plan(COMM, (6, 7 if LAST else 6), "complex64", "fftn")
        with self.assertRaisesRegex(ValueError, "overlaps"):
            Plan(COMM, (6, 6), "complex64", "fftn", input_box=np.s_[:, :])
        plan = Plan(COMM, (6, 6), "complex64", "fftn")
        x = noise((6, 6), "complex64")
        local = x[plan.input_box]
        with self.assertRaisesRegex(TypeError, of_last + "the input has type float32"):
            plan(local.real if LAST else local)
        out = plan(local)
        out.flags.writeable = not LAST
        with self.assertRaisesRegex(ValueError, of_last + "output is read-only"):
            plan(local, out=out)
        self.assert_close(apply(plan, x), np.fft.fftn(x.astype(complex)), 5e-7)

    def test_cupy(self):
        try:
            import cupy
        except ImportError:
            self.skipTest("no CuPy")
        x = noise((32, 32), "float64")
        plan = Plan(COMM, x.shape, x.dtype, "rfftn")
        with cupy.cuda.Stream(non_blocking=True):
            y = plan(cupy.asarray(x[plan.input_box]))
            self.assert_close(assemble(plan, y.get()), np.fft.rfftn(x))
            inverse = plan.inverse()
            self.assert_close(assemble(inverse, inverse(y).get()), x)


if __name__ == "__main__":
    unittest.main()
