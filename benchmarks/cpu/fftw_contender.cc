#include <fftw3.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/benchmarks/cpu/contender.h"
#include "ndfft/benchmarks/workload.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/tensor/dtype.h"
#include "ndfft/tensor/tensor.h"

namespace ndfft::benchmarks {
namespace {

// FFTW's functions for one precision.
#define NDFFT_FFTW_API(Name, RealType, prefix)                          \
  struct Name {                                                         \
    using Real = RealType;                                              \
    using Complex = prefix##_complex;                                   \
    using Plan = std::shared_ptr<prefix##_plan_s>;                      \
    static constexpr auto kStartThreads = prefix##_init_threads;        \
    static constexpr auto kSetThreads = prefix##_plan_with_nthreads;    \
    static constexpr auto kPlanComplex = prefix##_plan_guru64_dft;      \
    static constexpr auto kPlanFromReal = prefix##_plan_guru64_dft_r2c; \
    static constexpr auto kPlanToReal = prefix##_plan_guru64_dft_c2r;   \
    static constexpr auto kPlanReals = prefix##_plan_guru64_r2r;        \
    static constexpr auto kExecute = prefix##_execute;                  \
    static constexpr auto kDestroy = prefix##_destroy_plan;             \
  }
NDFFT_FFTW_API(Single, float, fftwf);
NDFFT_FFTW_API(Double, double, fftw);
#undef NDFFT_FFTW_API

using Loops = std::vector<fftw_iodim64>;

int Rank(const Loops& loops) { return static_cast<int>(loops.size()); }

size_t SpannedBytes(const Tensor& tensor) {
  return SpannedElements(tensor.spec()) * SizeOf(tensor.dtype());
}

template <typename Api>
typename Api::Plan PlanTransform(const Workload& workload, const Tensor& from,
                                 const Tensor& to, unsigned flags) {
  const FftOptions& options = workload.options;
  Loops axes;
  Loops batch;
  for (size_t i = 0; i < options.axes.size(); ++i) {
    const int64_t dim = options.axes[i];
    axes.push_back(
        {options.lengths[i], from.strides()[dim], to.strides()[dim]});
  }
  for (int64_t dim = 0; dim < std::ssize(to.shape()); ++dim) {
    if (std::ranges::count(options.axes, dim) != 0) continue;
    batch.push_back({to.shape()[dim], from.strides()[dim], to.strides()[dim]});
  }
  const auto plan = [&]<typename In, typename Out>(auto function, In*, Out*,
                                                   auto... rest) {
    return typename Api::Plan(
        function(Rank(axes), axes.data(), Rank(batch), batch.data(),
                 static_cast<In*>(from.data()), static_cast<Out*>(to.data()),
                 rest..., flags),
        Api::kDestroy);
  };
  typename Api::Real* const real = nullptr;
  typename Api::Complex* const complex = nullptr;
  if (HasRealInput(workload.kind)) {
    return plan(Api::kPlanFromReal, real, complex);
  }
  if (HasRealOutput(workload.kind)) {
    return plan(Api::kPlanToReal, complex, real);
  }
  return plan(Api::kPlanComplex, complex, complex,
              IsInverse(workload.kind) ? FFTW_BACKWARD : FFTW_FORWARD);
}

// A transform of no axes is FFTW's own tuned copy.
template <typename Api>
typename Api::Plan PlanCopy(const Dims& shape, const Tensor& from,
                            const Tensor& to) {
  using Real = typename Api::Real;
  const int parts = IsComplex(from.dtype()) ? 2 : 1;
  Loops loops = {{parts, 1, 1}};
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    loops.push_back(
        {shape[dim], parts * from.strides()[dim], parts * to.strides()[dim]});
  }
  return {Api::kPlanReals(0, nullptr, Rank(loops), loops.data(),
                          static_cast<Real*>(from.data()),
                          static_cast<Real*>(to.data()), nullptr, FFTW_MEASURE),
          Api::kDestroy};
}

template <typename Real>
__attribute__((always_inline)) inline void ScaleReals(const Tensor& tensor,
                                                      Real scale) {
  Real* const values = static_cast<Real*>(tensor.data());
  const size_t count = SpannedBytes(tensor) / sizeof(Real);
  for (size_t i = 0; i < count; ++i) values[i] *= scale;
}

__attribute__((target_clones("avx2", "default"))) void ScaleAll(
    const Tensor& tensor, double scale) {
  if (RealDType(tensor.dtype()) == DType::kF64) {
    ScaleReals(tensor, scale);
  } else {
    ScaleReals(tensor, static_cast<float>(scale));
  }
}

template <typename Api>
absl::StatusOr<Contender> Make(const Workload& workload, const Tensor& input) {
  const Stream& stream = input.stream();
  Api::kStartThreads();
  Api::kSetThreads(stream.cpu_threads());
  const Dims full = FullShape(workload);
  const Dims used = UsedShape(workload);
  const bool pads = full != used;
  // FFTW cannot spare the input of a real result of several axes.
  const bool destroys =
      HasRealOutput(workload.kind) && workload.options.axes.size() > 1;
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor output,
      Tensor::Empty(stream, workload.output.dtype, workload.output.shape));
  Tensor source = input;
  typename Api::Plan copy;

  // Measuring overwrites the arrays.
  auto* const bytes = static_cast<char*>(input.data());
  const std::vector<char> saved(bytes, bytes + SpannedBytes(input));
  if (pads || destroys) {
    NDFFT_ASSIGN_OR_RETURN(source, Tensor::Empty(stream, input.dtype(), full));
    copy = PlanCopy<Api>(used, input, source);
  }
  const typename Api::Plan plan = PlanTransform<Api>(
      workload, source, output,
      FFTW_MEASURE | (destroys ? FFTW_DESTROY_INPUT : FFTW_PRESERVE_INPUT));
  std::ranges::copy(saved, bytes);
  if (plan == nullptr) return absl::UnimplementedError("FFTW has no plan");
  if (pads) std::memset(source.data(), 0, SpannedBytes(source));

  const double scale = Scale(workload);
  return [=]() -> absl::StatusOr<const Tensor*> {
    if (pads && destroys) std::memset(source.data(), 0, SpannedBytes(source));
    if (copy != nullptr) Api::kExecute(copy.get());
    Api::kExecute(plan.get());
    if (scale != 1) ScaleAll(output, scale);
    return &output;
  };
}

}  // namespace

absl::StatusOr<Contender> MakeFftw(const Workload& workload,
                                   const Tensor& input) {
  if (!IsOrdinary(workload)) {
    return absl::UnimplementedError("FFTW has no such transform");
  }
  return RealDType(input.dtype()) == DType::kF64
             ? Make<Double>(workload, input)
             : Make<Single>(workload, input);
}

}  // namespace ndfft::benchmarks
