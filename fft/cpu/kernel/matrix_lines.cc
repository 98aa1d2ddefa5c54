// The DFT of a short line as a product with its matrix. That takes any length,
// and keeps the lanes busy where a lone line has no factors to fold it by.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/math/complex.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ndfft/fft/cpu/kernel/matrix_lines.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
#include "ndfft/fft/cpu/kernel/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ndfft::cpu::HWY_NAMESPACE {
namespace {

// Points j and n - j share their products, and so do bins k and n - k.
template <typename T>
class MatrixLine {
 public:
  HWY_INLINE MatrixLine(const View& in, int64_t length, const View& out)
      : read_(in),
        write_(out),
        in_point_(in.next / kLanes<T>),
        out_point_(out.next / kLanes<T>),
        length_(length),
        half_(length / 2) {}

  HWY_INLINE void Run(const std::byte* from, const std::byte* matrix,
                      std::byte* to) {
    const Pack<T> first = Fold(from);
    // The other bins overwrite all lanes but the first.
    write_(first + Total(), to);
    int64_t k = 1;
    for (; k + kLanes<T> <= half_; k += 2 * kLanes<T>) {
      Multiply<2>(first, matrix, k, to);
    }
    if (k <= half_) Multiply<1>(first, matrix, k, to);
  }

 private:
  static constexpr int kPlane = kLongestMatrixLine / 2;

  // Where the pack that should start at point or bin `j` does.
  HWY_INLINE int64_t Start(int64_t j) const {
    return HWY_MIN(j, half_ + 1 - kLanes<T>);
  }
  HWY_INLINE int64_t Mirror(int64_t j) const {
    return length_ + 1 - kLanes<T> - j;
  }

  // Returns point 0, in all lanes.
  HWY_INLINE Pack<T> Fold(const std::byte* from) {
    for (int64_t start = 1; start <= half_; start += kLanes<T>) {
      const int64_t j = Start(start);
      const Pack<T> low = read_(from + j * in_point_);
      const Pack<T> high = Reversed<T>(read_(from + Mirror(j) * in_point_));
      Keep(low + high, sums_[0] + j - 1);
      Keep(low - high, differences_[0] + j - 1);
    }
    if (length_ % 2 == 0) {  // That point is its own mirror image.
      for (T* plane : sums_) plane[half_ - 1] /= 2;
    }
    const Pack<T> z = read_(from);
    return {hn::BroadcastLane<0>(Vector<T>{z.re}).raw,
            hn::BroadcastLane<0>(Vector<T>{z.im}).raw};
  }

  static HWY_INLINE void Keep(const Pack<T>& z, T* to) {
    StoreSplit<T>(z, reinterpret_cast<std::byte*>(to), kPlane * sizeof(T));
  }

  HWY_INLINE Pack<T> Total() const {
    Complex<T> even = {};
    Complex<T> odd = {};
    for (int64_t j = 0; j < half_; ++j) {
      even = std::exchange(odd, even + Complex<T>{sums_[0][j], sums_[1][j]});
    }
    return {hn::Set(Tag<T>(), even.re + odd.re).raw,
            hn::Set(Tag<T>(), even.im + odd.im).raw};
  }

  // Stores kGroups packs of bins from `k` on, and their mirror images.
  template <int kGroups>
  HWY_INLINE void Multiply(const Pack<T>& first, const std::byte* matrix,
                           int64_t k, std::byte* to) const {
    Pack<T> even[kGroups];
    Pack<T> odd[kGroups] = {};
    NDFFT_UNROLLED for (Pack<T>& sum : even) sum = first;
    matrix += k / kLanes<T> * half_ * kPackBytes;
    for (int64_t j = 0; j < half_; ++j) {
      NDFFT_UNROLLED for (int g = 0; g < kGroups; ++g) {
        const Pack<T> root =
            LoadSplit<T>(matrix + (g * half_ + j) * kPackBytes);
        even[g] =
            even[g] + Pack<T>{root.re * sums_[0][j], root.re * sums_[1][j]};
        odd[g] = odd[g] + Pack<T>{root.im * differences_[0][j],
                                  root.im * differences_[1][j]};
      }
    }
    NDFFT_UNROLLED for (int g = 0; g < kGroups; ++g) {
      const int64_t bin = Start(k + g * kLanes<T>);
      write_(Reversed<T>(even[g] + TimesMinusI(odd[g])),
             to + Mirror(bin) * out_point_);
      write_(even[g] - TimesMinusI(odd[g]), to + bin * out_point_);
    }
  }

  Reader<T> read_;
  Writer<T> write_;
  int64_t in_point_;
  int64_t out_point_;
  int64_t length_;
  int64_t half_;
  T sums_[2][kPlane];
  T differences_[2][kPlane];
};

template <typename T>
void ByMatrix(const View& in, const Work& work, const View& out) {
  const auto [length, lines] = work.extent;
  MatrixLine<T> line(in, length, out);
  for (int64_t i = 0; i < lines; ++i) {
    work.prefetch->Step(2 * static_cast<int>(length / kLanes<T> + 1));
    line.Run(in.data + i * in.column, static_cast<const std::byte*>(work.table),
             out.data + i * out.column);
  }
}

}  // namespace

void AddMatrixLines(Kernels& kernels) {
  const bool wide = kernels.precision == internal::Precision::kF64;
  kernels.matrix = wide ? ByMatrix<double> : ByMatrix<float>;
}

}  // namespace ndfft::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
