#include <mpi.h>

#include <memory>
#include <utility>

#include "ndfft/mpi/benchmarks/contender.h"
#include "ndfft/mpi/distributed_plan.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::benchmarks {
namespace {

class Ndfft : public Contender {
 public:
  Ndfft(DistributedFftPlan forward, DistributedFftPlan inverse, Tensor field,
        Tensor modes)
      : forward_(std::move(forward)),
        inverse_(std::move(inverse)),
        field_(std::move(field)),
        modes_(std::move(modes)) {}

  Slab slab() const override {
    const Box& box = forward_.input_box();
    return {box.start[0], box.shape[0], box.shape[2],
            static_cast<double*>(field_.data())};
  }

  absl::Status RoundTrip() override {
    NDFFT_RETURN_IF_ERROR(forward_.ExecuteInto(field_, modes_));
    return inverse_.ExecuteInto(modes_, field_);
  }

 private:
  DistributedFftPlan forward_;
  DistributedFftPlan inverse_;
  Tensor field_;
  Tensor modes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Contender>> NdfftContender(Cube cube) {
  const auto [n, m] = cube;
  NDFFT_ASSIGN_OR_RETURN(const Stream stream,
                         Stream::Create(Device::Cpu(), {.cpu_threads = 1}));
  NDFFT_ASSIGN_OR_RETURN(
      const auto forward,
      DistributedFftPlan::Create(
          MPI_COMM_WORLD, Device::Cpu(), DType::kF64, {n, n, n},
          FftKind::kRealForward,
          {.modes = {m, m, m / 2 + 1}, .norm = FftNorm::kNone}));
  NDFFT_ASSIGN_OR_RETURN(const auto inverse, forward.Inverse());
  NDFFT_ASSIGN_OR_RETURN(
      const Tensor field,
      Tensor::Zeros(stream, DType::kF64, forward.input_box().shape));
  NDFFT_ASSIGN_OR_RETURN(const Tensor modes, forward.Execute(field));
  return std::make_unique<Ndfft>(forward, inverse, field, modes);
}

}  // namespace ndfft::benchmarks
