#include "ndfft/examples/spectrum/sound.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <ios>
#include <iterator>
#include <memory>
#include <numbers>
#include <regex>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "sndfile.h"

namespace ndfft::examples {
namespace {

constexpr int64_t kMaxValues = int64_t{1} << 27;
constexpr double kTurn = 2 * std::numbers::pi;

using File = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

absl::Status Refusal(const auto&... why) {
  return absl::InvalidArgumentError(absl::StrCat(why...));
}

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

// Whether libsndfile found less data than the header names, which only its log
// tells. A program that writes to a pipe names about 2 or 4 GiB for "unknown".
bool LogShowsACut(SNDFILE* file) {
  char log[1 << 14] = {};
  sf_command(file, SFC_GET_LOG_INFO, log, sizeof(log));
  const auto falls_short = [&](const char* pattern, int named_at,
                               int found_at) {
    std::cmatch sizes;
    int64_t named = 0;
    int64_t found = 0;
    return std::regex_search(log, sizes, std::regex(pattern)) &&
           absl::SimpleAtoi(sizes.str(named_at), &named) &&
           absl::SimpleAtoi(sizes.str(found_at), &found) && found < named &&
           named < 2'000'000'000;
  };
  return falls_short(R"((?:data|SSND|Size|riff) *: (\d+) \(should be (\d+))", 1,
                     2) ||
         falls_short(R"(frame count (\d+) .* 'ds64' chunk of (\d+))", 2, 1) ||
         absl::StrContains(log, "File ended unexpectedly");
}

// Reads to the end. An error is the cause alone.
absl::StatusOr<Sound> ReadAll(SNDFILE* file, const SF_INFO& info) {
  const bool knows_length = info.frames != SF_COUNT_MAX;
  Sound sound = {info.samplerate, info.channels};
  if (info.frames <= kMaxValues / sound.channels) {
    sound.values.reserve(info.frames * sound.channels);
  }
  std::vector<float> block(4096 * sound.channels);
  while (const sf_count_t count =
             sf_read_float(file, block.data(), std::ssize(block))) {
    sound.values.insert(sound.values.end(), block.begin(),
                        block.begin() + count);
    if (sf_error(file) != SF_ERR_NO_ERROR) break;
    if (std::ssize(sound.values) > kMaxValues) {
      return Refusal("this example takes at most ", kMaxValues, " samples");
    }
  }
  if (sf_error(file) != SF_ERR_NO_ERROR) {
    return Refusal("the sound is damaged or cut short (", sf_strerror(file),
                   ")");
  }
  if ((knows_length && sound.length() < info.frames) || LogShowsACut(file)) {
    return Refusal("the sound is cut short after ", sound.seconds(), " s");
  }
  sound.values.resize(sound.length() * sound.channels);
  if (!std::ranges::all_of(sound.values,
                           [](float x) { return std::isfinite(x); })) {
    return Refusal("a sample is infinite or not a number");
  }
  return sound;
}

absl::Status Unreadable() {
  return Refusal("neither a PNG nor a readable sound file (",
                 sf_strerror(nullptr), ")");
}

struct Bytes {
  std::filebuf file;
  sf_count_t size = 0;
};

Bytes& BytesAt(void* bytes) { return *static_cast<Bytes*>(bytes); }

// Takes the end for the start, and so hides the size from the MP3 decoder.
sf_count_t SeekWithoutEnd(sf_count_t offset, int whence, void* bytes) {
  return BytesAt(bytes).file.pubseekoff(
      whence == SEEK_END ? 0 : offset,
      whence == SEEK_CUR ? std::ios::cur : std::ios::beg);
}

// For an MP3 that does not state its length, libsndfile guesses one from the
// file's size and stops there. With nothing to guess from, it counts the
// frames.
absl::StatusOr<Sound> ReadMp3(const std::string& path) {
  Bytes bytes;
  bytes.file.open(path, std::ios::in | std::ios::binary);
  bytes.size = bytes.file.pubseekoff(0, std::ios::end);
  bytes.file.pubseekpos(0);
  SF_VIRTUAL_IO io = {
      .get_filelen = [](void* at) { return BytesAt(at).size; },
      .seek = SeekWithoutEnd,
      .read = [](void* to, sf_count_t count, void* at) -> sf_count_t {
        return BytesAt(at).file.sgetn(static_cast<char*>(to), count);
      },
      .write = nullptr,
      .tell = [](void* at) { return SeekWithoutEnd(0, SEEK_CUR, at); }};
  SF_INFO info = {};
  const File file(sf_open_virtual(&io, SFM_READ, &info, &bytes), sf_close);
  return file ? ReadAll(file.get(), info) : Unreadable();
}

absl::StatusOr<Sound> Read(const std::string& path) {
  SF_INFO info = {};
  const File file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (file == nullptr) return Unreadable();
  const bool is_mpeg = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
  return is_mpeg ? ReadMp3(path) : ReadAll(file.get(), info);
}

}  // namespace

absl::StatusOr<Sound> ReadSound(const std::string& path) {
  absl::StatusOr<Sound> sound = Read(path);
  return sound.ok() ? std::move(sound)
                    : Refusal(path, ": ", sound.status().message());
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
