#include "ndfft/fft/cpu/run/line_dft.h"

#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/model/tiling.h"
#include "ndfft/fft/cpu/run/shared_tables.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {

using internal::Domain;

absl::StatusOr<LineDft> LineDft::Create(const Kernels& kernels, Lanes lanes,
                                        const internal::Sweep& sweep,
                                        Fold fold) {
  LineDft line;
  NDFFT_ASSIGN_OR_RETURN(line.dft_,
                         SharedDft(kernels, lanes, DftLength(sweep), fold));
  if (sweep.domain == Domain::kComplex) return line;
  NDFFT_ASSIGN_OR_RETURN(line.roots_,
                         SharedPairRoots(kernels, lanes, sweep.length));
  line.pack_ = kernels.pack[lanes];
  line.unpack_ = kernels.unpack[lanes];
  line.pairs_ =
      SplitView(kernels, lanes, PackCount(kernels, lanes, DftLength(sweep)));
  // Several lines in the lanes, and a DFT in registers, take no split values.
  const bool whole = lanes == Lanes::kAlong &&
                     WholeDfts(kernels, lanes, DftLength(sweep),
                               fold)[Format::kInterleaved] != nullptr;
  if (fold.lines > 1 || whole) {
    line.pairs_ = {.imag = kernels.vector_bytes(),
                   .next = kernels.pack_bytes(),
                   .column = line.pairs_.column,
                   .format = Format::kInterleaved};
  }
  return line;
}

void LineDft::RunReal(Domain domain, const View& in, int64_t columns,
                      std::byte* buffer, const View& out,
                      Prefetch& prefetch) const {
  View pairs = pairs_.At(buffer);
  buffer += PairsBytes(columns);
  const Extent extent = {dft_->length(), columns};
  if (domain == Domain::kComplexToReal) {
    pack_(in, roots_->data(), extent, pairs, prefetch);
    dft_->Run(pairs, columns, buffer, out, prefetch);
  } else {
    pairs.scale = out.scale / 2;
    dft_->Run(in, columns, buffer, pairs, prefetch);
    unpack_(pairs, roots_->data(), extent, out, prefetch);
  }
}

void LineDft::ListTables(TableSizes& sizes) const {
  ListTable(dft_, sizes);
  ListTable(roots_, sizes);
}

}  // namespace ndfft::cpu
