#ifndef NDFFT_FFT_TESTING_INTERPRETER_H_
#define NDFFT_FFT_TESTING_INTERPRETER_H_

#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/program.h"

namespace ndfft::internal {

// Runs `program` in the plainest way, with O(n^2) sums in long double. It is
// the definition of what each field of a pass and of a sum means. The memory
// holds f32 or f64 values.
void Interpret(const Program& program, const Addresses& addresses);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_TESTING_INTERPRETER_H_
