// The spectra of sounds and images: this example's use of ndfft's operators.

#ifndef NDFFT_EXAMPLES_SPECTRUM_ANALYSIS_H_
#define NDFFT_EXAMPLES_SPECTRUM_ANALYSIS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "ndfft/examples/common/heat_map.h"
#include "ndfft/examples/common/image.h"
#include "ndfft/examples/spectrum/power_grid.h"
#include "ndfft/examples/spectrum/sound.h"
#include "ndfft/runtime/stream.h"

namespace ndfft::examples {

// A larger spectrum has its power averaged down to these.
inline constexpr GridSize kSoundGrid = {1200, 560};
inline constexpr GridSize kImageGrid = {800, 800};

struct Analysis {
  HeatMap spectrum = {};  // The power of all channels, in dB below its peak.
  std::string plan = {};
  absl::Duration time = {};     // Of the transform, once it is planned.
  double round_trip_error = 0;  // Relative, in the L2 norm.
};

// Returns a spectrogram. Refuses fewer than 16 samples.
absl::StatusOr<Analysis> Analyze(const Stream& stream, const Sound& sound);

// Returns a 2-D spectrum with frequency 0 in the middle.
absl::StatusOr<Analysis> Analyze(const Stream& stream, const Image& image);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_SPECTRUM_ANALYSIS_H_
