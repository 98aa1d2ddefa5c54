#include "ndfft/fft/planner/planner.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/planner/builder.h"
#include "ndfft/fft/planner/convolution.h"
#include "ndfft/fft/planner/frames.h"
#include "ndfft/fft/planner/reduction.h"
#include "ndfft/fft/planner/schedule.h"
#include "ndfft/fft/planner/view.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

bool HasFilter(const Transform& transform, Filter::Kind kind) {
  return transform.filter && transform.filter->kind == kind;
}

Request RequestOf(const Transform& transform) {
  const auto& [domain, inverse, scale, edge_weight, axes, input, output,
               overwrites_input, cosine, filter, framing] = transform;
  return {domain, inverse, scale, edge_weight, axes, transform.precision(),
          cosine};
}

View TrimmedInput(const Transform& transform, Slot slot,
                  const Operand& operand) {
  return Trimmed(ViewOf(slot, operand), transform.axes,
                 transform.domain == Domain::kComplexToReal,
                 &Axis::input_centered);
}

View TrimmedOutput(const Transform& transform) {
  const bool halved = transform.domain == Domain::kRealToComplex &&
                      !HasFilter(transform, Filter::Kind::kResponse);
  return Trimmed(ViewOf(Slot::kOutput, transform.output), transform.axes,
                 halved, &Axis::output_centered);
}

// Along an axis where the response is flat, a DFT and its inverse cancel but
// for their length. `a` and `b` are the two operands that are signals. The last
// axis stays, as it may be the halved one.
Request WithoutFlatAxes(Request request, const View& response, const View& a,
                        const View& b) {
  Axes kept;
  for (const Axis& axis : request.axes) {
    if (&axis != &request.axes.back() && response.shape()[axis.dim] == 1 &&
        a.shape()[axis.dim] == b.shape()[axis.dim]) {
      request.scale *= static_cast<double>(axis.length);
    } else {
      kept.push_back(axis);
    }
  }
  request.axes = kept;
  return request;
}

// The extents of whole spectra of two operands that broadcast.
Shape SpectrumShape(const Request& request, const View& a, const View& b) {
  Shape shape = Broadcast(a, b.shape()).shape();
  for (const Axis& axis : request.axes) {
    shape[axis.dim] =
        Bins(axis, request.axes, request.domain != Domain::kComplex);
  }
  return shape;
}

// `shape`, with the extents of `view` along the axes.
Shape WithAxesOf(Shape shape, const View& view, const Axes& axes) {
  for (const Axis& axis : axes) shape[axis.dim] = view.shape()[axis.dim];
  return shape;
}

absl::Status AddTransform(const Builder& builder, const Request& request,
                          Ends ends) {
  if (request.cosine && !ends.source.is_real()) {
    ends = {AsParts(ends.source), AsParts(ends.target)};
    return AddTransform(builder.InOrder(OrderOf(ends.target)), request, ends);
  }
  return builder.AddSteps(ScheduleTransform(request, ends, builder.chip()),
                          ends);
}

absl::Status AddResponse(const Builder& builder, const Request& request,
                         View input, View response, const View& output) {
  const Shape spectra = SpectrumShape(request, input, response);
  input = Broadcast(input, WithAxesOf(spectra, input, request.axes));
  response = Broadcast(response, spectra);
  const auto add = [&](const Builder& to, const Ends& ends) {
    return to.AddSteps(ScheduleResponse(request, ends, to.chip()), ends);
  };
  const Shape shape = WithAxesOf(spectra, output, request.axes);
  if (shape == output.shape()) return add(builder, {input, output, response});
  return AddReduction(
      builder, shape, request.axes, input, output,
      [&](Builder& round, const Chunks& chunks,
          const Shape& part) -> absl::StatusOr<Terms> {
        NDFFT_ASSIGN_OR_RETURN(
            const View terms,
            round.Reserve(part, output.operand.element.parts));
        NDFFT_RETURN_IF_ERROR(
            add(round, {chunks.Of(input), terms, chunks.Of(response)}));
        return Terms{terms};
      });
}

// The scale and the edge weight go with the input's spectrum.
absl::Status AddCrossSpectrum(const Builder& builder, const Request& request,
                              const Filter& filter, const View& input,
                              const View& signal, const View& output) {
  const Shape shape = SpectrumShape(request, input, signal);
  Request unscaled = request;
  unscaled.scale = unscaled.edge_weight = 1;
  const auto make_terms = [&](Builder& round, const Chunks& chunks,
                              const Shape& part) -> absl::StatusOr<Terms> {
    const auto spectrum = [&](const View& view, const Request& how,
                              bool conjugate) -> absl::StatusOr<View> {
      View source =
          chunks.Of(Broadcast(view, WithAxesOf(shape, view, request.axes)));
      Shape own = part;
      for (int dim = 0; dim < view.rank(); ++dim) {
        const bool is_axis =
            std::ranges::count(request.axes, dim, &Axis::dim) > 0;
        if (view.shape()[dim] == 1 && !is_axis) {
          source.operand.shape[dim] = own[dim] = 1;
        }
      }
      NDFFT_ASSIGN_OR_RETURN(View bins,
                             round.Reserve(own, Parts::kInterleaved));
      NDFFT_RETURN_IF_ERROR(AddTransform(round, how, {source, bins}));
      bins.conjugate = conjugate;
      return Broadcast(bins, part);
    };
    Terms terms;
    NDFFT_ASSIGN_OR_RETURN(terms.values,
                           spectrum(input, request, filter.input_reversed));
    NDFFT_ASSIGN_OR_RETURN(terms.weights,
                           spectrum(signal, unscaled, filter.reversed));
    return terms;
  };
  return AddReduction(builder, shape, request.axes, input, output, make_terms);
}

absl::Status AddTasks(const Builder& builder, const Transform& transform) {
  const std::optional<Filter>& filter = transform.filter;
  const View whole = ViewOf(Slot::kOutput, transform.output);
  if (IsEmpty({.operand = transform.input}) ||
      (filter && IsEmpty({.operand = filter->operand}))) {
    builder.AddZeros(whole);
    return absl::OkStatus();
  }
  const Request request = RequestOf(transform);
  if (transform.framing) {
    return AddFramed(builder, request, transform, *transform.framing);
  }
  if (filter && filter->kind == Filter::Kind::kTaps) {
    return AddConvolution(builder, transform, *filter);
  }
  View input = TrimmedInput(transform, Slot::kInput, transform.input);
  const View output = TrimmedOutput(transform);
  if (output.shape() != whole.shape()) builder.AddZeros(whole);
  if (!filter) {
    input.expendable = transform.overwrites_input;
    return AddTransform(builder, request, {input, output});
  }
  if (filter->kind == Filter::Kind::kSignal) {
    const View signal = TrimmedInput(transform, Slot::kFilter, filter->operand);
    // Parseval's theorem needs just one of the two to be conjugated.
    const bool correlates = filter->reversed != filter->input_reversed;
    return AddCrossSpectrum(
        builder,
        correlates ? WithoutFlatAxes(request, output, input, signal) : request,
        *filter, input, signal, output);
  }
  const View response = ViewOf(Slot::kFilter, filter->operand);
  return AddResponse(
      builder, WithoutFlatAxes(request, response, input, output), input,
      filter->reversed ? Reversed(response, {}) : response, output);
}

}  // namespace

absl::StatusOr<Program> PlanProgram(const Transform& transform,
                                    const Chip& chip) {
  Program program;
  const Builder builder(chip, transform.precision(), program);
  NDFFT_RETURN_IF_ERROR(AddTasks(
      builder.InOrder(OrderOf(ViewOf(Slot::kOutput, transform.output))),
      transform));
  return program;
}

// Entries past the last point of an axis are zeroed before the input is read,
// frames and a convolution's blocks overlap, and a cross spectrum is summed.
bool CanRunInPlace(const Transform& transform) {
  const bool filters =
      !transform.filter || HasFilter(transform, Filter::Kind::kResponse);
  return filters && !transform.framing &&
         TrimmedOutput(transform).shape() == transform.output.shape;
}

}  // namespace ndfft::internal
