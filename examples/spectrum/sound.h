#ifndef NDFFT_EXAMPLES_SPECTRUM_SOUND_H_
#define NDFFT_EXAMPLES_SPECTRUM_SOUND_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace ndfft::examples {

struct Sound {
  int64_t rate = 0;  // Samples per second.
  int64_t channels = 1;
  std::vector<float> values = {};  // The channels take turns.

  int64_t length() const { return std::ssize(values) / channels; }
  double seconds() const {
    return static_cast<double>(length()) / static_cast<double>(rate);
  }
};

// Reads any format of libsndfile's. Refuses a file that is cut short, more than
// 2^27 values, and values that are not finite. Errors name the file and the
// cause.
absl::StatusOr<Sound> ReadSound(const std::string& path);

// Returns a few seconds of plucked notes under a siren.
Sound MakeSound();

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_SPECTRUM_SOUND_H_
