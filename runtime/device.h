#ifndef NDFFT_RUNTIME_DEVICE_H_
#define NDFFT_RUNTIME_DEVICE_H_

#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"

namespace ndfft {

// The CPU or one usable GPU. A small value that owns nothing.
class Device {
 public:
  // The CPU.
  constexpr Device() = default;
  static constexpr Device Cpu() { return {}; }

  // The GPU that CUDA numbers `ordinal`. Returns Unavailable, with the cause,
  // if the build has no CUDA or the driver, NVRTC or that GPU is missing, and
  // InvalidArgument if `ordinal` is negative.
  static absl::StatusOr<Device> Cuda(int ordinal = 0);

  // The first usable GPU, else the CPU.
  static Device Best();

  constexpr bool is_cuda() const { return is_cuda_; }
  // 0 for the CPU.
  constexpr int ordinal() const { return ordinal_; }

  bool operator==(const Device&) const = default;

  template <typename H>
  friend H AbslHashValue(H state, Device device) {
    return H::combine(std::move(state), device.is_cuda_, device.ordinal_);
  }

  // Prints "cpu" or "cuda:0".
  template <typename Sink>
  friend void AbslStringify(Sink& sink, Device device) {
    if (device.is_cuda_) {
      absl::Format(&sink, "cuda:%d", device.ordinal_);
    } else {
      sink.Append("cpu");
    }
  }

 private:
  constexpr explicit Device(int ordinal) : is_cuda_(true), ordinal_(ordinal) {}

  bool is_cuda_ = false;
  int ordinal_ = 0;
};

}  // namespace ndfft

#endif  // NDFFT_RUNTIME_DEVICE_H_
