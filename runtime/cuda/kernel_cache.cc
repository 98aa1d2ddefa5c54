#include "ndfft/runtime/cuda/kernel_cache.h"

#include <atomic>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/cuda/disk_cache.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

constexpr uint64_t kMaxBytesOnDisk = uint64_t{256} << 20;

struct State {
  std::optional<std::string> directory;  // Guarded by ProcessLock.
  std::atomic<int64_t> compiled = 0;
  std::atomic<int64_t> loaded = 0;
};

State& GetState() {
  return cpu::ProcessWide([] { return State(); });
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
  const cpu::ProcessLock lock;
  return state.directory ? *state.directory : DefaultDirectory();
}

// Counts a fresh compile, and returns whether it could be stored.
bool Keep(std::string_view key, std::string_view compiled) {
  ++GetState().compiled;
  const std::string directory = Directory();
  return !directory.empty() &&
         DiskCache(directory, kMaxBytesOnDisk).Store(key, compiled);
}

}  // namespace

void SetKernelDirectory(std::optional<std::string> directory) {
  State& state = GetState();
  const cpu::ProcessLock lock;
  state.directory = std::move(directory);
}

KernelCounts GetKernelCounts() {
  return {.compiled = GetState().compiled, .loaded = GetState().loaded};
}

std::optional<std::string> LoadCompiled(std::string_view key) {
  const std::string directory = Directory();
  if (directory.empty()) return std::nullopt;
  std::optional<std::string> found =
      DiskCache(directory, kMaxBytesOnDisk).Find(key);
  if (found) ++GetState().loaded;
  return found;
}

absl::StatusOr<std::string> LoadOrCompile(std::string_view key,
                                          Compile compile) {
  if (auto found = LoadCompiled(key)) return *std::move(found);
  NDFFT_ASSIGN_OR_RETURN(std::string compiled, compile());
  Keep(key, compiled);
  return compiled;
}

absl::Status CompileIfAbsent(std::string_view key, Compile compile) {
  if (LoadCompiled(key)) return absl::OkStatus();
  NDFFT_ASSIGN_OR_RETURN(const std::string compiled, compile());
  if (Keep(key, compiled)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the kernel directory is \"", Directory(), "\", but must be writable"));
}

}  // namespace ndfft::gpu
