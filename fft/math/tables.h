// Roots of unity and chirps, computed on the host for every engine.

#ifndef NDFFT_FFT_MATH_TABLES_H_
#define NDFFT_FFT_MATH_TABLES_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/memory.h"
#include "ndfft/fft/math/complex.h"

namespace ndfft::internal {

// Owns host memory, aligned to a cache line.
class HostMemory {
 public:
  HostMemory() = default;

  // Uninitialized memory, or ResourceExhausted. More than a quarter of the
  // machine's memory is refused: the system might promise it and fail later.
  static absl::StatusOr<HostMemory> Allocate(size_t bytes);

  // The refusal of Allocate for a size beyond the limit.
  static absl::Status CheckSize(size_t bytes);

  std::byte* data() const { return data_.get(); }
  size_t bytes() const { return bytes_; }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };

  std::unique_ptr<std::byte, Free> data_;
  size_t bytes_ = 0;
};

// Owns interleaved complex values, in kF32 or kF64.
class HostTable {
 public:
  HostTable() = default;

  // `count` uninitialized values, or ResourceExhausted.
  static absl::StatusOr<HostTable> Allocate(int64_t count, Precision precision);

  const void* data() const { return memory_.data(); }
  size_t bytes() const { return memory_.bytes(); }

  // Rounds `value` to the table's precision.
  void Set(int64_t index, Complex<double> value) {
    SetReal(2 * index, value.re);
    SetReal(2 * index + 1, value.im);
  }

  // Sets one lane of entry `index`, in a table whose entries are `lanes` real
  // parts followed by as many imaginary ones.
  void SetLane(int64_t index, int lane, int lanes, Complex<double> value) {
    SetReal(2 * index * lanes + lane, value.re);
    SetReal((2 * index + 1) * lanes + lane, value.im);
  }

 private:
  void SetReal(int64_t index, double value) {
    if (precision_ == Precision::kF64) {
      memory_.as<double>()[index] = value;
    } else {
      memory_.as<float>()[index] = static_cast<float>(value);
    }
  }

  HostMemory memory_;
  Precision precision_ = Precision::kF32;
};

// Returns exp(-2 pi i k / n), to about half an ulp, for any k and for n from 1
// to 2^34. Multiples of a quarter turn are exact.
Complex<double> Root(int64_t k, int64_t n);

// Root(k, n) for many k, just as accurate and much faster.
class Roots {
 public:
  // Takes time and memory in proportion to the square root of n.
  static absl::StatusOr<Roots> Create(int64_t n);

  Complex<double> operator()(int64_t k) const;

 private:
  Roots() = default;

  int64_t n_ = 1;
  int shift_ = 0;
  HostMemory angles_;  // 2^shift fine steps, then the coarse ones.
};

// exp(-pi i p^2 / length) for p from 0 to length - 1, or ResourceExhausted.
absl::StatusOr<HostTable> ChirpTable(int64_t length, Precision precision);

// The entries that `wave` describes, or ResourceExhausted.
absl::StatusOr<HostTable> WaveTable(const Wave& wave, Precision precision);

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_MATH_TABLES_H_
