#include "ndfft/fft/math/tables.h"

#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/math/complex.h"
#include "ndfft/runtime/cpu/host_allocator.h"
#include "ndfft/runtime/cpu/process_lock.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

// Its eleven spare bits make the last rounding the only one that counts.
using Wide = long double;  // NOLINT(google-runtime-float)
using Precise = Complex<Wide>;

// The cosine and sine of `steps` / n eighths of a turn.
Precise Angle(int64_t steps, int64_t n) {
  const Wide angle = std::numbers::pi_v<Wide> / 4 * steps / n;
  return {std::cos(angle), std::sin(angle)};
}

// Folds the circle onto its first eighth, where `angle` acts as Angle does.
template <typename AngleFunction>
Complex<double> RootByOctant(int64_t k, int64_t n, const AngleFunction& angle) {
  if (k < 0 || k >= n) k = (k % n + n) % n;
  const bool below = 2 * k > n;
  int64_t steps = 8 * (below ? n - k : k);
  const bool left = steps > 2 * n;
  if (left) steps = 4 * n - steps;
  const bool steep = steps > n;
  const Precise z = angle(steep ? 2 * n - steps : steps);
  const auto cos = static_cast<double>(steep ? z.im : z.re);
  const auto sin = static_cast<double>(steep ? z.re : z.im);
  return {left ? -cos : cos, below ? sin : -sin};
}

}  // namespace

absl::Status HostMemory::CheckSize(size_t bytes) {
  const size_t limit = cpu::ProcessWide(
      [] { return sysconf(_SC_PHYS_PAGES) / 4 * getpagesize(); });
  if (bytes > limit) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the transform needs a table of %d bytes, but one may take at most %d, "
        "a quarter of this machine's memory",
        bytes, limit));
  }
  return absl::OkStatus();
}

absl::StatusOr<HostMemory> HostMemory::Allocate(size_t bytes) {
  constexpr size_t kLine = 64;
  NDFFT_RETURN_IF_ERROR(CheckSize(bytes));
  NDFFT_ASSIGN_OR_RETURN(void* const data,
                         cpu::DefaultHostAllocator().AllocateUncached(
                             (bytes / kLine + 1) * kLine));
  HostMemory memory;
  memory.data_.reset(static_cast<std::byte*>(data));
  memory.bytes_ = bytes;
  return memory;
}

absl::StatusOr<HostTable> HostTable::Allocate(int64_t count,
                                              Precision precision) {
  HostTable table;
  table.precision_ = precision;
  NDFFT_ASSIGN_OR_RETURN(
      table.memory_, HostMemory::Allocate(count * Element{precision}.bytes()));
  return table;
}

Complex<double> Root(int64_t k, int64_t n) {
  return RootByOctant(k, n, [n](int64_t steps) { return Angle(steps, n); });
}

absl::StatusOr<Roots> Roots::Create(int64_t n) {
  Roots roots;
  roots.n_ = n;
  roots.shift_ = static_cast<int>(std::bit_width<uint64_t>(n) / 2);
  const int64_t fine = int64_t{1} << roots.shift_;
  const int64_t coarse = n / fine + 1;
  NDFFT_ASSIGN_OR_RETURN(
      roots.angles_, HostMemory::Allocate((fine + coarse) * sizeof(Precise)));
  auto* angles = roots.angles_.as<Precise>();
  for (int64_t i = 0; i < fine; ++i) angles[i] = Angle(i, n);
  for (int64_t i = 0; i < coarse; ++i) angles[fine + i] = Angle(i * fine, n);
  return roots;
}

Complex<double> Roots::operator()(int64_t k) const {
  return RootByOctant(k, n_, [this](int64_t steps) {
    const auto* angles = angles_.as<Precise>();
    const int64_t fine = int64_t{1} << shift_;
    return angles[steps & (fine - 1)] * angles[fine + (steps >> shift_)];
  });
}

absl::StatusOr<HostTable> ChirpTable(int64_t length, Precision precision) {
  NDFFT_ASSIGN_OR_RETURN(HostTable table,
                         HostTable::Allocate(length, precision));
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(2 * length));
  // (length - p)^2 and p^2 differ by an odd or even multiple of the length.
  const double mirror_sign = length % 2 == 0 ? 1 : -1;
  int64_t square = 0;  // Modulo 2 * length.
  for (int64_t p = 0; 2 * p <= length; ++p) {
    const Complex<double> value = roots(square);
    table.Set(p, value);
    if (p > 0) table.Set(length - p, Scaled(value, mirror_sign));
    square += 2 * p + 1;
    if (square >= 2 * length) square -= 2 * length;
  }
  return table;
}

absl::StatusOr<HostTable> WaveTable(const Wave& wave, Precision precision) {
  NDFFT_ASSIGN_OR_RETURN(HostTable table,
                         HostTable::Allocate(wave.count, precision));
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(wave.period));
  table.Set(0, Scaled(roots(wave.start), wave.first_gain));
  for (int64_t p = 1; p < wave.count; ++p) {
    table.Set(p, roots(wave.start + p * wave.step));
  }
  return table;
}

}  // namespace ndfft::internal
