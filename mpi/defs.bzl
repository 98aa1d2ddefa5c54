"""What the BUILD files under //mpi load."""

load("@ndfft_mpi//:config.bzl", "MPI_PREFIX")

def requires_mpi():
    """For target_compatible_with: `//...` skips the target in a build without MPI."""
    return [] if MPI_PREFIX else [Label("@platforms//:incompatible")]

def mpi_test(name, script, args, data, tags = []):
    """A test that `script` runs, which may call mpi/testing/launch."""

    # buildifier: disable=native-sh-test
    native.sh_test(
        name = name,
        srcs = [script],
        args = args,
        data = data + ["//mpi/testing:launch"],
        env = {"NDFFT_MPI_PREFIX": MPI_PREFIX},
        tags = tags + ["block-network"],  # mpirun listens on every interface that it finds.
        target_compatible_with = requires_mpi(),
    )
