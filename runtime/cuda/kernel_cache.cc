#include "ndfft/runtime/cuda/kernel_cache.h"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "ndfft/runtime/cuda/disk_cache.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

constexpr uint64_t kMaxBytesOnDisk = uint64_t{256} << 20;

struct State {
  std::mutex mutex;  // Guards `directory`.
  std::optional<std::string> directory;
  std::atomic<int64_t> compiled = 0;
  std::atomic<int64_t> loaded = 0;
};

State& GetState() {
  static absl::NoDestructor<State> state;
  return *state;
}

std::string DefaultDirectory() {
  constexpr std::pair<const char*, const char*> kChoices[] = {
      {"NDFFT_CACHE", "/kernels"},
      {"XDG_CACHE_HOME", "/ndfft/kernels"},
      {"HOME", "/.cache/ndfft/kernels"}};
  for (const auto& [variable, rest] : kChoices) {
    const char* root = std::getenv(variable);
    if (root != nullptr && *root != '\0') return absl::StrCat(root, rest);
  }
  return "";
}

std::string Directory() {
  State& state = GetState();
  const std::lock_guard lock(state.mutex);
  return state.directory ? *state.directory : DefaultDirectory();
}

}  // namespace

void SetKernelDirectory(std::optional<std::string> directory) {
  State& state = GetState();
  const std::lock_guard lock(state.mutex);
  state.directory = std::move(directory);
}

KernelCounts GetKernelCounts() {
  return {.compiled = GetState().compiled, .loaded = GetState().loaded};
}

absl::StatusOr<std::string> LoadOrCompile(
    std::string_view key,
    absl::FunctionRef<absl::StatusOr<std::string>()> compile) {
  const std::string directory = Directory();
  const DiskCache disk(directory, kMaxBytesOnDisk);
  if (!directory.empty()) {
    if (std::optional<std::string> found = disk.Find(key)) {
      ++GetState().loaded;
      return *std::move(found);
    }
  }
  NDFFT_ASSIGN_OR_RETURN(std::string compiled, compile());
  ++GetState().compiled;
  if (!directory.empty()) disk.Store(key, compiled);
  return compiled;
}

}  // namespace ndfft::gpu
