#include "ndfft/runtime/cuda/cubins.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ndfft/runtime/cpu/parallel_for.h"
#include "ndfft/runtime/cuda/kernel_cache.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

absl::StatusOr<std::string> CompileAndPack(const KernelSource& source, int sm) {
  NDFFT_ASSIGN_OR_RETURN(const Cubin cubin, CompileKernel(source, sm));
  return absl::StrCat(cubin.entry, "\n", cubin.image);
}

Cubin Unpack(std::string_view packed) {
  std::pair<std::string, std::string> parts =
      absl::StrSplit(packed, absl::MaxSplits('\n', 1));
  return {.image = std::move(parts.second), .entry = std::move(parts.first)};
}

absl::Status PrecompileOne(const KernelSource& source, int sm) {
  NDFFT_ASSIGN_OR_RETURN(const std::string key, PortableKey(source, sm));
  return CompileIfAbsent(key, [&] { return CompileAndPack(source, sm); });
}

}  // namespace

absl::StatusOr<Cubin> GetCubin(const KernelSource& source, int sm) {
  NDFFT_ASSIGN_OR_RETURN(const std::string portable, PortableKey(source, sm));
  if (const std::optional<std::string> found = LoadCompiled(portable)) {
    return Unpack(*found);
  }
  NDFFT_ASSIGN_OR_RETURN(const std::string key, CompilationKey(source, sm));
  NDFFT_ASSIGN_OR_RETURN(const std::string packed, LoadOrCompile(key, [&] {
                           return CompileAndPack(source, sm);
                         }));
  return Unpack(packed);
}

absl::Status Precompile(absl::Span<const KernelSource> sources, int sm) {
  std::vector<absl::Status> results(sources.size());
  cpu::ParallelFor(cpu::MaxThreads(), std::ssize(sources),
                   [&](int64_t i, int /*worker*/) {
                     results[i] = PrecompileOne(sources[i], sm);
                   });
  for (const absl::Status& result : results) NDFFT_RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

}  // namespace ndfft::gpu
