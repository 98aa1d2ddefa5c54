// Where the values of a program lie.

#ifndef NDFFT_FFT_IR_MEMORY_H_
#define NDFFT_FFT_IR_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <variant>

#include "absl/container/inlined_vector.h"
#include "ndfft/fft/ir/element.h"

namespace ndfft::internal {

enum class Slot {
  kInput,
  kFilter,
  kWindow,
  kOutput,
  kScratch,  // The call's workspace.
  kCell,     // On chip, between two sweeps of a pass.
  kTable,    // Computed when the plan is made.
};

// The spectrum of Bluestein's kernel, over its padded length M, the product of
// `factors`. With b[d mod M] = exp(pi i d^2 / length) for -inputs < d < outputs
// and zero elsewhere, bin k = k0 + f0 * (k1 + f1 * ...) of DFT(b) / M lies at
// the row-major index (k0, k1, ...) of an array whose shape is `factors`.
struct ChirpSpectrum {
  int64_t length = 1;
  int64_t inputs = 1;
  int64_t outputs = 1;
  absl::InlinedVector<int64_t, 3> factors = {};

  int64_t padded_length() const {
    int64_t product = 1;
    for (const int64_t factor : factors) product *= factor;
    return product;
  }

  bool operator==(const ChirpSpectrum&) const = default;
};

// Entry p < count is exp(-2 pi i (start + p step) / period), and the first is
// multiplied by `first_gain`.
struct Wave {
  int64_t count = 1;
  int64_t start = 0;
  int64_t step = 1;
  int64_t period = 1;
  double first_gain = 1;

  bool operator==(const Wave&) const = default;
};

// An array of entries. Offsets and strides count elements.
struct Memory {
  Slot slot = Slot::kInput;
  Element element = {};
  int64_t offset = 0;  // From the start of the slot.
  int64_t imag_offset = 0;
  int64_t stride = 0;  // From one entry of a line to the next.
  int64_t imag_stride = 0;
  int alignment = 1;  // In bytes, of the address with its offset, in any turn.
  // What kTable holds, interleaved and in compute precision.
  std::variant<std::monostate, ChirpSpectrum, Wave> table = {};

  bool operator==(const Memory&) const = default;
};

// The first elements of one call's operands, which have the layouts and the
// alignments of the Transform.
struct Addresses {
  const void* input = nullptr;
  const void* input_imag = nullptr;
  void* output = nullptr;
  void* output_imag = nullptr;
  const void* filter = nullptr;
  const void* window = nullptr;
  void* scratch = nullptr;  // workspace_bytes(), 256-byte aligned.

  // The element `shift` past the first of `memory`. Null for a cell or a table.
  std::byte* Real(const Memory& memory, int64_t shift = 0) const {
    const void* const slots[] = {input,   filter,  window, output,
                                 scratch, nullptr, nullptr};
    return At(slots[static_cast<int>(memory.slot)], memory.offset + shift,
              memory.element);
  }

  // The same in the imaginary plane. Null if there is none.
  std::byte* Imag(const Memory& memory, int64_t shift = 0) const {
    if (memory.element.parts != Parts::kPlanar) return nullptr;
    return At(memory.slot == Slot::kInput ? input_imag : output_imag,
              memory.imag_offset + shift, memory.element);
  }

 private:
  static std::byte* At(const void* first, int64_t offset, Element element) {
    if (first == nullptr) return nullptr;
    return static_cast<std::byte*>(const_cast<void*>(first)) +
           offset * element.bytes();
  }
};

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_MEMORY_H_
