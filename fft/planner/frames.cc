// A place is a sample's index plus the margin, so frame f starts at place
// f * hop.

#include "ndfft/fft/planner/frames.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "ndfft/fft/planner/chunks.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Some samples of a signal, and the frames that hold them. Each further turn
// lies `frames_per_turn` on.
struct Stretch {
  int64_t first_sample = 0;
  int64_t samples = 0;
  int64_t first_frame = 0;
  int64_t frames = 0;
  int64_t turns = 1;
  int64_t frames_per_turn = 0;
};

class Framer {
 public:
  Framer(const Request& request, const Transform& transform,
         const Framing& framing)
      : request_(request),
        framing_(framing),
        input_(ViewOf(Slot::kInput, transform.input)),
        output_(ViewOf(Slot::kOutput, transform.output)),
        window_(ViewOf(Slot::kWindow, framing.window)),
        dim_(request.axes[0].dim - 1),
        length_(request.axes[0].length) {
    if (transform.filter) {
      response_ = ViewOf(Slot::kFilter, transform.filter->operand);
    }
    const View& spectra = response_            ? *response_
                          : framing.cuts_input ? output_
                                               : input_;
    frames_ = spectra.shape()[dim_];
    samples_ = (framing.cuts_input ? input_ : output_).shape()[dim_];
    // A hop may be as large as 2^32, so this is safe only in floating point.
    const double span =
        static_cast<double>(frames_ - 1) * static_cast<double>(framing.hop) +
        static_cast<double>(length_ - framing.margin);
    covered_ = static_cast<int64_t>(std::min(span, 0x1p62));
    // The mirror image of a lone frame's start may lie past its end.
    if (framing.reflects) covered_ = std::max(covered_, framing.margin + 1);
    covered_ = std::min(covered_, samples_);
  }

  absl::Status Cut(Builder builder) const {
    View signal = input_;
    if (framing_.normalizes) {
      NDFFT_ASSIGN_OR_RETURN(signal, AddNormalized(builder));
    }
    const Ends ends = {
        .source = AsFrames(signal), .target = output_, .window = window_};
    return builder.AddSteps(ScheduleTransform(request_, ends, builder.chip()),
                            ends);
  }

  // The first and the last stretch have the signal's edges. All between are
  // alike, so they take turns.
  absl::Status Join(const Builder& builder) const {
    if (covered_ < samples_) {
      builder.AddZeros(Sliced(output_, dim_, covered_, samples_ - covered_));
    }
    const int64_t hop = framing_.hop;
    const int64_t step = std::max(
        2 * ((length_ + hop - 1) / hop),
        builder.chip().ChunkBytes() /
            (FrameBytes(builder) + hop * BytesOf(builder.precision())));
    const int64_t whole = covered_ / hop / step - 1;
    if (whole < 1) return AddStretch(builder, StretchOf(0, covered_));
    NDFFT_RETURN_IF_ERROR(AddStretch(builder, StretchOf(0, step * hop)));
    if (whole > 1) {
      Stretch middle = StretchOf(step * hop, 2 * step * hop);
      middle.turns = whole - 1;
      middle.frames_per_turn = step;
      NDFFT_RETURN_IF_ERROR(AddStretch(builder, middle));
    }
    return AddStretch(builder, StretchOf(whole * step * hop, covered_));
  }

 private:
  Parts parts() const {
    return output_.is_real() ? Parts::kReal : Parts::kInterleaved;
  }

  int64_t FrameBytes(const Builder& builder) const {
    return length_ * Element{builder.precision(), parts()}.bytes();
  }

  View AsFrames(const View& signal) const {
    const int64_t samples = signal.shape()[dim_];
    View frames = Unfolded(signal, dim_, length_, 1);
    frames.operand.shape[dim_] = frames_;
    frames.operand.strides[dim_] = 0;
    frames.frames = {samples, framing_.hop, framing_.margin, framing_.reflects};
    return frames;
  }

  Stretch StretchOf(int64_t begin, int64_t end) const {
    const int64_t hop = framing_.hop;
    const int64_t first =
        begin == 0 ? 0 : (begin + framing_.margin - length_ + hop) / hop;
    const bool mirrors_end = framing_.reflects && end == covered_;
    const int64_t last =
        mirrors_end ? frames_ - 1
                    : std::min(frames_ - 1, (end - 1 + framing_.margin) / hop);
    return {begin, end - begin, first, last + 1 - first};
  }

  // Which taps of the stretch's frames fall on each of its samples.
  Overlap OverlapOf(const Stretch& stretch) const {
    const int64_t taps = window_.shape()[0];
    const int64_t margin = framing_.margin;
    const int64_t first = stretch.first_sample;
    // The place of sample 0, counted from the first tap of the first frame.
    const int64_t zero =
        margin - stretch.first_frame * framing_.hop - (length_ - taps) / 2;
    Overlap overlap = {
        framing_.hop, taps, {{0, stretch.samples, zero + first}}};
    if (!framing_.reflects) return overlap;
    if (first == 0) overlap.runs.push_back({1, margin + 1, zero, -1});
    if (first + stretch.samples == covered_) {
      const int64_t last = samples_ - 1 - first;
      overlap.runs.push_back(
          {last - margin, last, zero + first + 2 * last, -1});
    }
    return overlap;
  }

  // The sum over frames of `terms` times the window. The views have the shape
  // of a signal. `frame_stride` leads from one frame of the terms to the next.
  Sum Overlapped(const Builder& builder, Summands views, const Stretch& stretch,
                 int64_t frame_stride, int64_t tap_stride) const {
    View window = window_;
    window.operand.shape = views.target.shape();
    window.operand.strides.assign(views.target.rank(), 0);
    views.weights = window;
    Sum sum = builder.Bind(views, /*along_last=*/true);
    sum.terms.stride = tap_stride;
    sum.weights->stride = window_.Stride(0).real;  // NOLINT: set just above.
    sum.overlap = OverlapOf(stretch);
    sum.over = {stretch.frames, {.source = frame_stride}};
    return sum;
  }

  // Returns the reciprocal of each sample's envelope.
  absl::StatusOr<View> AddEnvelope(Builder& builder,
                                   const Stretch& stretch) const {
    Builder line = builder.InOrder({0});
    NDFFT_ASSIGN_OR_RETURN(View gains,
                           line.Reserve({stretch.samples}, Parts::kReal));
    View window = window_;
    window.operand.strides = {0};
    Sum sum = Overlapped(line, {.terms = window, .target = gains}, stretch, 0,
                         window_.Stride(0).real);
    sum.inverts = true;
    line.Add(sum);
    builder = line.InOrder(builder.order());
    return gains;
  }

  // Returns the input, divided by its envelope.
  absl::StatusOr<View> AddNormalized(Builder& builder) const {
    NDFFT_ASSIGN_OR_RETURN(const View gains,
                           AddEnvelope(builder, StretchOf(0, covered_)));
    const View terms = Sliced(input_, dim_, 0, covered_);
    Builder rows = builder.InOrder(RowMajor(terms.rank()));
    NDFFT_ASSIGN_OR_RETURN(
        View target, rows.Reserve(terms.shape(), terms.operand.element.parts));
    rows.Add(rows.Bind({.terms = terms, .target = target, .gains = gains},
                       /*along_last=*/true));
    builder = rows.InOrder(builder.order());
    return target;
  }

  absl::Status AddStretch(Builder builder, const Stretch& stretch) const {
    std::optional<View> gains;
    if (framing_.normalizes) {
      NDFFT_ASSIGN_OR_RETURN(gains, AddEnvelope(builder, stretch));
    }
    builder = builder.InOrder(RowMajor(dim_ + 2));
    Shape shape = output_.shape();
    shape[dim_] = stretch.frames;
    DimOrder batch = OrderOf(output_);
    batch.erase(std::ranges::find(batch, dim_));
    const double bytes =
        Volume(shape) * static_cast<double>(FrameBytes(builder));
    for (const Chunks& chunks :
         CutIntoChunks(shape, batch, bytes, builder.chip().ChunkBytes())) {
      Shape turns = chunks.Turns();
      turns.push_back(stretch.turns);
      NDFFT_RETURN_IF_ERROR(
          AddChunks(builder.Repeating(turns), chunks, stretch, gains));
    }
    return absl::OkStatus();
  }

  absl::Status AddChunks(Builder round, const Chunks& chunks,
                         const Stretch& stretch,
                         const std::optional<View>& gains) const {
    const auto frames_of = [&](const View& view) {
      return Turning(
          Sliced(chunks.Of(view), dim_, stretch.first_frame, stretch.frames),
          dim_, stretch.frames_per_turn);
    };
    Ends ends = {.source = frames_of(response_ ? AsFrames(input_) : input_),
                 .window = window_};
    if (response_) ends.filter = frames_of(*response_);
    Shape shape = ends.source.shape();
    shape.back() = length_;
    NDFFT_ASSIGN_OR_RETURN(ends.target, round.Reserve(shape, parts()));
    const auto schedule = response_ ? ScheduleResponse : ScheduleTransform;
    NDFFT_RETURN_IF_ERROR(
        round.AddSteps(schedule(request_, ends, round.chip()), ends));

    const View target = Turning(
        Sliced(chunks.Of(output_), dim_, stretch.first_sample, stretch.samples),
        dim_, stretch.frames_per_turn * framing_.hop);
    const int64_t taps = window_.shape()[0];
    View terms = Sliced(ends.target, dim_ + 1, (length_ - taps) / 2, taps);
    terms.operand.strides[dim_] = 0;
    round.Add(
        Overlapped(round, {terms, {}, target, gains}, stretch, length_, 1));
    return absl::OkStatus();
  }

  static DimOrder RowMajor(int rank) {
    DimOrder order;
    while (rank-- > 0) order.push_back(rank);
    return order;
  }

  const Request& request_;
  const Framing& framing_;
  View input_;
  View output_;
  View window_;
  std::optional<View> response_;
  int dim_;  // Of the frames, and of a signal's samples.
  int64_t length_;
  int64_t frames_;
  int64_t samples_;
  int64_t covered_;  // The samples up to the end of the last frame.
};

}  // namespace

absl::Status AddFramed(const Builder& builder, const Request& request,
                       const Transform& transform, const Framing& framing) {
  const Framer framer(request, transform, framing);
  return framing.joins_output ? framer.Join(builder) : framer.Cut(builder);
}

}  // namespace ndfft::internal
