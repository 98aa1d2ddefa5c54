#ifndef NDFFT_FFT_TESTING_INTERPRETER_H_
#define NDFFT_FFT_TESTING_INTERPRETER_H_

#include "ndfft/fft/ir/pass.h"

namespace ndfft::internal {

// Host memory that holds f32 or f64 values, by slot.
struct HostSlots {
  const void* input = nullptr;
  const void* input_imag = nullptr;
  void* output = nullptr;
  void* output_imag = nullptr;
  const void* second = nullptr;
  void* scratch = nullptr;
};

// Runs `program` in the plainest way, with O(n^2) sums in long double. It is
// the definition of what each field of a pass means.
void Interpret(const Program& program, const HostSlots& slots);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_TESTING_INTERPRETER_H_
