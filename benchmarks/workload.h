// The rows of the workload tables.
//
// A table is tab-separated text under this header, with "-" for a default:
//
//   name  group  op     dtype  shape      strides  axes  lengths  norm
//   pad   dense  rfftn  f32    1024x2048  -        1     4096     backward

#ifndef NDFFT_BENCHMARKS_WORKLOAD_H_
#define NDFFT_BENCHMARKS_WORKLOAD_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "ndfft/fft/options.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::benchmarks {

struct Workload {
  std::string name = {};
  std::string group = {};
  FftKind kind = FftKind::kComplexForward;
  TensorSpec input = {};    // Has strides, and none is negative.
  TensorSpec output = {};   // Has strides, which are row-major.
  FftOptions options = {};  // Has lengths and axes, and none is negative.
  // Whether complex values lie in two row-major planes, as in the group
  // "planar". The specs have complex types even so.
  bool planar = false;
};

// Fills in the output and every default. Returns InvalidArgument if `workload`
// is no valid transform, is empty, or has a negative stride.
absl::StatusOr<Workload> Resolve(Workload workload);

// Returns the resolved rows of `table`, or InvalidArgument with the number of
// the first bad line. Skips blank lines and lines that start with '#'.
absl::StatusOr<std::vector<Workload>> ParseWorkloads(std::string_view table);
absl::StatusOr<std::vector<Workload>> ReadWorkloads(const std::string& path);

bool HasRealInput(FftKind kind);
bool HasRealOutput(FftKind kind);
bool IsInverse(FftKind kind);

// Returns the factor that the normalization puts on the plain sums.
double Scale(const Workload& workload);

// Returns the input's shape without the entries that the lengths cut off.
Dims UsedShape(const Workload& workload);

// Returns the least traffic that can do the job: the input elements that are
// used, once, and the output.
int64_t FloorBytes(const Workload& workload);

// Returns the number of elements from the first of `spec` to its last. It must
// have strides, none negative.
int64_t SpannedElements(const TensorSpec& spec);

}  // namespace ndfft::benchmarks

#endif  // NDFFT_BENCHMARKS_WORKLOAD_H_
