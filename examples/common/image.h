// Images as PNG files, through libpng. Errors name the file and the cause.

#ifndef NDFFT_EXAMPLES_COMMON_IMAGE_H_
#define NDFFT_EXAMPLES_COMMON_IMAGE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace ndfft::examples {

struct Image {
  int64_t height = 0;
  int64_t width = 0;
  int64_t channels = 3;            // Grey, or red, green and blue.
  std::vector<float> values = {};  // From 0 to 1, top row first, channels last.
};

// Whether the file begins as a PNG does. Fails if it is unreadable or empty.
absl::StatusOr<bool> IsPng(const std::string& path);

// Gives the samples as they are stored, whatever their gamma. A dark drawing is
// shown on white where it is transparent, and a light one on black. Refuses
// more than 2^26 pixels.
absl::StatusOr<Image> ReadPng(const std::string& path);

absl::Status WritePng(const Image& image, const std::string& path);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_COMMON_IMAGE_H_
