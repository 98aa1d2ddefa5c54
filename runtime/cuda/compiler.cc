#include "ndfft/runtime/cuda/compiler.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/runtime/cpu/thread.h"
#include "ndfft/runtime/cuda/nvrtc_library.h"
#include "ndfft/runtime/status_macros.h"
#include "nvrtc.h"

namespace ndfft::gpu {
namespace {

std::vector<std::string> Options(int sm) {
  return {
      absl::StrCat("--gpu-architecture=sm_", sm),
      "--std=c++20",
      "--device-as-default-execution-space",
      "--ptxas-options=-v",
      // The kernels use no textures and no device runtime.
      "--minimal",
      // NVRTC would otherwise raise the host process's stack limit.
      "--modify-stack-limit=false",
  };
}

absl::StatusOr<int> ArchitectureFor(int sm) {
  NDFFT_RETURN_IF_ERROR(LoadNvrtc().status());
  const Nvrtc& nvrtc = *LoadNvrtc();
  int count = 0;
  nvrtc.nvrtcGetNumSupportedArchs(&count);
  std::vector<int> known(count);
  nvrtc.nvrtcGetSupportedArchs(known.data());
  if (const auto chosen = ChooseArchitecture(sm, known)) return *chosen;
  return absl::UnavailableError(absl::StrFormat(
      "the GPU is sm_%d, but NVRTC %d.%d compiles only for sm_%s", sm,
      nvrtc.major, nvrtc.minor, absl::StrJoin(known, ", ")));
}

nvrtcResult Create(const Nvrtc& nvrtc, const KernelSource& source,
                   nvrtcProgram& program) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const SourceFile& file : source.files) {
    names.push_back(file.name);
    texts.push_back(file.text);
  }
  const std::string main = absl::StrFormat(
      "#include \"%s\"\ninline constexpr auto kConstant = %s;\n", source.header,
      source.constant);
  return nvrtc.nvrtcCreateProgram(&program, main.c_str(), "kernel.cu",
                                  static_cast<int>(names.size()), texts.data(),
                                  names.data());
}

nvrtcResult Compile(const Nvrtc& nvrtc, nvrtcProgram program, int sm) {
  std::vector<std::string> options = Options(sm);
  // From 12.9 on NVRTC has a cache. Ours holds the same cubins, and a hit in
  // NVRTC's has no ptxas report.
  if (std::pair(nvrtc.major, nvrtc.minor) >= std::pair(12, 9)) {
    options.emplace_back("--no-cache");
  }
  std::vector<const char*> arguments;
  arguments.reserve(options.size());
  for (const std::string& option : options) arguments.push_back(option.c_str());
  return nvrtc.nvrtcCompileProgram(program, static_cast<int>(arguments.size()),
                                   arguments.data());
}

std::string Log(const Nvrtc& nvrtc, nvrtcProgram program) {
  size_t size = 0;  // With the final NUL.
  nvrtc.nvrtcGetProgramLogSize(program, &size);
  if (size == 0) return {};
  std::string log(size, '\0');
  nvrtc.nvrtcGetProgramLog(program, log.data());
  log.pop_back();
  return log;
}

absl::StatusOr<Cubin> CompileOnThisThread(const KernelSource& source, int gpu) {
  NDFFT_ASSIGN_OR_RETURN(const int sm, ArchitectureFor(gpu));
  const Nvrtc& nvrtc = *LoadNvrtc();
  nvrtcProgram program = nullptr;
  const absl::Cleanup destroy = [&] { nvrtc.nvrtcDestroyProgram(&program); };
  const auto check = [&](nvrtcResult result) {
    if (result == NVRTC_SUCCESS) return absl::OkStatus();
    return absl::Status(result == NVRTC_ERROR_OUT_OF_MEMORY
                            ? absl::StatusCode::kResourceExhausted
                            : absl::StatusCode::kInternal,
                        absl::StrFormat("cannot compile %s for sm_%d: %s\n%s",
                                        source.Identity(), sm,
                                        nvrtc.nvrtcGetErrorString(result),
                                        Log(nvrtc, program)));
  };

  const char* name = source.instance.c_str();
  NDFFT_RETURN_IF_ERROR(check(Create(nvrtc, source, program)));
  NDFFT_RETURN_IF_ERROR(check(nvrtc.nvrtcAddNameExpression(program, name)));
  NDFFT_RETURN_IF_ERROR(check(Compile(nvrtc, program, sm)));

  const char* entry = nullptr;
  size_t size = 0;
  NDFFT_RETURN_IF_ERROR(
      check(nvrtc.nvrtcGetLoweredName(program, name, &entry)));
  NDFFT_RETURN_IF_ERROR(check(nvrtc.nvrtcGetCUBINSize(program, &size)));
  Cubin cubin = {.image = std::string(size, '\0'),
                 .entry = entry,
                 .log = Log(nvrtc, program)};
  NDFFT_RETURN_IF_ERROR(
      check(nvrtc.nvrtcGetCUBIN(program, cubin.image.data())));
  return cubin;
}

std::string KeyWith(std::string_view nvrtc, const KernelSource& source,
                    int sm) {
  std::string key = absl::StrCat(nvrtc, "\n", absl::StrJoin(Options(sm), " "),
                                 "\n", source.Identity());
  for (const SourceFile& file : source.files) {
    // Unlike absl::Hash, std::hash is the same in every process.
    const std::string_view text = file.text;
    absl::StrAppend(&key, "\n", file.name, " ", text.size(), " ",
                    std::hash<std::string_view>()(text));
  }
  return key;
}

}  // namespace

absl::StatusOr<Cubin> CompileKernel(const KernelSource& source, int sm) {
  // NVRTC recurses deeply, and the caller's stack may be a fiber's.
  constexpr size_t kStackBytes = size_t{32} << 20;
  absl::StatusOr<Cubin> cubin = absl::ResourceExhaustedError(
      "cannot start a thread to compile a kernel on");
  cpu::Thread::Start(kStackBytes, [&] {
    cubin = CompileOnThisThread(source, sm);
  }).reset();
  return cubin;
}

std::optional<int> ChooseArchitecture(int sm, absl::Span<const int> known) {
  for (const int choice : {sm, sm / 10 * 10}) {
    if (std::ranges::count(known, choice) > 0) return choice;
  }
  return std::nullopt;
}

absl::Status CheckCompilesFor(int sm) {
  NDFFT_RETURN_IF_ERROR(FindNvrtc().status());
  constexpr int kKnownTo13[] = {75, 80, 90, 100, 110, 120};
  if (FindNvrtc()->major == 13 && ChooseArchitecture(sm, kKnownTo13)) {
    return absl::OkStatus();
  }
  return ArchitectureFor(sm).status();
}

absl::StatusOr<std::string> CompilationKey(const KernelSource& source, int sm) {
  NDFFT_RETURN_IF_ERROR(FindNvrtc().status());
  return KeyWith(FindNvrtc()->build, source, sm);
}

absl::StatusOr<std::string> PortableKey(const KernelSource& source, int sm) {
  NDFFT_RETURN_IF_ERROR(FindNvrtc().status());
  return KeyWith(absl::StrCat("NVRTC ", FindNvrtc()->major), source, sm);
}

}  // namespace ndfft::gpu
