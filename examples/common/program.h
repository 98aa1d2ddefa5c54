// What the example programs share around their work.

#ifndef NDFFT_EXAMPLES_COMMON_PROGRAM_H_
#define NDFFT_EXAMPLES_COMMON_PROGRAM_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/runtime/device.h"

namespace ndfft::examples {

using Arguments = std::vector<std::string>;

// Parses the flags, moves to the folder from which the user called `bazel run`,
// and calls `run` with the other arguments, of which there may be up to
// `max_arguments`. Prints an error as one line, and returns the exit status.
int Main(int argc, char** argv, std::string_view usage, size_t max_arguments,
         absl::FunctionRef<absl::Status(const Arguments&)> run);

// `name` is "best", "cpu" or "cuda".
absl::StatusOr<Device> ChooseDevice(std::string_view name);

// Prints `error`, and fails unless it is within `bound`.
absl::Status ReportError(std::string_view what, double error, double bound);

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_COMMON_PROGRAM_H_
