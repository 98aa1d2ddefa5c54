#include "ndfft/testing/emulator/host_compiler.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::testing {
namespace {

namespace fs = std::filesystem;

constexpr gpu::SourceFile kFiles[] = {
#include "ndfft/testing/emulator/host_sources.inc"
};

void WriteFiles(absl::Span<const gpu::SourceFile> files,
                const fs::path& folder) {
  for (const auto& [name, text] : files) {
    std::error_code error;  // The compiler reports a missing file.
    fs::create_directories((folder / name).parent_path(), error);
    std::ofstream(folder / name) << text;
  }
}

absl::StatusOr<Entry> Compile(const gpu::KernelSource& source) {
  std::string folder = fs::temp_directory_path() / "ndfft_emulator_XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return absl::InternalError(absl::StrCat("cannot create ", folder));
  }
  const absl::Cleanup remove = [&] {
    std::error_code error;
    fs::remove_all(folder, error);
  };
  WriteFiles(kFiles, folder);
  WriteFiles(source.files, folder);
  // Forced inlining would make the compile take several times as long.
  const std::string command = absl::StrFormat(
      "cd '%s' && g++ -std=c++20 -pipe -shared -fPIC -fvisibility=hidden "
      "-fno-exceptions -nodefaultlibs -Dalways_inline= -I. "
      "'-DNDFFT_HEADER=\"%s\"' '-DNDFFT_INSTANCE=(%s)' "
      "'-DNDFFT_CONSTANT=%s' "
      "-x c++ ndfft/testing/emulator/host_machine.h -o kernel.so",
      folder, source.header, source.instance, source.constant);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is all ours.
  if (std::system(command.c_str()) != 0) {
    return absl::InternalError(absl::StrCat("this failed: ", command));
  }
  void* library = dlopen((folder + "/kernel.so").c_str(), RTLD_NOW);
  if (library == nullptr) return absl::InternalError(dlerror());
  return reinterpret_cast<Entry>(dlsym(library, "NdfftEntry"));
}

}  // namespace

absl::StatusOr<Entry> CompileForHost(const gpu::KernelSource& source) {
  static absl::NoDestructor<std::mutex> mutex;
  static absl::NoDestructor<std::map<std::string, Entry>> entries;
  {
    const std::lock_guard lock(*mutex);
    const auto found = entries->find(source.Identity());
    if (found != entries->end()) return found->second;
  }
  NDFFT_ASSIGN_OR_RETURN(const Entry entry, Compile(source));
  const std::lock_guard lock(*mutex);
  return entries->try_emplace(source.Identity(), entry).first->second;
}

}  // namespace ndfft::testing
