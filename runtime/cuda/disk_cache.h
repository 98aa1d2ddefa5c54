#ifndef NDFFT_RUNTIME_CUDA_DISK_CACHE_H_
#define NDFFT_RUNTIME_CUDA_DISK_CACHE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ndfft::gpu {

// A bounded folder of values, a file each, that any number of threads and
// processes may share. It leaves other files in the folder alone.
class DiskCache {
 public:
  DiskCache(std::filesystem::path folder, uint64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  // Returns exactly what was stored under `key`, or nothing if the file is
  // missing, cut short, damaged or another key's.
  std::optional<std::string> Find(std::string_view key) const;

  // Stores `value`, and returns whether the disk allowed it. Then removes the
  // least recently used entries until the rest fit in `max_bytes`.
  bool Store(std::string_view key, std::string_view value) const;

 private:
  std::filesystem::path PathOf(std::string_view key) const;
  void Evict() const;

  std::filesystem::path folder_;
  uint64_t max_bytes_;
};

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_DISK_CACHE_H_
