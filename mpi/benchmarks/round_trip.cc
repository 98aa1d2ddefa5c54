// Times a real f64 cube's way to its spectrum and back, beside FFTW-MPI. Each
// rank has one thread.

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "ndfft/mpi/benchmarks/contender.h"
#include "ndfft/runtime/status_macros.h"

ABSL_FLAG(int64_t, size, 256, "The modes along each axis.");
ABSL_FLAG(bool, dealias, false,
          "Whether the grid is 3/2 as fine as the modes.");
ABSL_FLAG(int, turns, 7, "The timed round trips of each library.");

namespace ndfft::benchmarks {
namespace {

// Noise from -1 to 1 that depends only on its argument, not on the rank.
double Noise(uint64_t i) {
  i *= 0x9e3779b97f4a7c15;
  return static_cast<double>(static_cast<int64_t>((i ^ i >> 31) * i)) * 0x1p-63;
}

// Calls `visit` with each value of a slab, and its position in the cube.
template <typename Visit>
void ForEach(const Slab& slab, int64_t n, Visit visit) {
  for (int64_t row = 0; row < slab.planes * n; ++row) {
    for (int64_t z = 0; z < n; ++z) {
      visit(slab.data[row * slab.row_pitch + z],
            (slab.first_plane * n + row) * n + z);
    }
  }
}

// The time that the slowest rank takes.
absl::StatusOr<double> Seconds(Contender& contender, int64_t n) {
  ForEach(contender.slab(), n, [](double& x, int64_t i) { x = Noise(i); });
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  NDFFT_RETURN_IF_ERROR(contender.RoundTrip());
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

// A number that depends on every value of the result.
double Digest(const Contender& contender, int64_t n) {
  double sum = 0;
  ForEach(contender.slab(), n,
          [&](const double& x, int64_t i) { sum += x * Noise(~i); });
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

absl::Status Compare(Cube cube, int rank, int ranks) {
  std::vector<std::unique_ptr<Contender>> contenders;
  NDFFT_ASSIGN_OR_RETURN(contenders.emplace_back(), NdfftContender(cube));
  contenders.push_back(FftwContender(cube, /*in_place=*/true));
  contenders.push_back(FftwContender(cube, /*in_place=*/false));

  // They take turns, so that a change in the machine's load meets them all.
  std::vector<std::vector<double>> times(contenders.size());
  for (int turn = 0; turn <= absl::GetFlag(FLAGS_turns); ++turn) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      NDFFT_ASSIGN_OR_RETURN(const double time,
                             Seconds(*contenders[i], cube.points));
      if (turn > 0) times[i].push_back(1e3 * time);
    }
  }
  const double digest = Digest(*contenders[0], cube.points);
  for (size_t i = 1; i < contenders.size(); ++i) {
    if (!(std::abs(Digest(*contenders[i], cube.points) / digest - 1) < 1e-9)) {
      return absl::InternalError("the libraries' results differ");
    }
  }
  if (rank != 0) return absl::OkStatus();
  const double ours = Median(times[0]);
  const double in_place = Median(times[1]);
  const double apart = Median(times[2]);
  absl::PrintF(
      "%d ranks, %d^3 points, %d^3 modes: ndfft %.1f ms, FFTW %.1f in place "
      "and %.1f out of place, ratio %.2f\n",
      ranks, cube.points, cube.modes, ours, in_place, apart,
      std::min(in_place, apart) / ours);
  return absl::OkStatus();
}

absl::Status Run() {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int64_t size = absl::GetFlag(FLAGS_size);
  if (size < ranks || absl::GetFlag(FLAGS_turns) < 1) {
    return absl::InvalidArgumentError(
        "--size must be at least the number of ranks, and --turns positive");
  }
  const int64_t points = absl::GetFlag(FLAGS_dealias) ? size * 3 / 2 : size;
  return Compare({points, size}, rank, ranks);
}

}  // namespace
}  // namespace ndfft::benchmarks

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  MPI_Init(&argc, &argv);
  const absl::Status status = ndfft::benchmarks::Run();
  if (!status.ok()) absl::FPrintF(stderr, "%s\n", status.message());
  MPI_Finalize();
  return status.ok() ? 0 : 1;
}
