#ifndef NDFFT_FFT_CPU_MODEL_CHIP_H_
#define NDFFT_FFT_CPU_MODEL_CHIP_H_

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/planner/chip.h"

namespace ndfft::cpu {

// The limits and costs of a core that runs `kernels`. "On chip" means within
// the core's own caches, or its share of the last one. Costs are in cycles.
class CpuChip : public internal::Chip {
 public:
  explicit CpuChip(absl::Span<const Kernels> kernels) : kernels_(kernels) {}

  bool IsSmooth(const internal::Lines& lines) const override;
  int64_t FastLength(const internal::Lines& lines) const override;
  internal::Factors Split(const internal::Lines& lines) const override;
  int64_t CellPitch(int64_t extent,
                    internal::Precision precision) const override;
  int64_t ChunkBytes() const override;
  std::optional<double> Cost(const internal::Pass& pass) const override;

 private:
  absl::Span<const Kernels> kernels_;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_MODEL_CHIP_H_
