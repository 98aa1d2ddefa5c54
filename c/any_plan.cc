#include "ndfft/c/any_plan.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/strings/str_format.h"
#include "ndfft/c/tensors.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::c {
namespace {

using Specs = absl::Span<const TensorSpec>;

// An ndfft_options that has been checked, and gives each operator's C++ ones.
// A C enumerator has the number of its C++ namesake, and both only grow at the
// end.
class Options {
 public:
  static absl::StatusOr<Options> Check(const ndfft_options& c, Specs operands);

  bool is_fft() const { return c_.op <= NDFFT_OP_IHFFTN; }
  bool is_dct() const { return !is_fft() && c_.op <= NDFFT_OP_IDSTN; }
  bool is_planar() const { return is_fft() && c_.planar == NDFFT_YES; }

  int operand_count() const {
    if (!is_fft() && !is_dct()) return 2;
    const bool real = c_.op == NDFFT_OP_RFFTN || c_.op == NDFFT_OP_IHFFTN;
    return is_planar() && !real ? 2 : 1;
  }
  int output_count() const {
    const bool real = c_.op == NDFFT_OP_IRFFTN || c_.op == NDFFT_OP_HFFTN;
    return is_planar() && !real ? 2 : 1;
  }

  // The operator's place in the family that starts at `first`.
  template <typename Kind>
  Kind KindFrom(int first) const {
    return static_cast<Kind>(c_.op - first);
  }

  FftOptions fft() const {
    return {.axes = List(c_.axes),
            .lengths = List(c_.lengths),
            .modes = List(c_.modes),
            .norm = static_cast<FftNorm>(c_.norm),
            .engine = static_cast<FftEngine>(c_.engine),
            .centering = static_cast<FftCentering>(c_.centering),
            .precision = precision_};
  }
  DctOptions dct() const {
    return {.type = c_.dct_type == 0 ? 2 : c_.dct_type,
            .axes = List(c_.axes),
            .lengths = List(c_.lengths),
            .norm = static_cast<FftNorm>(c_.norm),
            .orthogonalize = Choice(c_.orthogonalize),
            .precision = precision_};
  }
  ConvolveOptions convolve() const {
    return {.axes = List(c_.axes),
            .mode = static_cast<ConvolveMode>(c_.convolve_mode),
            .precision = precision_};
  }
  SpectralFilterOptions filter() const {
    return {.axes = List(c_.axes),
            .lengths = List(c_.lengths),
            .onesided = Choice(c_.onesided),
            .precision = precision_};
  }
  StftOptions stft() const {
    return {.hop = c_.hop,
            .fft_length = c_.fft_length,
            .center = c_.center != NDFFT_NO,
            .onesided = Choice(c_.onesided),
            .edges = static_cast<StftEdges>(c_.edges),
            .precision = precision_};
  }

 private:
  explicit Options(const ndfft_options& c) : c_(c) {}

  Dims List(const int64_t* values) const {
    return values ? Dims(values, values + c_.axis_count) : Dims();
  }
  static std::optional<bool> Choice(int32_t value) {
    if (value == NDFFT_DEFAULT) return std::nullopt;
    return value == NDFFT_YES;
  }

  ndfft_options c_;
  std::optional<DType> precision_;
};

absl::Status CheckRanges(const ndfft_options& c) {
  const bool has_list = c.axes || c.lengths || c.modes;
  const struct {
    std::string_view name;
    int32_t value, least, most;
  } fields[] = {
      {"op", c.op, NDFFT_OP_FFTN, NDFFT_OP_ISTFT},
      {"axis_count", c.axis_count, has_list, has_list ? NDFFT_MAX_RANK : 0},
      {"norm", c.norm, 0, NDFFT_NORM_NONE},
      {"centering", c.centering, 0, NDFFT_CENTERING_BOTH},
      {"engine", c.engine, 0, NDFFT_ENGINE_CUFFT},
      {"planar", c.planar, 0, NDFFT_NO},
      {"orthogonalize", c.orthogonalize, 0, NDFFT_NO},
      {"convolve_mode", c.convolve_mode, 0, NDFFT_CONVOLVE_VALID},
      {"onesided", c.onesided, 0, NDFFT_NO},
      {"center", c.center, 0, NDFFT_NO},
      {"edges", c.edges, 0, NDFFT_EDGES_ZERO},
      {"reserved", c.reserved, 0, 0}};
  for (const auto [name, value, least, most] : fields) {
    if (value >= least && value <= most) continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("options.%s is %d, but must be from %d to %d", name,
                        value, least, most));
  }
  return absl::OkStatus();
}

absl::Status CheckCount(size_t given, int wanted, std::string_view what) {
  if (given == static_cast<size_t>(wanted)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "there are %d %s, but the operator has %d", given, what, wanted));
}

absl::Status CheckPlanes(const TensorSpec& real, const TensorSpec& imag) {
  if (!IsComplex(real.dtype) && real.dtype == imag.dtype &&
      real.shape == imag.shape) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "the planes are %v and %v, but must have one shape and one real type",
      real, imag));
}

absl::StatusOr<Options> Options::Check(const ndfft_options& c, Specs operands) {
  NDFFT_RETURN_IF_ERROR(CheckRanges(c));
  Options options(c);
  if (c.precision.bits != 0) {
    NDFFT_ASSIGN_OR_RETURN(options.precision_, ImportType(c.precision));
  }
  NDFFT_RETURN_IF_ERROR(
      CheckCount(operands.size(), options.operand_count(), "operands"));
  if (options.is_planar()) {
    NDFFT_RETURN_IF_ERROR(CheckPlanes(operands.front(), operands.back()));
  }
  return options;
}

template <typename Plan>
absl::StatusOr<OperatorPlan> Erased(absl::StatusOr<Plan> plan) {
  if (!plan.ok()) return plan.status();
  return OperatorPlan(*plan);
}

absl::StatusOr<OperatorPlan> CreateInterleaved(Device device,
                                               const ndfft_options& c,
                                               const Options& o, Specs x,
                                               DimSpan strides) {
  if (o.is_fft()) {
    return Erased(NdFftPlan::Create(
        device, x[0], o.KindFrom<FftKind>(NDFFT_OP_FFTN), o.fft(), strides));
  }
  if (o.is_dct()) {
    return Erased(DctPlan::Create(
        device, x[0], o.KindFrom<DctKind>(NDFFT_OP_DCTN), o.dct(), strides));
  }
  switch (c.op) {
    case NDFFT_OP_CONVOLVE:
    case NDFFT_OP_CORRELATE:
      return Erased(ConvolvePlan::Create(
          device, x[0], x[1], o.KindFrom<ConvolveKind>(NDFFT_OP_CONVOLVE),
          o.convolve(), strides));
    case NDFFT_OP_SPECTRAL_FILTER:
      return Erased(
          SpectralFilterPlan::Create(device, x[0], x[1], o.filter(), strides));
    case NDFFT_OP_ISTFT:
      return Erased(IstftPlan::Create(device, x[0], x[1], o.stft(),
                                      c.signal_length, strides));
    default:
      return Erased(StftPlan::Create(device, x[0], x[1],
                                     o.KindFrom<StftKind>(NDFFT_OP_STFT),
                                     o.stft(), strides));
  }
}

}  // namespace

absl::StatusOr<TensorSpec> AnyPlan::Infer(const ndfft_options& c, Specs x) {
  NDFFT_ASSIGN_OR_RETURN(const Options o, Options::Check(c, x));
  if (o.is_fft()) {
    // These kinds take real values too, so a plane can stand for both.
    NDFFT_ASSIGN_OR_RETURN(
        TensorSpec output,
        InferFftOutput(x[0], o.KindFrom<FftKind>(NDFFT_OP_FFTN), o.fft()));
    if (o.is_planar()) output.dtype = RealDType(output.dtype);
    return output;
  }
  if (o.is_dct()) {
    return InferDctOutput(x[0], o.KindFrom<DctKind>(NDFFT_OP_DCTN), o.dct());
  }
  switch (c.op) {
    case NDFFT_OP_CONVOLVE:
    case NDFFT_OP_CORRELATE:
      return InferConvolveOutput(x[0], x[1], o.convolve());
    case NDFFT_OP_SPECTRAL_FILTER:
      return InferSpectralFilterOutput(x[0], x[1], o.filter());
    case NDFFT_OP_ISTFT:
      return InferIstftOutput(x[0], x[1], o.stft(), c.signal_length);
    default:
      return InferStftOutput(x[0], x[1], o.KindFrom<StftKind>(NDFFT_OP_STFT),
                             o.stft());
  }
}

absl::StatusOr<AnyPlan> AnyPlan::Create(Device device, const ndfft_options& c,
                                        Specs operands, DimSpan strides) {
  NDFFT_ASSIGN_OR_RETURN(const Options o, Options::Check(c, operands));
  if (!o.is_planar()) {
    NDFFT_ASSIGN_OR_RETURN(OperatorPlan plan,
                           CreateInterleaved(device, c, o, operands, strides));
    return AnyPlan(std::move(plan));
  }
  PlanarStrides planes = {.output = Dims(strides.begin(), strides.end())};
  if (operands.size() == 2) planes.input_imag = operands[1].strides;
  NDFFT_ASSIGN_OR_RETURN(
      const NdFftPlan plan,
      NdFftPlan::CreatePlanar(device, operands[0],
                              o.KindFrom<FftKind>(NDFFT_OP_FFTN), o.fft(),
                              planes));
  return AnyPlan(Planar{plan, o.operand_count(), o.output_count()});
}

absl::StatusOr<AnyPlan> AnyPlan::Gradient(int which) const {
  if (planar_ && which == 0) {
    NDFFT_ASSIGN_OR_RETURN(const NdFftPlan adjoint, planar_->plan.Adjoint());
    return AnyPlan(Planar{adjoint, planar_->outputs, planar_->operands});
  }
  NDFFT_ASSIGN_OR_RETURN(OperatorPlan gradient, plan_.GradientPlan(which));
  return AnyPlan(std::move(gradient));
}

absl::Status AnyPlan::Execute(absl::Span<const Tensor> x,
                              absl::Span<const Tensor> y,
                              const ExecuteOptions& options) const {
  NDFFT_RETURN_IF_ERROR(CheckCount(y.size(), output_count(), "outputs"));
  if (!planar_) return plan_.ExecuteInto(x, y[0], options);
  NDFFT_RETURN_IF_ERROR(CheckCount(x.size(), planar_->operands, "operands"));
  const NdFftPlan& plan = planar_->plan;
  if (x.size() == 1) {
    return plan.ExecuteInto(x[0], PlanarTensor{y[0], y[1]}, options);
  }
  const PlanarTensor input = {x[0], x[1]};
  if (y.size() == 1) return plan.ExecuteInto(input, y[0], options);
  return plan.ExecuteInto(input, PlanarTensor{y[0], y[1]}, options);
}

TensorSpec AnyPlan::output() const {
  const DType dtype = plan_.output_dtype();
  const DimSpan shape = plan_.output_shape();
  return {planar_ ? RealDType(dtype) : dtype, Dims(shape.begin(), shape.end())};
}

}  // namespace ndfft::c
