#ifndef NDFFT_FFT_CUDA_MODEL_GPU_CHIP_H_
#define NDFFT_FFT_CUDA_MODEL_GPU_CHIP_H_

#include <cstdint>
#include <optional>

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/planner/chip.h"
#include "ndfft/runtime/cuda/limits.h"

namespace ndfft::gpu {

// A GPU, as the planner sees it.
class GpuChip : public internal::Chip {
 public:
  explicit GpuChip(const GpuLimits& limits) : limits_(limits) {}

  bool IsSmooth(const internal::Lines& lines) const override;
  int64_t FastLength(const internal::Lines& lines) const override;
  internal::Factors Split(const internal::Lines& lines) const override;
  int64_t CellPitch(int64_t extent,
                    internal::Precision precision) const override;
  int64_t ChunkBytes() const override;
  int MostSweeps() const override { return kMostAxes - 1; }
  std::optional<double> Cost(const internal::Pass& pass) const override;

 private:
  bool FitsOnChip(const internal::Lines& lines) const;

  GpuLimits limits_;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_MODEL_GPU_CHIP_H_
