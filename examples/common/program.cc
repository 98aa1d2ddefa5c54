#include "ndfft/examples/common/program.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"

namespace ndfft::examples {

int Main(int argc, char** argv, std::string_view usage, size_t max_arguments,
         absl::FunctionRef<absl::Status(const Arguments&)> run) {
  absl::SetProgramUsageMessage(usage);
  absl::FlagsUsageConfig config;
  config.contains_help_flags = [](std::string_view file) {
    return absl::StrContains(file, "examples/");
  };
  absl::SetFlagsUsageConfig(config);
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  const Arguments arguments(words.begin() + 1, words.end());

  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  absl::Status status;
  if (arguments.size() > max_arguments) {
    status = absl::InvalidArgumentError(absl::StrFormat(
        "%s is one argument too many; see --help", arguments[max_arguments]));
  } else if (folder != nullptr && chdir(folder) != 0) {
    status = absl::ErrnoToStatus(errno, folder);
  } else {
    status = run(arguments);
  }
  if (status.ok()) return EXIT_SUCCESS;
  absl::FPrintF(stderr, "%s: %s\n",
                std::filesystem::path(words.front()).filename().string(),
                status.message());
  return EXIT_FAILURE;
}

absl::StatusOr<Device> ChooseDevice(std::string_view name) {
  if (name == "best") return Device::Best();
  if (name == "cpu") return Device::Cpu();
  if (name == "cuda") return Device::Cuda();
  return absl::InvalidArgumentError(absl::StrFormat(
      "--device is \"%s\", but must be best, cpu or cuda", name));
}

absl::Status ReportError(std::string_view what, double error, double bound) {
  absl::PrintF("%s: %.1e\n", what, error);
  if (error <= bound) return absl::OkStatus();
  return absl::InternalError(
      absl::StrFormat("%s is %.1e, above %g", what, error, bound));
}

}  // namespace ndfft::examples
