#include "ndfft/fft/planner/convolution.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/numeric/bits.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/planner/chunks.h"
#include "ndfft/fft/planner/passes.h"
#include "ndfft/fft/planner/placements.h"
#include "ndfft/fft/planner/reduction.h"
#include "ndfft/fft/planner/schedule.h"
#include "ndfft/fft/planner/sort_by.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Blocks of overlap-save are this many times as long as the filter if they fit
// on chip, and no shorter than kShortestBlock. A signal needs kLeastBlocks.
constexpr int64_t kBlockRatio = 8;
constexpr int64_t kShortestBlock = 1024;
constexpr int64_t kLeastBlocks = 8;
constexpr int64_t kBlockAlignment = 16;  // In entries.

// The operands have the output's extents, except along the axes. There both
// have several entries, and the output is a part of the full result.
struct Convolution {
  View signal;
  View taps;
  View output;
  Axes axes = {};  // A length is the least at which no kept value wraps around.
  bool real = false;
};

AxisJob::Side BandSide(int64_t length, int64_t entries, int64_t first = 0) {
  return {{.placement = Band(length, entries, first)}, entries};
}

// Adds the passes that transform `taps`, and returns their spectrum. Entry i is
// point i + delay.
absl::StatusOr<View> AddSpectrum(Builder& builder, const View& taps,
                                 std::vector<ConvolvedAxis> axes,
                                 int64_t delay = 0) {
  for (auto& [job, factors] : axes) {
    job.input = BandSide(job.lines.length, taps.shape()[job.dim], delay);
  }
  const Steps steps = ScheduleSpectrum(axes);
  NDFFT_ASSIGN_OR_RETURN(
      View spectrum,
      builder.Reserve(Shapes(taps.shape(), steps).back(), Parts::kInterleaved));
  NDFFT_RETURN_IF_ERROR(builder.AddSteps(steps, {taps, spectrum}));
  return spectrum;
}

// The filter's spectrum passes through memory, and the signal's need not. This
// ranks the operands by how many distinct lines they have, then by size.
std::pair<double, double> Bulk(const View& view, const Axes& axes) {
  Shape shape = Distinct(view, axes).shape();
  const double size = Volume(shape);
  for (const Axis& axis : axes) shape[axis.dim] = 1;
  return {Volume(shape), size};
}

// Transforms whole axes. Entries past their lengths reach no value that is
// kept.
absl::Status AddWhole(Builder builder, Convolution job) {
  if (Bulk(job.taps, job.axes) > Bulk(job.signal, job.axes)) {
    std::swap(job.signal, job.taps);
  }
  Ends ends = {Trimmed(job.signal, job.axes), job.output};
  SortBy(job.axes,
         [&](const Axis& axis) { return Distance(ends.source, axis.dim); });
  std::vector<ConvolvedAxis> axes;
  for (const Axis& axis : job.axes) {
    Lines lines = LinesAlong(axis.dim, axis.length, builder.precision(), ends);
    lines.real = job.real && &axis == &job.axes.front();
    lines.filtered = &axis == &job.axes.back();
    const int64_t n = lines.length = builder.chip().FastLength(lines);
    ConvolvedAxis& added = axes.emplace_back();
    added.job.dim = axis.dim;
    added.job.lines = lines;
    added.job.input = BandSide(n, ends.source.shape()[axis.dim]);
    added.job.output =
        BandSide(n, job.output.shape()[axis.dim], axis.output_first);
    added.factors = builder.chip().Split(lines);
  }
  NDFFT_ASSIGN_OR_RETURN(
      ends.filter,
      AddSpectrum(builder, Trimmed(Distinct(job.taps, job.axes), job.axes),
                  axes));
  return builder.AddSteps(ScheduleConvolution(axes, job.output.is_real()),
                          ends);
}

// Overlap-save: each block of the signal is convolved circularly, and loses the
// `overlap` values that wrap around. Blocks that lie wholly inside the signal
// and the output are plain strided lines. The few others get passes of their
// own.
class Blocks {
 public:
  // Returns nothing unless there is one axis, with a much shorter filter.
  static std::optional<Blocks> For(const Builder& builder, Convolution job) {
    if (job.axes.size() != 1) return std::nullopt;
    const int dim = job.axes[0].dim;
    if (job.taps.shape()[dim] > job.signal.shape()[dim]) {
      std::swap(job.signal, job.taps);
    }
    const int64_t taps = job.taps.shape()[dim];
    const auto length = static_cast<int64_t>(absl::bit_ceil(
        static_cast<uint64_t>(std::max(kBlockRatio * taps, kShortestBlock))));
    Lines lines =
        LinesAlong(dim, length, builder.precision(), {job.signal, job.output});
    lines.real = job.real;
    lines.filtered = true;
    lines.count *= kLeastBlocks;
    while (lines.length >= 4 * (taps + kBlockAlignment) &&
           builder.chip().Split(lines).size() > 1) {
      lines.length /= 2;
    }
    if (job.output.shape()[dim] < kLeastBlocks * lines.length) {
      return std::nullopt;
    }
    return Blocks(std::move(job), lines, builder.chip().Split(lines));
  }

  absl::Status Add(Builder builder) const {
    const View taps = Unfolded(Distinct(job_.taps, job_.axes), dim_, 1, 0);
    builder = builder.InOrder(OrderOf(Unfolded(job_.output, dim_, 2, hop_)));
    NDFFT_ASSIGN_OR_RETURN(const View spectrum,
                           AddSpectrum(builder, taps, {axis_}, delay_));
    const int64_t samples = job_.signal.shape()[dim_];
    const int64_t kept = job_.output.shape()[dim_];
    const int64_t inner = Start(0) < 0 ? 1 : 0;  // The next starts inside.
    const int64_t inner_end =
        std::min(kept / hop_, (samples - length_ - Start(0)) / hop_ + 1);
    NDFFT_RETURN_IF_ERROR(
        AddBlocks(builder, spectrum, inner, inner_end - inner));
    // Blocks that fit on chip share no scratch.
    if (axis_.factors.size() == 1) builder = builder.BesidePrevious();
    if (inner > 0) NDFFT_RETURN_IF_ERROR(AddBlocks(builder, spectrum, 0, 1));
    for (int64_t block = inner_end; block * hop_ < kept; ++block) {
      NDFFT_RETURN_IF_ERROR(AddBlocks(builder, spectrum, block, 1));
    }
    return absl::OkStatus();
  }

 private:
  // Delaying the filter lets every block start on a pair of reals. What the
  // overlap has to spare lets it start aligned, and the first block of kValid
  // within the signal.
  Blocks(Convolution job, const Lines& lines, const Factors& factors)
      : job_(std::move(job)),
        dim_(job_.axes[0].dim),
        length_(lines.length),
        delay_(job_.axes[0].output_first % 2),
        overlap_((job_.taps.shape()[dim_] + delay_ + kBlockAlignment - 2) /
                 kBlockAlignment * kBlockAlignment),
        hop_(length_ - overlap_) {
    const int64_t aligning = -job_.axes[0].output_first & (kBlockAlignment - 1);
    if (job_.taps.shape()[dim_] - 1 + aligning <= overlap_) delay_ = aligning;
    axis_.job.dim = dim_;
    axis_.job.lines = lines;
    axis_.factors = factors;
  }

  // The sample at which a block starts.
  int64_t Start(int64_t block) const {
    return job_.axes[0].output_first + delay_ + block * hop_ - overlap_;
  }

  absl::Status AddBlocks(const Builder& builder, const View& spectrum,
                         int64_t first, int64_t count) const {
    const int64_t begin = std::max<int64_t>(Start(first), 0);
    const int64_t end =
        std::min(Start(first) + length_, job_.signal.shape()[dim_]);
    const int64_t kept =
        std::min(hop_, job_.output.shape()[dim_] - first * hop_);
    ConvolvedAxis axis = axis_;
    axis.job.input = BandSide(length_, end - begin, begin - Start(first));
    axis.job.output = BandSide(length_, kept, overlap_);
    const Steps steps = ScheduleConvolution({axis}, job_.output.is_real());
    const View source = Unfolded(Sliced(job_.signal, dim_, begin, end - begin),
                                 dim_, count, hop_);
    const View target = Unfolded(Sliced(job_.output, dim_, first * hop_, kept),
                                 dim_, count, hop_);
    // Blocks that do not fit on chip need scratch.
    const bool whole = steps.size() == 1 || builder.repeats();
    DimOrder dims = builder.order();
    dims.erase(std::ranges::find(dims, dim_));
    const double bytes =
        whole ? 0
              : Volume(source.shape()) * Element{builder.precision()}.bytes();
    for (const Chunks& chunks : CutIntoChunks(source.shape(), dims, bytes,
                                              builder.chip().ChunkBytes())) {
      NDFFT_RETURN_IF_ERROR(
          builder.Repeating(chunks.Turns())
              .AddSteps(steps, {chunks.Of(source), chunks.Of(target),
                                chunks.Of(spectrum)}));
    }
    return absl::OkStatus();
  }

  Convolution job_;
  ConvolvedAxis axis_;
  int dim_;
  int64_t length_;
  int64_t delay_;
  int64_t overlap_;
  int64_t hop_;
};

absl::Status AddUnsummed(const Builder& builder, const Convolution& job) {
  if (job.axes.empty()) {
    builder.Add(builder.Bind({job.signal, job.taps, job.output}));
    return absl::OkStatus();
  }
  const std::optional<Blocks> blocks = Blocks::For(builder, job);
  return blocks ? blocks->Add(builder) : AddWhole(builder, job);
}

// Cuts the output to the full result, and keeps the axes that need a transform.
// Along the others an operand has one entry, so they are a broadcast product,
// or the output has, so they are a sum.
Convolution Essentials(Convolution job, const Axes& axes) {
  for (Axis axis : axes) {
    const int dim = axis.dim;
    const int64_t skipped = std::max<int64_t>(-axis.output_first, 0);
    const int64_t first = axis.output_first + skipped;
    const int64_t kept =
        std::min(job.output.shape()[dim] - skipped, axis.length - first);
    job.output = Sliced(job.output, dim, skipped, kept);
    if (job.taps.shape()[dim] == 1) {
      job.signal = Sliced(job.signal, dim, first, kept);
    } else if (job.signal.shape()[dim] == 1) {
      job.taps = Sliced(job.taps, dim, first, kept);
    } else if (kept == 1) {
      const int64_t begin =
          std::max<int64_t>(first + 1 - job.taps.shape()[dim], 0);
      const int64_t end = std::min(first + 1, job.signal.shape()[dim]);
      job.signal = Sliced(job.signal, dim, begin, end - begin);
      job.taps =
          Flipped(Sliced(job.taps, dim, first + 1 - end, end - begin), dim);
    } else {
      axis.output_first = first;
      axis.length = std::max(axis.length - first, first + kept);
      job.axes.push_back(axis);
    }
  }
  job.signal = Broadcast(job.signal, job.taps.shape());
  job.taps = Broadcast(job.taps, job.signal.shape());
  return job;
}

}  // namespace

absl::Status AddConvolution(const Builder& builder, const Transform& transform,
                            const Filter& filter) {
  const auto view = [&](Slot slot, const Operand& operand, bool reversed) {
    const View plain = ViewOf(slot, operand);
    return reversed ? Reversed(plain, transform.axes) : plain;
  };
  const View output = ViewOf(Slot::kOutput, transform.output);
  const Convolution job = Essentials(
      {.signal = view(Slot::kInput, transform.input, filter.input_reversed),
       .taps = view(Slot::kFilter, filter.operand, filter.reversed),
       .output = output,
       .real = transform.domain != Domain::kComplex},
      transform.axes);
  if (job.output.shape() != output.shape()) builder.AddZeros(output);

  Shape shape = job.signal.shape();
  for (const Axis& axis : job.axes) {
    shape[axis.dim] = job.output.shape()[axis.dim];
  }
  if (shape == job.output.shape()) return AddUnsummed(builder, job);
  return AddReduction(builder, shape, job.axes, job.signal, job.output,
                      [&](Builder& round, const Chunks& chunks,
                          const Shape& part) -> absl::StatusOr<Terms> {
                        NDFFT_ASSIGN_OR_RETURN(
                            const View terms,
                            round.Reserve(part, output.operand.element.parts));
                        NDFFT_RETURN_IF_ERROR(AddUnsummed(
                            round, {chunks.Of(job.signal), chunks.Of(job.taps),
                                    terms, job.axes, job.real}));
                        return Terms{terms};
                      });
}

}  // namespace ndfft::internal
