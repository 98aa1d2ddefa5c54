#include "ndfft/fft/planner/builder.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/planner/chunks.h"
#include "ndfft/fft/planner/passes.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Keeps every byte count and every sum of a few of them within int64_t.
constexpr double kMostElements = 0x1p56;

// An axis runs in chunks if it would need this many times the room of its input
// and its output. Bluestein's algorithm alone never does.
constexpr int64_t kBulkyGrowth = 8;

absl::Status CheckAddressable(const Shape& shape) {
  if (Volume(shape) <= kMostElements) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("an intermediate of shape [", absl::StrJoin(shape, ", "),
                   "] is larger than any memory"));
}

// The largest extents that `steps` lead through.
Shape Bounds(Shape shape, absl::Span<const Step> steps) {
  for (const Step& step : steps) {
    shape[step.dim] = std::max(shape[step.dim], step.extent);
  }
  return shape;
}

}  // namespace

Builder Builder::InOrder(DimOrder order) const {
  Builder builder = *this;
  builder.binder_.order = std::move(order);
  return builder;
}

Builder Builder::In(Precision precision) const {
  Builder builder = *this;
  builder.binder_.precision = precision;
  return builder;
}

Builder Builder::Repeating(const Shape& turns) const {
  Builder builder = *this;
  if (turns.empty()) return builder;
  builder.binder_.turns = turns;
  builder.round_ = program_->rounds.size();
  program_->rounds.emplace_back();
  return builder;
}

Builder Builder::BesidePrevious() const {
  Builder builder = *this;
  builder.beside_previous_ = true;
  return builder;
}

absl::StatusOr<View> Builder::Reserve(const Shape& shape, Parts parts) {
  NDFFT_RETURN_IF_ERROR(CheckAddressable(shape));
  View view = binder_.Dense(shape, {precision(), parts}, scratch_end_);
  scratch_end_ += ScratchBytes(view);
  program_->scratch_bytes = std::max(program_->scratch_bytes, scratch_end_);
  return view;
}

absl::Status Builder::AddSteps(absl::Span<const Step> steps,
                               const Ends& ends) const {
  if (steps.empty()) return absl::OkStatus();
  Shape shape = ends.source.shape();
  NDFFT_RETURN_IF_ERROR(CheckAddressable(Bounds(shape, steps)));
  for (size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
    const int dim = steps[begin].dim;
    while (end < steps.size() && steps[end].dim == dim) ++end;
    const Shape most = Bounds(shape, steps.subspan(begin, end - begin));
    const int64_t before = std::exchange(shape[dim], steps[end - 1].extent);
    const double bytes = Volume(most) * Element{precision()}.bytes();
    if (!repeats() && most[dim] > kBulkyGrowth * std::max(before, shape[dim]) &&
        bytes > static_cast<double>(chip().ChunkBytes())) {
      return AddInChunks(steps, begin, end, ends);
    }
  }
  AddPasses(steps, ends);
  return absl::OkStatus();
}

// The steps from `begin` to `end` run in chunks, between whole intermediates.
absl::Status Builder::AddInChunks(absl::Span<const Step> steps, size_t begin,
                                  size_t end, const Ends& ends) const {
  const std::vector<Shape> shapes = Shapes(ends.source.shape(), steps);
  Builder scope = *this;
  Ends before = ends;
  Ends middle = ends;
  Ends after = ends;
  if (begin > 0) {
    NDFFT_ASSIGN_OR_RETURN(
        middle.source, scope.Reserve(shapes[begin], steps[begin - 1].parts));
    before.target = middle.source;
  }
  if (end < steps.size()) {
    NDFFT_ASSIGN_OR_RETURN(middle.target,
                           scope.Reserve(shapes[end], steps[end - 1].parts));
    after.source = middle.target;
  }
  NDFFT_RETURN_IF_ERROR(scope.AddSteps(steps.first(begin), before));

  const absl::Span<const Step> own = steps.subspan(begin, end - begin);
  DimOrder dims = order();
  dims.erase(std::ranges::find(dims, own[0].dim));
  // Later frames may meet the end of the signal, so they are not alike.
  if (ends.source.frames) {
    dims.erase(std::ranges::find(dims, ends.source.rank() - 2));
  }
  const double bytes =
      Volume(Bounds(shapes[begin], own)) * Element{precision()}.bytes();
  for (const Chunks& chunks :
       CutIntoChunks(shapes[begin], dims, bytes, chip().ChunkBytes())) {
    Ends chunk = {chunks.Of(middle.source), chunks.Of(middle.target),
                  ends.filter, ends.window};
    if (chunk.filter) chunk.filter = chunks.Of(*chunk.filter);
    scope.Repeating(chunks.Turns()).AddPasses(own, chunk);
  }
  return scope.AddSteps(steps.subspan(end), after);
}

void Builder::AddPasses(absl::Span<const Step> steps, const Ends& ends) const {
  int64_t scratch_end = scratch_end_;
  for (Pass& pass : MakePasses(binder_, steps, ends, scratch_end)) {
    pass.beside_previous = beside_previous_;
    Add(Task{.index = program_->passes.size()});
    program_->passes.push_back(std::move(pass));
  }
  program_->scratch_bytes = std::max(program_->scratch_bytes, scratch_end);
}

void Builder::Add(Sum sum) const {
  Add(Task{.is_sum = true, .index = program_->sums.size()});
  program_->sums.push_back(std::move(sum));
}

void Builder::Add(Task task) const {
  (round_ ? program_->rounds[*round_] : program_->rounds.emplace_back())
      .push_back(task);
}

// As DFTs of one point that is never loaded, which can store to planes too.
void Builder::AddZeros(const View& target) const {
  const View lines = Unfolded(target, 0, 1, 0);
  const View nothing = {.operand = {.element = {precision()},
                                    .shape = lines.shape(),
                                    .strides = Shape(lines.rank(), 0)}};
  const Step step = {.dim = target.rank(),
                     .sweep = {.target = {.placement = Whole(1)}}};
  InOrder(OrderOf(target)).AddPasses({step}, {nothing, lines});
}

}  // namespace ndfft::internal
