#ifndef NDFFT_FFT_CPU_RUN_LINE_DFT_H_
#define NDFFT_FFT_CPU_RUN_LINE_DFT_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/dft.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/fft/ir/element.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::cpu {

// The DFT of a sweep's lines, complex or real, from one view to another.
// Immutable.
class LineDft {
 public:
  static absl::StatusOr<LineDft> Create(const Kernels& kernels, Lanes lanes,
                                        const internal::Sweep& sweep,
                                        Fold fold = {});

  // As Dft::Run. A real sweep may run in either real `domain`.
  void Run(internal::Domain domain, const View& in, int64_t columns,
           std::byte* buffer, const View& out, Prefetch& prefetch) const {
    if (domain == internal::Domain::kComplex) {
      dft_->Run(in, columns, buffer, out, prefetch);
    } else {
      RunReal(domain, in, columns, buffer, out, prefetch);
    }
  }

  int visits() const { return dft_->visits() + (roots_ != nullptr ? 1 : 0); }
  int64_t BufferBytes(int64_t columns) const {
    return PairsBytes(columns) + dft_->BufferBytes(columns);
  }
  void ListTables(TableSizes& sizes) const;

 private:
  LineDft() = default;

  int64_t PairsBytes(int64_t columns) const {
    return WholeCacheLines(columns * pairs_.column);
  }

  void RunReal(internal::Domain domain, const View& in, int64_t columns,
               std::byte* buffer, const View& out, Prefetch& prefetch) const;

  std::shared_ptr<const Dft> dft_;

  // Only for real lines.
  Kernels::Pairing pack_ = nullptr;
  Kernels::Pairing unpack_ = nullptr;
  Table roots_;
  View pairs_;  // The packed spectrum, in the buffer.
};

// A DFT with all its arguments but the addresses.
struct DftCall {
  void Run(std::byte* from, std::byte* to, std::byte* buffer,
           Prefetch& prefetch) const {
    dft.Run(domain, in.At(from), columns, buffer, out.At(to), prefetch);
  }

  LineDft dft;
  internal::Domain domain;
  View in;
  View out;
  int64_t columns;
};

}  // namespace ndfft::cpu

#endif  // NDFFT_FFT_CPU_RUN_LINE_DFT_H_
