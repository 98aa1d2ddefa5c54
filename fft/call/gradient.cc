#include "ndfft/fft/call/gradient.h"

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/call/invalid.h"
#include "ndfft/fft/call/operands.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"

namespace ndfft::internal {
namespace {

bool IsReal(const Operand& operand) {
  return operand.element.parts == Parts::kReal;
}

absl::Status CheckHasGradient(const Transform& transform, int which) {
  const Slots slots = SlotsOf(transform);
  if (which < 0 || which >= std::ssize(slots)) {
    return Invalid("which is %d, but the plan has operands 0 to %d", which,
                   slots.size() - 1);
  }
  if (slots[which] == Slot::kWindow) {
    return Invalid("which is %d, but a window has no gradient", which);
  }
  const DType dtype = DTypeOf(OperandIn(transform, slots[which]).element);
  if (IsInteger(dtype)) {
    return Invalid("operand %d is %v, but integers have no gradient", which,
                   dtype);
  }
  if (transform.filter &&
      (transform.framing || transform.filter->kind == Filter::Kind::kSignal)) {
    return Invalid(
        "the plan gives the gradient of a response or of a power spectrogram, "
        "and has none of its own");
  }
  return absl::OkStatus();
}

// A real output counts each bin twice, once for its mirror image, except for
// the edges, which have none. A real input gives each bin once.
void WeighBins(Transform& transform, double weight) {
  transform.scale *= weight;
  transform.edge_weight /= weight;
}

// The matrix of types 1 and 3 counts its edge terms once and the others twice.
Cosine Transposed(Cosine cosine) {
  if (cosine.type == 2 || cosine.type == 3) cosine.type = 5 - cosine.type;
  cosine.output_edge =
      std::exchange(cosine.input_edge, 2 * cosine.output_edge) / 2;
  return cosine;
}

Transform Adjoint(Transform t) {
  std::swap(t.input, t.output);
  if (t.cosine) {
    t.cosine = Transposed(*t.cosine);
    return t;
  }
  t.inverse = !t.inverse;
  for (Axis& axis : t.axes) {
    std::swap(axis.input_tail, axis.output_tail);
    std::swap(axis.input_centered, axis.output_centered);
  }
  if (t.domain != Domain::kComplex) {
    const bool from_real = t.domain == Domain::kRealToComplex;
    t.domain = from_real ? Domain::kComplexToReal : Domain::kRealToComplex;
    WeighBins(t, from_real ? 0.5 : 2);
  }
  if (t.framing) std::swap(t.framing->cuts_input, t.framing->joins_output);
  return t;
}

// The adjoint of the spectra, applied to 2 * gradient * spectra.
Transform PowerGradient(Transform t, Framing framing) {
  t.filter = {.kind = Filter::Kind::kResponse,
              .operand = std::exchange(t.output, t.input)};
  t.filter->operand.element.parts = Parts::kReal;
  framing.joins_output = true;
  t.framing = framing;
  (t.domain == Domain::kComplex ? t.scale : t.edge_weight) *= 2;
  return t;
}

// The output's gradient, correlated with the other operand. If the wanted one
// was reversed, so is all of that.
Transform ConvolutionGradient(Transform t, Filter filter, Slot wanted) {
  if (wanted == Slot::kFilter) {
    std::swap(t.input, filter.operand);
    std::swap(filter.input_reversed, filter.reversed);
  }
  std::swap(t.input, t.output);
  filter.reversed = filter.reversed == filter.input_reversed;
  for (Axis& axis : t.axes) {
    const int64_t taps = filter.operand.shape[axis.dim];
    const int64_t first = taps - 1 - axis.output_first;
    axis.length = t.input.shape[axis.dim] + taps - 1;
    axis.output_first = filter.input_reversed
                            ? axis.length - first - t.output.shape[axis.dim]
                            : first;
  }
  t.domain = IsReal(t.input) && IsReal(filter.operand) ? Domain::kRealToComplex
                                                       : Domain::kComplex;
  t.filter = std::move(filter);
  return t;
}

Transform ResponseGradient(Transform t, Filter filter, Slot wanted) {
  if (wanted == Slot::kFilter) {
    std::swap(t.input, filter.operand);
    filter.kind = Filter::Kind::kSignal;
    filter.input_reversed = filter.reversed;
    if (t.domain != Domain::kComplex) WeighBins(t, 2);
  }
  std::swap(t.input, t.output);
  filter.reversed = !filter.reversed;
  t.filter = std::move(filter);
  return t;
}

Transform Differentiated(const Transform& t, Slot wanted) {
  if (t.framing && !IsLinear(t)) return PowerGradient(t, *t.framing);
  if (!t.filter) return Adjoint(t);
  return t.filter->kind == Filter::Kind::kTaps
             ? ConvolutionGradient(t, *t.filter, wanted)
             : ResponseGradient(t, *t.filter, wanted);
}

}  // namespace

absl::StatusOr<Transform> GradientOf(const Transform& transform, int which) {
  NDFFT_RETURN_IF_ERROR(CheckHasGradient(transform, which));
  Transform gradient = Differentiated(transform, SlotsOf(transform)[which]);
  for (const Slot slot : SlotsOf(gradient)) {
    Operand& operand = OperandIn(gradient, slot);
    operand = RowMajorOperand(operand.element, operand.shape);
  }
  const Shape shape = gradient.output.shape;
  NDFFT_RETURN_IF_ERROR(SetOutput(gradient.output.element, shape, gradient));
  return gradient;
}

}  // namespace ndfft::internal
