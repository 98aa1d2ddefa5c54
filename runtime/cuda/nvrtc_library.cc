#include "ndfft/runtime/cuda/nvrtc_library.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "cuda.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::gpu {
namespace {

// The folders in which dlopen, called from here, looks first.
std::vector<std::string> SearchPath() {
  static const char kAnchor = 0;
  Dl_info symbol;
  void* self = nullptr;
  Dl_serinfo size;
  if (dladdr1(&kAnchor, &symbol, &self, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0) {
    return {};
  }
  // The list and its strings follow the first element.
  std::vector<Dl_serinfo> list(size.dls_size / sizeof(size) + 1, size);
  if (dlinfo(self, RTLD_DI_SERINFO, list.data()) != 0) return {};
  std::vector<std::string> folders;
  folders.reserve(size.dls_cnt);
  const Dl_serpath* entries = list[0].dls_serpath;
  for (unsigned i = 0; i < size.dls_cnt; ++i) {
    folders.emplace_back(entries[i].dls_name);
  }
  return folders;
}

absl::StatusOr<NvrtcFile> Identify(const std::string& path, int major) {
  std::error_code error;
  const std::string real = std::filesystem::canonical(path, error);
  struct stat file = {};
  if (error || stat(real.c_str(), &file) != 0) {
    return absl::UnavailableError(absl::StrCat("cannot read ", path));
  }
  return NvrtcFile{
      .path = real,
      .build = absl::StrCat(real, " ", file.st_size, " ", file.st_mtime),
      .major = major};
}

absl::Status CheckVersion(int major, int minor) {
  if (std::pair(major, minor) >= std::pair(12, 8)) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("NVRTC is ", major, ".", minor, ", but ndfft needs 12.8"));
}

std::string NameOf(int major) { return absl::StrCat("libnvrtc.so.", major); }

// Asks dlopen, which alone knows what is loaded and the system's own list of
// libraries.
absl::StatusOr<NvrtcFile> Open(int major, int flags) {
  SharedLibrary library(NameOf(major), flags);
  NDFFT_IMPORT(nvrtcVersion);
  NDFFT_RETURN_IF_ERROR(library.status());
  int minor = 0;
  nvrtcVersion(&major, &minor);
  NDFFT_RETURN_IF_ERROR(CheckVersion(major, minor));
  Dl_info symbol = {};
  dladdr(reinterpret_cast<void*>(nvrtcVersion), &symbol);
  return Identify(symbol.dli_fname, major);
}

absl::StatusOr<NvrtcFile> Search(int major) {
  for (const std::string& folder : SearchPath()) {
    absl::StatusOr<NvrtcFile> file =
        Identify(absl::StrCat(folder, "/", NameOf(major)), major);
    if (file.ok()) return file;
  }
  return Open(major, 0);
}

absl::StatusOr<NvrtcFile> Find() {
  constexpr int kOurs = CUDA_VERSION / 1000;
  for (const int major : {kOurs, 13, 12}) {
    if (auto loaded = Open(major, RTLD_NOLOAD); loaded.ok()) return loaded;
  }
  absl::StatusOr<NvrtcFile> file = Search(kOurs);
  // A driver that runs our CUDA loads an older one's cubins, not a newer one's.
  for (int major = kOurs - 1; major >= 12 && !file.ok(); --major) {
    if (auto older = Search(major); older.ok()) return older;
  }
  return file;
}

absl::StatusOr<Nvrtc> Load() {
  NDFFT_ASSIGN_OR_RETURN(const NvrtcFile file, FindNvrtc());
  Nvrtc nvrtc{SharedLibrary(file.path)};
  NDFFT_RETURN_IF_ERROR(nvrtc.library.status());
  nvrtc.nvrtcVersion(&nvrtc.major, &nvrtc.minor);
  NDFFT_RETURN_IF_ERROR(CheckVersion(nvrtc.major, nvrtc.minor));

  // NVRTC opens this by name, without our search path, unless it is open
  // already. If it is missing, NVRTC says so.
  const SharedLibrary builtins(
      std::filesystem::path(file.path).replace_filename(absl::StrCat(
          "libnvrtc-builtins.so.", nvrtc.major, ".", nvrtc.minor)));
  return nvrtc;
}

}  // namespace

const absl::StatusOr<NvrtcFile>& FindNvrtc() {
  static const absl::NoDestructor<absl::StatusOr<NvrtcFile>> file(Find());
  return *file;
}

const absl::StatusOr<Nvrtc>& LoadNvrtc() {
  static const absl::NoDestructor<absl::StatusOr<Nvrtc>> nvrtc(Load());
  return *nvrtc;
}

}  // namespace ndfft::gpu
