#include "ndfft/ops/cpu/overlap_add.h"

#include <algorithm>
#include <cstdint>

#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/tensor/half.h"

namespace ndfft::cpu {
namespace {

using internal::Count;

constexpr Count kSamplesPerTask = 1 << 14;

template <typename Real, typename Stored>
void Run(const Stream& stream, const internal::OverlapAdd& job) {
  const Count total = job.signals * job.length;
  const Count tasks = (total + kSamplesPerTask - 1) / kSamplesPerTask;
  ParallelFor(stream.cpu_threads(), tasks, [&](int64_t task, int) {
    const Count stop = std::min(total, (task + 1) * kSamplesPerTask);
    for (Count i = task * kSamplesPerTask; i < stop;) {
      const Count signal = i / job.length;
      for (Count sample = i % job.length; sample < job.length && i < stop;
           ++sample, ++i) {
        internal::WriteSample<Real, Stored>(job, signal, sample);
      }
    }
  });
}

}  // namespace

void RunOverlapAdd(const Stream& stream, DType dtype,
                   const internal::OverlapAdd& job) {
  switch (dtype) {
    case DType::kF16:
      return Run<float, internal::Float16>(stream, job);
    case DType::kBF16:
      return Run<float, internal::BFloat16>(stream, job);
    case DType::kF32:
      return Run<float, float>(stream, job);
    default:
      return Run<double, double>(stream, job);
  }
}

}  // namespace ndfft::cpu
