#ifndef NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_
#define NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_

#include "absl/status/statusor.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::internal {

// The table that `spectrum` describes, for any engine. It is computed in double
// on the calling thread, then rounded to `precision`, which is kF32 or kF64.
// Returns ResourceExhausted if memory is short.
absl::StatusOr<HostTable> ChirpSpectrumTable(const ChirpSpectrum& spectrum,
                                             Precision precision);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_
