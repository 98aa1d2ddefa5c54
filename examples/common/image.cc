#include "ndfft/examples/common/image.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <limits>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "png.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kMaxPixels = int64_t{1} << 26;

absl::Status ReadError(const std::string& path, const png_image& png) {
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s: the PNG is damaged or cut short (%s)", path, png.message));
}

template <typename Sample>
bool ReadSamples(png_image& png, std::vector<float>& values) {
  std::vector<Sample> samples(values.size());
  if (!png_image_finish_read(&png, nullptr, samples.data(), 0, nullptr)) {
    return false;
  }
  std::ranges::transform(samples, values.begin(), [](float sample) {
    return sample / std::numeric_limits<Sample>::max();
  });
  return true;
}

}  // namespace

absl::StatusOr<bool> IsPng(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return absl::ErrnoToStatus(errno, path);
  const absl::Cleanup close = [file] { std::fclose(file); };
  png_byte start[8];
  const size_t size = std::fread(start, 1, sizeof(start), file);
  if (std::ferror(file)) return absl::ErrnoToStatus(errno, path);
  if (size == 0) {
    return absl::InvalidArgumentError(path + ": the file is empty");
  }
  return png_sig_cmp(start, 0, size) == 0;
}

absl::StatusOr<Image> ReadPng(const std::string& path) {
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  const absl::Cleanup release = [&] { png_image_free(&png); };
  if (!png_image_begin_read_from_file(&png, path.c_str())) {
    return ReadError(path, png);
  }
  png.format &= PNG_FORMAT_FLAG_COLOR | PNG_FORMAT_FLAG_LINEAR;
  Image image = {png.height, png.width, PNG_IMAGE_PIXEL_CHANNELS(png.format)};
  if (image.height * image.width > kMaxPixels) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s: the image has %d x %d pixels, but this example takes at most %d",
        path, image.width, image.height, kMaxPixels));
  }
  image.values.resize(image.height * image.width * image.channels);
  const bool ok = (png.format & PNG_FORMAT_FLAG_LINEAR) != 0
                      ? ReadSamples<png_uint_16>(png, image.values)
                      : ReadSamples<png_byte>(png, image.values);
  if (!ok) return ReadError(path, png);
  return image;
}

absl::Status WritePng(const Image& image, const std::string& path) {
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(image.width);
  png.height = static_cast<png_uint_32>(image.height);
  png.format = image.channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  std::vector<png_byte> samples(image.values.size());
  std::ranges::transform(image.values, samples.begin(), [](float value) {
    return static_cast<png_byte>(std::lround(255 * value));
  });
  if (png_image_write_to_file(&png, path.c_str(), 0, samples.data(), 0,
                              nullptr)) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(
      absl::StrFormat("cannot write %s: %s", path, png.message));
}

}  // namespace ndfft::examples
