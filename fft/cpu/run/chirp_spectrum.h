#ifndef NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_
#define NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/ir/program.h"
#include "ndfft/fft/math/tables.h"

namespace ndfft::internal {

// The table that `spectrum` describes, for any engine. It is computed in double
// on the calling thread, then rounded to `precision`, which is kF32 or kF64.
// Returns ResourceExhausted if memory is short.
absl::StatusOr<HostTable> ChirpSpectrumTable(const ChirpSpectrum& spectrum,
                                             Precision precision);

// Returns ResourceExhausted if one of the program's is beyond the limit on a
// table, before any time goes into its other tables.
absl::Status CheckChirpSpectra(const Program& program);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_CPU_RUN_CHIRP_SPECTRUM_H_
