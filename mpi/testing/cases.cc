#include "ndfft/mpi/testing/cases.h"

#include <mpi.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/nd_fft_plan.h"
#include "ndfft/mpi/problem.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/testing/layouts.h"

namespace ndfft::testing {
namespace {

// The error bounds are statistical, so they need this many values.
constexpr int64_t kFewestValues = 48;

// Cuts `box` in two, at random along one of `dims`, until it is `count` boxes.
void Bisect(Box box, DimSpan dims, int64_t count, Random& random,
            mpi::Tiling& boxes) {
  if (count == 1) {
    boxes.push_back(box);
    return;
  }
  const int64_t dim = dims[random.Between(0, std::ssize(dims) - 1)];
  const int64_t before = random.Between(1, count - 1);
  Box first = box;
  first.shape[dim] = random.OneIn(2) ? box.shape[dim] * before / count
                                     : random.Between(0, box.shape[dim]);
  box.start[dim] += first.shape[dim];
  box.shape[dim] -= first.shape[dim];
  Bisect(first, dims, before, random, boxes);
  Bisect(box, dims, count - before, random, boxes);
}

Dims SomeDims(size_t rank, bool all, Random& random) {
  Dims dims(rank);
  absl::c_iota(dims, 0);
  random.Shuffle(dims);
  if (!all) dims.resize(random.Between(1, std::ssize(dims)));
  return dims;
}

mpi::Tiling RandomTiling(DimSpan shape, int ranks, Random& random) {
  mpi::Tiling boxes;
  Bisect(mpi::All(shape), SomeDims(shape.size(), false, random), ranks, random,
         boxes);
  random.Shuffle(boxes);
  return boxes;
}

// Draws the lengths and modes, and makes the input's extents suit them.
void DrawSizes(DistributedCase& c, int64_t scale, Random& random) {
  const bool has_modes = c.kind < FftKind::kHermitianForward && random.OneIn(3);
  const bool resizes = random.OneIn(2);
  const bool inverse =
      c.kind == FftKind::kComplexInverse || c.kind == FftKind::kRealInverse;
  for (const int64_t axis : c.options.axes) {
    const bool last = axis == c.options.axes.back();
    const bool halved = last && c.kind >= FftKind::kRealForward;
    const int64_t length = random.Between(1, 13 * scale);
    const int64_t bins = halved ? length / 2 + 1 : length;
    int64_t& extent = c.input.shape[axis];
    c.options.lengths.push_back(length);
    if (!resizes || random.OneIn(3)) {
      extent = last && mpi::GivesReal(c.kind) ? bins : length;
    }
    if (!has_modes) continue;
    c.options.modes.push_back(random.Between(1, bins));
    if (inverse) extent = c.options.modes.back();
  }
}

DistributedCase DrawTransform(int64_t scale, Random& random) {
  DistributedCase c = {
      .input = {},
      .kind = static_cast<FftKind>(random.Between(0, 5)),
      .options = {.norm = static_cast<FftNorm>(random.Between(0, 3))}};
  c.input.shape.resize(random.OneOf({1, 2, 2, 3, 3, 3, 3, 4, 4}));
  for (int64_t& extent : c.input.shape) {
    extent = random.OneIn(60)  ? 0
             : random.OneIn(8) ? random.Between(16, 60 * scale)
                               : random.Between(1, 9 * scale);
  }
  c.options.axes = SomeDims(c.input.shape.size(), random.OneIn(2), random);
  DrawSizes(c, scale, random);
  if (c.kind < FftKind::kHermitianForward && random.OneIn(2)) {
    c.options.centering = static_cast<FftCentering>(random.Between(1, 3));
  }
  if (random.OneIn(5)) {
    c.options.precision =
        random.OneOf({DType::kBF16, DType::kF32, DType::kF64});
  }
  c.input.dtype = random.OneIn(5)
                      ? random.OneOf({DType::kF16, DType::kBF16, DType::kI8})
                      : random.OneOf({DType::kF32, DType::kF64});
  if (!mpi::TakesReal(c.kind) && !random.OneIn(6)) {
    c.input.dtype = ComplexDType(c.input.dtype);
  }
  c.output = InferFftOutput(c.input, c.kind, c.options).value();
  return c;
}

bool HasUsableSize(const DistributedCase& c, int64_t scale) {
  const int64_t most = 6000 * scale * scale * scale;
  return absl::c_all_of(std::vector{c.input, c.output}, [&](const auto& spec) {
    const int64_t count = mpi::Volume(spec.shape);
    return count == 0 || (count >= kFewestValues && count <= most);
  });
}

// Where element `flat` of `box` lies in a row-major array of `shape`.
int64_t Position(int64_t flat, const Box& box, DimSpan shape) {
  const Dims index = IndexOf(flat, box.shape);
  int64_t position = 0;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    position = position * shape[dim] + box.start[dim] + index[dim];
  }
  return position;
}

}  // namespace

int Rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int Ranks() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

std::vector<uint64_t> Seeds(int usual) {
  if (const char* seed = std::getenv("NDFFT_SEED")) return {std::stoull(seed)};
  const char* count = std::getenv("NDFFT_CASES");
  std::vector<uint64_t> seeds(count != nullptr ? std::stoi(count) : usual);
  absl::c_iota(seeds, 0);
  return seeds;
}

DistributedCase RandomCase(Random& random, int ranks, int64_t scale) {
  DistributedCase c = DrawTransform(scale, random);
  while (!HasUsableSize(c, scale)) c = DrawTransform(scale, random);
  if (!random.OneIn(3)) {
    c.input_boxes = RandomTiling(c.input.shape, ranks, random);
  }
  if (random.OneIn(2)) {
    c.output_boxes = RandomTiling(c.output.shape, ranks, random);
  }
  return c;
}

absl::StatusOr<DistributedFftPlan> PlanOf(const DistributedCase& c,
                                          Device device) {
  Distribution distribution;
  if (c.input_boxes) distribution.input = (*c.input_boxes)[Rank()];
  if (c.output_boxes) distribution.output = (*c.output_boxes)[Rank()];
  return DistributedFftPlan::Create(MPI_COMM_WORLD, device, c.input.dtype,
                                    c.input.shape, c.kind, c.options,
                                    distribution);
}

std::string ToString(const DistributedCase& c) {
  return absl::StrFormat(
      "%v of %v with %v, from {%s} to {%s}", c.kind, c.input, c.options,
      absl::StrJoin(c.input_boxes.value_or(mpi::Tiling()), "; "),
      absl::StrJoin(c.output_boxes.value_or(mpi::Tiling()), "; "));
}

HostArray RandomArray(const TensorSpec& spec, Random& random) {
  HostArray array = Zeros(spec.shape);
  const auto part = [&] { return static_cast<Real>(random.Between(-99, 99)); };
  for (Value& value : array.values) {
    value = {part(), IsComplex(spec.dtype) ? part() : 0};
    if (!IsInteger(spec.dtype)) value /= 128;
  }
  return array;
}

absl::StatusOr<Tensor> Local(const Stream& stream, DType dtype, const Box& box,
                             Random& random) {
  Random own(random.Between(0, 1 << 30) + Rank());
  return RandomTensor(stream, dtype,
                      own.OneIn(2) ? RowMajorLayout(box.shape)
                                   : RandomOutputLayout(box.shape, own),
                      own);
}

absl::StatusOr<Tensor> Local(const Stream& stream, DType dtype, const Box& box,
                             const HostArray& array, Random& random) {
  NDFFT_ASSIGN_OR_RETURN(Tensor local, Local(stream, dtype, box, random));
  HostArray part = Zeros(box.shape);
  for (int64_t i = 0; i < std::ssize(part.values); ++i) {
    part.values[i] = array.values[Position(i, box, array.shape)];
  }
  NDFFT_ASSIGN_OR_RETURN(const Tensor values, Upload(stream, dtype, part));
  NDFFT_RETURN_IF_ERROR(local.CopyFrom(values));
  return local;
}

IsCloseTo IsResult(const HostArray& expected, DType dtype, DimSpan lengths) {
  if (SizeOf(RealDType(dtype)) > 2) {
    return {expected, ErrorBound(dtype, lengths)};
  }
  const Stream host = Stream::Create(Device::Cpu()).value();
  const HostArray rounded =
      ReadBack(Upload(host, dtype, expected).value()).value();
  return {expected, RelativeError(rounded, expected) +
                        2 * ErrorBound(DType::kF32, lengths)};
}

HostArray Assemble(const Tensor& local, const Box& box, DimSpan shape) {
  const HostArray part = ReadBack(local).value();
  HostArray whole = Zeros(shape);
  for (int64_t i = 0; i < std::ssize(part.values); ++i) {
    whole.values[Position(i, box, shape)] = part.values[i];
  }
  MPI_Allreduce(MPI_IN_PLACE, whole.values.data(),
                static_cast<int>(2 * whole.values.size()), MPI_LONG_DOUBLE,
                MPI_SUM, MPI_COMM_WORLD);
  return whole;
}

}  // namespace ndfft::testing
