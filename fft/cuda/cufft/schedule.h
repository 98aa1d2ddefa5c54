// Turns a transform into dense calls to cuFFT and the copies around them.

#ifndef NDFFT_FFT_CUDA_CUFFT_SCHEDULE_H_
#define NDFFT_FFT_CUDA_CUFFT_SCHEDULE_H_

#include <cstddef>
#include <variant>
#include <vector>

#include "ndfft/fft/cuda/cufft/batch.h"
#include "ndfft/fft/cuda/cufft/remap.h"
#include "ndfft/fft/ir/executable.h"
#include "ndfft/fft/ir/transform.h"

namespace ndfft::gpu::cufft {

// The last two are buffers in the scratch.
enum class Place { kInput, kOutput, kGathered, kTransformed };

struct Step {
  std::variant<Remap, Batch> work;
  Place from = Place::kInput;
  Place to = Place::kOutput;
  size_t bytes_moved = 0;  // If each element is read and written once.
};

struct Schedule {
  std::vector<Step> steps = {};
  size_t gathered_bytes = 0;  // Both are multiples of 256.
  size_t transformed_bytes = 0;

  size_t buffer_bytes() const { return gathered_bytes + transformed_bytes; }

  // Returns what `step` reads and writes. The buffers begin the scratch.
  RemapAddresses Bind(const Step& step, const internal::Addresses& call) const;
};

// `transform` must have no framing and no filter.
Schedule MakeSchedule(const internal::Transform& transform);

}  // namespace ndfft::gpu::cufft

#endif  // NDFFT_FFT_CUDA_CUFFT_SCHEDULE_H_
