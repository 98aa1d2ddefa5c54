#include "ndfft/fft/cuda/cufft/schedule.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "absl/types/span.h"
#include "ndfft/runtime/allocator.h"
#include "ndfft/tensor/layout.h"
#include "ndfft/tensor/tensor_spec.h"

namespace ndfft::gpu::cufft {
namespace {

using internal::Axis;
using internal::Domain;
using internal::Element;
using internal::Operand;
using internal::Parts;
using internal::Transform;

static_assert(std::extent_v<decltype(Remap::dims)> == kMaxRank);

// The axes of one call to cuFFT.
struct Group {
  Domain domain = Domain::kComplex;
  Dims dims = {};
};

// The halved axis goes first if the input is real, and last if the output is.
std::vector<Group> GroupAxes(const Transform& transform) {
  Dims dims;
  for (const Axis& axis : transform.axes) dims.push_back(axis.dim);
  const bool has_halved = transform.domain != Domain::kComplex;
  std::sort(dims.begin(), dims.end() - (has_halved ? 1 : 0));
  std::vector<Group> groups;
  while (!dims.empty()) {
    const size_t rest = dims.size() - std::min(dims.size(), kMaxAxes);
    groups.push_back({.dims = Dims(dims.begin() + rest, dims.end())});
    dims.resize(rest);
  }
  groups.front().domain = transform.domain;
  if (transform.domain == Domain::kComplexToReal) std::ranges::reverse(groups);
  return groups;
}

// Every point of the transform, densely, with the group's axes fastest.
Operand Staging(const Transform& transform, const Group& group, bool real) {
  Operand staging = {
      .element = {ComputePrecision(transform.input.element.precision),
                  real ? Parts::kReal : Parts::kInterleaved},
      .shape = transform.output.shape,
      .strides = Dims(transform.output.shape.size())};
  for (const Axis& axis : transform.axes) staging.shape[axis.dim] = axis.length;
  if (transform.domain != Domain::kComplex && !real) {
    const Axis& halved = transform.axes.back();
    staging.shape[halved.dim] = halved.length / 2 + 1;
  }
  int64_t stride = 1;
  const auto place = [&](int64_t dim) {
    if (staging.strides[dim] != 0) return;
    staging.strides[dim] = std::exchange(stride, stride * staging.shape[dim]);
  };
  std::for_each(group.dims.rbegin(), group.dims.rend(), place);
  for (int64_t dim = std::ssize(staging.shape); dim-- > 0;) place(dim);
  return staging;
}

// cuFFT wants even real data aligned like complex data.
bool CanStandIn(const Operand& operand, const Operand& staging) {
  if (operand.element != staging.element || operand.shape != staging.shape) {
    return false;
  }
  for (size_t dim = 0; dim < operand.shape.size(); ++dim) {
    if (operand.shape[dim] > 1 &&
        operand.strides[dim] != staging.strides[dim]) {
      return false;
    }
  }
  return operand.alignment >= Element{operand.element.precision}.bytes();
}

size_t Bytes(const Operand& operand) {
  const int planes = operand.element.parts == Parts::kPlanar ? 2 : 1;
  return internal::ElementCount(operand.shape) * operand.element.bytes() *
         planes;
}

Offsets Strides(const Operand& operand, int dim) {
  return {operand.strides[dim],
          operand.imag_strides.empty() ? 0 : operand.imag_strides[dim]};
}

// A copy that pads or crops each axis before its last `tail` entries. Its
// dimensions are still in the operands' order.
Remap Copy(const Transform& transform, const Operand& source,
           const Operand& target, int64_t Axis::* tail) {
  Remap remap = {.source = source.element,
                 .target = target.element,
                 .count = internal::ElementCount(target.shape),
                 .rank = static_cast<int>(target.shape.size())};
  for (int d = 0; d < remap.rank; ++d) {
    remap.dims[d] = {.extent = target.shape[d],
                     .head = std::min(source.shape[d], target.shape[d]),
                     .tail_first = target.shape[d],
                     .tail_shift = source.shape[d] - target.shape[d],
                     .source_strides = Strides(source, d),
                     .target_strides = Strides(target, d)};
  }
  for (const Axis& axis : transform.axes) {
    remap.dims[axis.dim].head -= axis.*tail;
    remap.dims[axis.dim].tail_first -= axis.*tail;
  }
  const Axis& last = transform.axes.back();
  remap.dims[last.dim].halved = transform.domain != Domain::kComplex;
  remap.nyquist = last.length % 2 == 0 ? last.length / 2 : 0;
  return remap;
}

// cuFFT fixes the direction of its real transforms. The other direction is the
// same transform with the spectrum conjugated.
bool ConjugatesSpectrum(const Transform& transform) {
  return transform.domain ==
         (transform.inverse ? Domain::kRealToComplex : Domain::kComplexToReal);
}

class Scheduler {
 public:
  explicit Scheduler(const Transform& transform)
      : transform_(transform), current_(transform.input) {}

  Schedule Run() && {
    const std::vector<Group> groups = GroupAxes(transform_);
    for (const Group& group : groups) {
      Gather(group);
      Call(group, /*is_last=*/&group == &groups.back());
    }
    if (place_ != Place::kOutput) Finish();
    return std::move(schedule_);
  }

 private:
  void Gather(const Group& group) {
    const Operand staging =
        Staging(transform_, group, group.domain == Domain::kRealToComplex);
    const bool real_output = transform_.domain == Domain::kComplexToReal;
    const bool is_first = place_ == Place::kInput;
    // A transform to real values would overwrite the caller's input.
    if (is_first && !real_output && CanStandIn(current_, staging)) return;

    Remap remap = Copy(transform_, current_, staging, &Axis::input_tail);
    if (is_first && real_output) AdjustSpectrum(remap);
    if (group.domain == Domain::kComplexToReal) {
      // cuFFT's result is undefined unless its input is Hermitian.
      remap.hermitian_edges = true;
      for (int64_t dim : group.dims) {
        remap.dims[dim].mirrored = !remap.dims[dim].halved;
      }
    }
    AddCopy(remap, staging, Place::kGathered);
  }

  void Call(const Group& group, bool is_last) {
    const Operand result =
        Staging(transform_, group, group.domain == Domain::kComplexToReal);
    Batch batch = {
        .domain = group.domain,
        .precision = result.element.precision,
        .inverse = transform_.inverse != ConjugatesSpectrum(transform_),
        .count = internal::ElementCount(result.shape)};
    for (int64_t dim : group.dims) {
      batch.lengths.push_back(
          std::ranges::find(transform_.axes, dim, &Axis::dim)->length);
      batch.count /= result.shape[dim];
    }
    const bool is_final = is_last && !FinishChangesValues() &&
                          CanStandIn(transform_.output, result);
    Add(std::move(batch), result,
        is_final ? Place::kOutput : Place::kTransformed);
  }

  bool FinishChangesValues() const {
    return transform_.scale != 1 ||
           (transform_.domain == Domain::kRealToComplex &&
            (transform_.inverse || transform_.edge_weight != 1));
  }

  void Finish() {
    Remap remap =
        Copy(transform_, current_, transform_.output, &Axis::output_tail);
    remap.scale = transform_.scale;
    if (transform_.domain == Domain::kRealToComplex) AdjustSpectrum(remap);
    AddCopy(remap, transform_.output, Place::kOutput);
  }

  void AdjustSpectrum(Remap& remap) const {
    remap.conjugate = ConjugatesSpectrum(transform_);
    remap.edge_weight = transform_.edge_weight;
  }

  void AddCopy(Remap& remap, const Operand& target, Place to) {
    // Neighbouring threads then write neighbouring elements.
    std::ranges::sort(
        absl::MakeSpan(remap.dims, remap.rank), {},
        [](const RemapDim& dim) { return std::abs(dim.target_strides.real); });
    Add(remap, target, to);
  }

  void Add(std::variant<Remap, Batch> work, const Operand& target, Place to) {
    schedule_.steps.push_back(
        {std::move(work), place_, to, Bytes(current_) + Bytes(target)});
    current_ = target;
    place_ = to;
    if (to == Place::kOutput) return;
    constexpr size_t kUnit = Allocator::kAlignment;
    size_t& bytes = to == Place::kGathered ? schedule_.gathered_bytes
                                           : schedule_.transformed_bytes;
    bytes = std::max(bytes, (Bytes(target) + kUnit - 1) / kUnit * kUnit);
  }

  const Transform& transform_;
  Schedule schedule_;
  Operand current_;  // The values so far, which lie at `place_`.
  Place place_ = Place::kInput;
};

}  // namespace

RemapAddresses Schedule::Bind(const Step& step,
                              const internal::Addresses& call) const {
  const auto buffer = [&](Place place) {
    return static_cast<std::byte*>(call.scratch) +
           (place == Place::kGathered ? 0 : gathered_bytes);
  };
  return {.source = step.from == Place::kInput ? call.input : buffer(step.from),
          .source_imag = call.input_imag,
          .target = step.to == Place::kOutput ? call.output : buffer(step.to),
          .target_imag = call.output_imag};
}

Schedule MakeSchedule(const Transform& transform) {
  return Scheduler(transform).Run();
}

}  // namespace ndfft::gpu::cufft
