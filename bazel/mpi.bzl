"""Finds the MPI under NDFFT_MPI_PREFIX. Without that variable, `//...` skips //mpi."""

_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "mpi",
    hdrs = glob(["include/mpi*.h"], allow_empty = True),
    defines = ["MPICH_SKIP_MPICXX", "OMPI_SKIP_MPICXX"],
    includes = ["include"],
    linkopts = ["{lib}/libmpi.so", "-Wl,-rpath,{lib}"],
)

# Under the GPL: only the benchmark may depend on it.
cc_library(
    name = "fftw",
    testonly = True,
    hdrs = glob(["include/fftw3*.h"], allow_empty = True),
    linkopts = ["{lib}/libfftw3_mpi.so", "{lib}/libfftw3.so"],
    deps = [":mpi"],
)
"""

def _mpi_impl(ctx):
    prefix = ctx.getenv("NDFFT_MPI_PREFIX") or ""
    if prefix:
        if not ctx.path(prefix + "/include/mpi.h").exists:
            fail("NDFFT_MPI_PREFIX is %s, which has no include/mpi.h." % prefix)
        for header in ctx.path(prefix + "/include").readdir():
            if header.basename.startswith(("mpi", "fftw3")):
                ctx.symlink(header, "include/" + header.basename)
    ctx.file("BUILD.bazel", _BUILD.format(lib = prefix + "/lib"))
    ctx.file("config.bzl", "MPI_PREFIX = %r\n" % prefix)

mpi = repository_rule(implementation = _mpi_impl, configure = True)
