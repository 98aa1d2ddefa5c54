#include "ndfft/examples/spectrum/sound.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "sndfile.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kMaxValues = int64_t{1} << 27;
constexpr double kTurn = 2 * std::numbers::pi;

// A string's sound, `age` seconds after it was plucked.
double Pluck(double hertz, double age) {
  if (age < 0) return 0;
  double sum = 0;
  for (int overtone = 1; overtone * hertz < 4500; ++overtone) {
    sum += std::sin(kTurn * overtone * hertz * age) *
           std::exp(-age * (7 + 2.5 * overtone)) / overtone;
  }
  return sum * std::min(1.0, 200 * age);
}

}  // namespace

absl::StatusOr<Sound> ReadSound(const std::string& path) {
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(path, ": ", why...));
  };
  SF_INFO info = {};
  SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
  if (file == nullptr) {
    return refuse("neither a PNG nor a readable sound file (",
                  sf_strerror(nullptr), ")");
  }
  const absl::Cleanup close = [file] { sf_close(file); };

  // A header may not know the length, or be wrong about it.
  Sound sound = {info.samplerate, info.channels};
  std::vector<float> block(4096 * sound.channels);
  while (const sf_count_t count =
             sf_read_float(file, block.data(), std::ssize(block))) {
    sound.values.insert(sound.values.end(), block.begin(),
                        block.begin() + count);
    if (sf_error(file) != SF_ERR_NO_ERROR) break;
    if (std::ssize(sound.values) > kMaxValues) {
      return refuse("this example takes at most ", kMaxValues, " samples");
    }
  }
  if (sf_error(file) != SF_ERR_NO_ERROR) {
    return refuse("the sound is damaged or cut short (", sf_strerror(file),
                  ")");
  }
  sound.values.resize(sound.length() * sound.channels);
  if (!std::ranges::all_of(sound.values,
                           [](float x) { return std::isfinite(x); })) {
    return refuse("a sample is infinite or not a number");
  }
  return sound;
}

Sound MakeSound() {
  constexpr int kRate = 16'000;
  constexpr int kSemitones[] = {0, 4, 7, 12, 16, 12, 7, 4, 0};
  Sound sound = {.rate = kRate};
  for (int i = 0; i < 4 * kRate; ++i) {
    const double t = static_cast<double>(i) / kRate;
    const double siren = 6200 * t - 150 * std::cos(kTurn * 1.25 * t);
    double value = 0.2 * std::sin(kTurn * t / 8) * std::sin(kTurn * siren);
    for (int note = 0; note < std::ssize(kSemitones); ++note) {
      value +=
          Pluck(330 * std::exp2(kSemitones[note] / 12.0), t - 0.1 - 0.4 * note);
    }
    sound.values.push_back(static_cast<float>(0.4 * value));
  }
  return sound;
}

}  // namespace ndfft::examples
