// Describes passes to people.

#ifndef NDFFT_FFT_IR_EXPLAIN_H_
#define NDFFT_FFT_IR_EXPLAIN_H_

#include <cstdint>
#include <string>

#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/sum.h"

namespace ndfft::internal {

// The bytes that one item loads or stores at an end of `sweep`, on average.
double SourceBytes(const Sweep& sweep);
double TargetBytes(const Sweep& sweep);

// The bytes that `pass` loads from memory and stores to it.
int64_t BytesMoved(const Pass& pass);

// One line, such as "input -> 8 x (real 64, 64) -> output, 266240 bytes moved".
std::string Explain(const Pass& pass);
std::string Explain(const Sum& sum);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_EXPLAIN_H_
