#include "ndfft/runtime/cuda/disk_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <ios>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"

namespace ndfft::gpu {
namespace {

namespace fs = std::filesystem;

// Starts the name of each entry, and of each that is still being written.
constexpr std::string_view kPrefix = "ndfft-kernel-";

// Unlike absl::Hash, std::hash is the same in every process.
std::string Fingerprint(std::string_view bytes) {
  return absl::StrCat(
      absl::Hex(std::hash<std::string_view>()(bytes), absl::kZeroPad16));
}

// A file is this, then the value.
std::string Header(std::string_view key, std::string_view value) {
  return absl::StrCat(Fingerprint(value), " ", key.size(), "\n", key);
}

}  // namespace

fs::path DiskCache::PathOf(std::string_view key) const {
  return folder_ / absl::StrCat(kPrefix, Fingerprint(key));
}

std::optional<std::string> DiskCache::Find(std::string_view key) const {
  const fs::path path = PathOf(key);
  const size_t header_size = Header(key, "").size();
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  if (error || size < header_size || size > max_bytes_) return std::nullopt;

  std::string contents(size, '\0');
  std::ifstream(path, std::ios::binary)
      .read(contents.data(), static_cast<std::streamsize>(size));
  std::string value = contents.substr(header_size);
  if (!contents.starts_with(Header(key, value))) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return value;
}

bool DiskCache::Store(std::string_view key, std::string_view value) const {
  std::error_code error;
  fs::create_directories(folder_, error);
  const fs::path path = PathOf(key);
  std::string draft = absl::StrCat(path.native(), ".XXXXXX");
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return false;
  // Whoever may read the folder may run from it, as a service's user does.
  fchmod(file, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);

  // A reader sees the old file or the new one, never a part of one.
  const std::string contents = absl::StrCat(Header(key, value), value);
  const bool whole =
      write(file, contents.data(), contents.size()) == std::ssize(contents);
  const bool stored =
      close(file) == 0 && whole && rename(draft.c_str(), path.c_str()) == 0;
  fs::remove(draft, error);
  Evict();
  return stored;
}

void DiskCache::Evict() const {
  struct File {
    fs::file_time_type used;
    uint64_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end;
       !error && entry != end; entry.increment(error)) {
    if (!entry->path().filename().native().starts_with(kPrefix)) continue;
    std::error_code gone;  // Another process may be evicting too.
    const uint64_t bytes = entry->file_size(gone);
    if (gone) continue;
    files.push_back({entry->last_write_time(gone), bytes, entry->path()});
    total += bytes;
  }
  std::ranges::sort(files, {}, &File::used);
  for (const File& file : files) {
    if (total <= max_bytes_) break;
    fs::remove(file.path, error);
    total -= file.bytes;
  }
}

}  // namespace ndfft::gpu
