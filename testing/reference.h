// The right answers, in long double. Shares no code with the library.
//
// Arguments must be ones that the operator of the same name accepts. A
// HostArray has no type, so it counts as complex if any imaginary part is not
// zero.

#ifndef NDFFT_TESTING_REFERENCE_H_
#define NDFFT_TESTING_REFERENCE_H_

#include <cstdint>

#include "ndfft/fft/options.h"
#include "ndfft/ops/convolve.h"
#include "ndfft/ops/dct.h"
#include "ndfft/ops/spectral_filter.h"
#include "ndfft/ops/stft.h"
#include "ndfft/testing/host_array.h"

namespace ndfft::testing {

// Empty axes mean what they do to Fftn. Takes O(n log n) time at every length.
HostArray ReferenceFft(HostArray input, FftKind kind,
                       const FftOptions& options = {});

HostArray ReferenceDct(HostArray input, DctKind kind,
                       const DctOptions& options = {});

HostArray ReferenceSpectralFilter(const HostArray& x, const HostArray& response,
                                  const SpectralFilterOptions& options = {});

HostArray ReferenceConvolve(const HostArray& a, const HostArray& b,
                            const ConvolveOptions& options = {});
HostArray ReferenceCorrelate(const HostArray& a, const HostArray& b,
                             const ConvolveOptions& options = {});

HostArray ReferenceStft(const HostArray& signal, const HostArray& window,
                        const StftOptions& options = {});
HostArray ReferencePowerSpectrogram(const HostArray& signal,
                                    const HostArray& window,
                                    const StftOptions& options = {});
HostArray ReferenceIstft(const HostArray& frames, const HostArray& window,
                         const StftOptions& options, int64_t length);

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_REFERENCE_H_
