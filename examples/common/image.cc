#include "ndfft/examples/common/image.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csetjmp>
#include <cstdio>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "png.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kMaxPixels = int64_t{1} << 26;

// libpng's simple reader would change the gamma of 16-bit samples. This one
// gives those of any PNG as they are stored, in 16 bits and with an alpha.
class PngReader {
 public:
  explicit PngReader(std::FILE* file) { png_init_io(png_, file); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool ReadHeader(Image& image) {
    return Try([&] {
      png_read_info(png_, info_);
      png_set_expand_16(png_);
      png_set_swap(png_);
      png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      image.height = png_get_image_height(png_, info_);
      image.width = png_get_image_width(png_, info_);
      image.channels = png_get_channels(png_, info_) - 1;
    });
  }

  bool ReadPixels(const Image& image, std::vector<uint16_t>& samples) {
    const int64_t pitch = image.width * (image.channels + 1);
    samples.resize(image.height * pitch);
    std::vector<png_bytep> rows(image.height);
    for (int64_t y = 0; y < image.height; ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&samples[y * pitch]);
    }
    return Try([&] { png_read_image(png_, rows.data()); });
  }

  const std::string& error() const { return error_; }

 private:
  // An error jumps out of `step`, so that must own nothing.
  bool Try(const auto& step) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng has no other way.
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    step();
    return true;
  }

  static void Fail(png_structp png, const char* message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  std::string error_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail,
                                            [](png_structp, const char*) {});
  png_infop info_ = png_create_info_struct(png_);
};

// Lays pixels, each with its alpha last, on white if they are dark and on black
// if they are light.
std::vector<float> OnBackdrop(const std::vector<uint16_t>& samples,
                              size_t channels) {
  const auto at = [&](size_t i) {
    return static_cast<float>(samples[i]) / 0xffff;
  };
  const auto for_each_value = [&](auto use) {
    for (size_t pixel = 0; pixel < samples.size(); pixel += channels + 1) {
      for (size_t c = 0; c < channels; ++c) {
        use(at(pixel + c), at(pixel + channels));
      }
    }
  };
  double lightness = 0;
  for_each_value(
      [&](float value, float alpha) { lightness += alpha * (value - 0.5); });
  const float backdrop = lightness < 0 ? 1 : 0;
  std::vector<float> values;
  values.reserve(samples.size() / (channels + 1) * channels);
  for_each_value([&](float value, float alpha) {
    values.push_back(std::lerp(backdrop, value, alpha));
  });
  return values;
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
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return absl::ErrnoToStatus(errno, path);
  const absl::Cleanup close = [file] { std::fclose(file); };
  PngReader reader(file);
  const auto damaged = [&] {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s: the PNG is damaged or cut short (%s)", path, reader.error()));
  };
  Image image;
  if (!reader.ReadHeader(image)) return damaged();
  if (image.height * image.width > kMaxPixels) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s: the image has %d x %d pixels, but this example takes at most %d",
        path, image.width, image.height, kMaxPixels));
  }
  std::vector<uint16_t> samples;
  if (!reader.ReadPixels(image, samples)) return damaged();
  image.values = OnBackdrop(samples, image.channels);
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
