#include "ndfft/examples/spectrum/analysis.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "ndfft/testing/status_matchers.h"
#include "png.h"
#include "sndfile.h"

namespace ndfft::examples {
namespace {

using ::ndfft::testing::IsInvalid;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pair;

constexpr double kTurn = 2 * std::numbers::pi;

Stream BestStream() { return Stream::Create(Device::Best()).value(); }

// The column and the row of the greatest value from `column` on.
std::pair<int64_t, int64_t> Peak(const HeatMap& map, int64_t column = 0) {
  const auto first = map.values.begin();
  const int64_t at =
      std::max_element(first + column * map.rows, map.values.end()) - first;
  return {at / map.rows, at % map.rows};
}

// A second of silence on the left, and 1 kHz on the right.
std::string WriteStereoTone(int format) {
  const std::string path = ::testing::TempDir() + "/tone";
  SF_INFO info = {};
  info.samplerate = 8000;
  info.channels = 2;
  info.format = format;
  SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
  for (int i = 0; i < info.samplerate; ++i) {
    const double frame[] = {0, 0.5 * std::sin(kTurn * i / 8)};
    sf_writef_double(file, frame, 1);
  }
  sf_close(file);
  return path;
}

TEST(AnalysisTest, FindsAToneInEitherChannelOfAnyFormat) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, SF_FORMAT_WAV | SF_FORMAT_PCM_16,
        SF_FORMAT_FLAC | SF_FORMAT_PCM_24}) {
    NDFFT_ASSERT_OK_AND_ASSIGN(const Sound sound,
                               ReadSound(WriteStereoTone(format)));
    NDFFT_ASSERT_OK_AND_ASSIGN(const Analysis analysis,
                               Analyze(BestStream(), sound));
    const HeatMap& map = analysis.spectrum;
    EXPECT_EQ(map.x.high, 1);
    EXPECT_EQ(map.y.high, 4);
    EXPECT_EQ(4 * Peak(map).second, map.rows - 1);
    EXPECT_LT(analysis.round_trip_error, 1e-6);
  }
}

TEST(AnalysisTest, RefusesASoundThatIsCutShort) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
        SF_FORMAT_AU | SF_FORMAT_PCM_16, SF_FORMAT_W64 | SF_FORMAT_PCM_16,
        SF_FORMAT_RF64 | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_24,
        SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}) {
    const std::string path = WriteStereoTone(format);
    EXPECT_EQ(ReadSound(path).value().length(), 8000) << format;
    std::filesystem::resize_file(path,
                                 std::filesystem::file_size(path) * 3 / 4);
    EXPECT_THAT(ReadSound(path), IsInvalid("cut short")) << format;
  }
}

// Noise and then silence, so that the first frames overstate the bit rate.
TEST(AnalysisTest, ReadsAllOfAnMp3ThatStatesNoLength) {
  const std::string path = ::testing::TempDir() + "/varying.mp3";
  SF_INFO info = {};
  info.samplerate = 44'100;
  info.channels = 1;
  info.format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
  std::vector<float> values(100'000);
  for (int i = 0; i < 5000; ++i) {
    values[i] = static_cast<float>(std::sin(i * i)) / 2;
  }
  sf_write_float(file, values.data(), std::ssize(values));
  sf_close(file);
  std::ifstream written(path, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(written), {});
  ASSERT_NE(bytes.find("Xing"), std::string::npos);
  bytes.replace(bytes.find("Xing"), 4, 4, '\0');
  // An empty tag of 2^17 bytes, the size of a cover picture.
  std::ofstream(path, std::ios::binary) << std::string("ID3\3\0\0\0\10\0\0", 10)
                                        << std::string(1 << 17, '\0') << bytes;
  EXPECT_GE(ReadSound(path).value().length(), std::ssize(values));
}

// A seam between stretches would be a click, which has every frequency.
TEST(AnalysisTest, JoinsTheStretchesOfALongSound) {
  Sound sound = {8000, 2, std::vector<float>(2'400'000)};
  for (int64_t i = 0; i < sound.length(); ++i) {
    sound.values[2 * i] =
        static_cast<float>(std::sin(0.31 * static_cast<double>(i)));
  }
  NDFFT_ASSERT_OK_AND_ASSIGN(const Analysis analysis,
                             Analyze(BestStream(), sound));
  const HeatMap& map = analysis.spectrum;
  ASSERT_EQ(map.columns, kSoundGrid.columns);
  const int64_t tone = Peak(map).second;
  for (int64_t column = 1; column + 1 < map.columns; ++column) {
    ASSERT_GT(map.values[column * map.rows + tone], -0.1) << column;
    ASSERT_EQ(map.values[column * map.rows + map.rows / 2], -100) << column;
  }
  EXPECT_LT(analysis.round_trip_error, 1e-6);
}

TEST(AnalysisTest, TakesShortAndSilentSounds) {
  for (const size_t length : {16, 17, 31, 1000}) {
    NDFFT_ASSERT_OK_AND_ASSIGN(
        const Analysis analysis,
        Analyze(BestStream(), Sound{48'000, 1, std::vector<float>(length)}));
    EXPECT_THAT(analysis.spectrum.values, Each(analysis.spectrum.colour.low));
    EXPECT_EQ(analysis.round_trip_error, 0);
  }
  EXPECT_THAT(Analyze(BestStream(), Sound{48'000, 1, {1, 2, 3}}),
              IsInvalid("has 3 sample"));
}

TEST(AnalysisTest, CentresAnImagesSpectrumWithYRunningUp) {
  Image image = {.height = 15, .width = 20};
  for (int row = 0; row < image.height; ++row) {
    for (int x = 0; x < image.width; ++x) {
      const double wave = std::cos(kTurn * (3.0 * x / 20 - 2.0 * row / 15));
      image.values.insert(image.values.end(), {0, static_cast<float>(wave), 0});
    }
  }
  NDFFT_ASSERT_OK_AND_ASSIGN(const Analysis analysis,
                             Analyze(BestStream(), image));
  EXPECT_THAT(Peak(analysis.spectrum, 10), Pair(10 + 3, 7 + 2));
  EXPECT_LT(analysis.round_trip_error, 1e-6);
}

TEST(AnalysisTest, ColoursTheFewPeaksOfAWideGrating) {
  Image image = {.height = 64, .width = 2000, .channels = 1};
  for (int i = 0; i < image.height * image.width; ++i) {
    image.values.push_back(static_cast<float>(std::cos(kTurn * i / 8)));
  }
  NDFFT_ASSERT_OK_AND_ASSIGN(const Analysis analysis,
                             Analyze(BestStream(), image));
  EXPECT_EQ(analysis.spectrum.colour.high, 0);
  EXPECT_THAT(Peak(analysis.spectrum, 400), Pair(400 + 100, 32));
}

// Writes a PNG of two pixels, and returns the values that are read from it.
std::vector<float> ReadBack(png_uint_32 format, const void* pixels,
                            const png_byte* palette = nullptr) {
  const std::string path = ::testing::TempDir() + "/pixels.png";
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  png.width = png.colormap_entries = 2;
  png.height = 1;
  png.format = format;
  png_image_write_to_file(&png, path.c_str(), 0, pixels, 0, palette);
  return ReadPng(path).value().values;
}

TEST(AnalysisTest, ReadsEveryKindOfPng) {
  const png_byte bytes[] = {255, 0, 51, 255, 102, 102, 102, 0};
  const png_byte indices[] = {1, 0};
  const png_uint_16 words[] = {1, 65535};
  EXPECT_THAT(ReadBack(PNG_FORMAT_GRAY, bytes), ElementsAre(1, 0));
  EXPECT_THAT(ReadBack(PNG_FORMAT_GA, bytes), ElementsAre(1, 0.2F));
  EXPECT_THAT(ReadBack(PNG_FORMAT_RGBA, bytes),
              ElementsAre(1, 0, 0.2F, 1, 1, 1));
  EXPECT_THAT(ReadBack(PNG_FORMAT_RGB_COLORMAP, indices, bytes),
              ElementsAre(1, 0.4F, 0.4F, 1, 0, 0.2F));
  EXPECT_THAT(ReadBack(PNG_FORMAT_LINEAR_Y, words),
              ElementsAre(1.0F / 65535, 1));
}

TEST(AnalysisTest, ShowsADrawingAgainstItsOpposite) {
  const png_byte black[] = {0, 255, 0, 0};
  const png_byte white[] = {255, 255, 255, 0};
  EXPECT_THAT(ReadBack(PNG_FORMAT_GA, black), ElementsAre(0, 1));
  EXPECT_THAT(ReadBack(PNG_FORMAT_GA, white), ElementsAre(1, 0));
}

TEST(AnalysisTest, ReadsSrgbAlikeInEitherDepth) {
  const std::string path = ::testing::TempDir() + "/grey.png";
  for (const int bits : {8, 16}) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr,
                                              nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 1, 1, bits, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    constexpr png_byte kRow[] = {102, 102};
    png_write_row(png, kRow);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    std::fclose(file);
    EXPECT_THAT(ReadPng(path).value().values, ElementsAre(0.4F)) << bits;
  }
}

}  // namespace
}  // namespace ndfft::examples
