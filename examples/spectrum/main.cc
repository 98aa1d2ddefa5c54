// Writes a picture of the spectrum of a sound file or a PNG.

#include <filesystem>
#include <string>
#include <system_error>

#include "absl/flags/flag.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "ndfft/examples/common/heat_map.h"
#include "ndfft/examples/common/image.h"
#include "ndfft/examples/common/program.h"
#include "ndfft/examples/spectrum/analysis.h"
#include "ndfft/examples/spectrum/sound.h"
#include "ndfft/runtime/status_macros.h"
#include "ndfft/runtime/stream.h"

ABSL_FLAG(std::string, device, "best", "best, cpu or cuda.");
ABSL_FLAG(std::string, output, "",
          "The PNG to write. By default NAME_spectrum.png, in the working "
          "folder.");

namespace ndfft::examples {
namespace {

constexpr char kUsage[] =
    "[FLAG...] [FILE]\nDraws the spectrogram of a sound file, or the 2-D "
    "spectrum of a PNG. With no file, it makes a sound of its own.";

absl::StatusOr<std::string> OutputPath(const std::filesystem::path& input) {
  std::string output = absl::GetFlag(FLAGS_output);
  if (output.empty()) return input.stem().string() + "_spectrum.png";
  if (std::error_code absent;
      std::filesystem::equivalent(input, output, absent)) {
    return absl::InvalidArgumentError("--output is the input file, " + output);
  }
  return output;
}

absl::Status Show(const Stream& stream, const Analysis& analysis, GridSize size,
                  const std::string& output) {
  absl::PrintF("Device: %v\nPlan: %s\nTime: %.3f ms\n", stream.device(),
               absl::StripTrailingAsciiWhitespace(analysis.plan),
               absl::ToDoubleMilliseconds(analysis.time));
  NDFFT_RETURN_IF_ERROR(
      ReportError("Round-trip error", analysis.round_trip_error, 1e-5));
  NDFFT_RETURN_IF_ERROR(
      WritePng(Draw(analysis.spectrum, size.columns, size.rows), output));
  absl::PrintF("Wrote %s\n", output);
  return absl::OkStatus();
}

absl::Status ShowSound(const Stream& stream, const Sound& sound,
                       const std::string& output) {
  NDFFT_ASSIGN_OR_RETURN(const Analysis analysis, Analyze(stream, sound));
  absl::PrintF("Sound: %.3g s at %d Hz, %d channel(s)\n", sound.seconds(),
               sound.rate, sound.channels);
  return Show(stream, analysis, kSoundGrid, output);
}

absl::Status ShowImage(const Stream& stream, const Image& image,
                       const std::string& output) {
  NDFFT_ASSIGN_OR_RETURN(const Analysis analysis, Analyze(stream, image));
  absl::PrintF("Image: %d x %d pixels, %d channel(s)\n", image.width,
               image.height, image.channels);
  return Show(stream, analysis, kImageGrid, output);
}

absl::Status Run(const Arguments& files) {
  NDFFT_ASSIGN_OR_RETURN(const Device device,
                         ChooseDevice(absl::GetFlag(FLAGS_device)));
  NDFFT_ASSIGN_OR_RETURN(const Stream stream, Stream::Create(device));
  const std::string input = files.empty() ? "demo" : files.front();
  NDFFT_ASSIGN_OR_RETURN(const std::string output, OutputPath(input));
  if (files.empty()) return ShowSound(stream, MakeSound(), output);

  NDFFT_ASSIGN_OR_RETURN(const bool is_png, IsPng(input));
  if (is_png) {
    NDFFT_ASSIGN_OR_RETURN(const Image image, ReadPng(input));
    return ShowImage(stream, image, output);
  }
  NDFFT_ASSIGN_OR_RETURN(const Sound sound, ReadSound(input));
  return ShowSound(stream, sound, output);
}

}  // namespace
}  // namespace ndfft::examples

int main(int argc, char** argv) {
  namespace examples = ndfft::examples;
  return examples::Main(argc, argv, examples::kUsage, /*max_arguments=*/1,
                        examples::Run);
}
