#include "ndfft/fft/cpu/run/chirp_spectrum.h"

#include <algorithm>
#include <cstdint>
#include <variant>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ndfft/fft/cpu/run/program_runner.h"
#include "ndfft/fft/ir/transform.h"
#include "ndfft/fft/math/complex.h"
#include "ndfft/fft/math/tables.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::internal {
namespace {

using Value = Complex<double>;

absl::Status FillKernel(const ChirpSpectrum& spectrum, int64_t padded,
                        Value* kernel) {
  NDFFT_ASSIGN_OR_RETURN(const HostTable table,
                         ChirpTable(spectrum.length, Precision::kF64));
  const auto* const chirp = static_cast<const Value*>(table.data());
  std::fill_n(kernel, padded, Value{});
  for (int64_t d = 0; d < spectrum.outputs; ++d) kernel[d] = Conj(chirp[d]);
  for (int64_t d = 1; d < spectrum.inputs; ++d) {
    kernel[padded - d] = Conj(chirp[d]);
  }
  return absl::OkStatus();
}

// Replaces `values` by their DFT, divided by `length`.
absl::Status TransformInPlace(Value* values, int64_t length) {
  const Operand line = {{Precision::kF64}, {length}, {1}};
  NDFFT_ASSIGN_OR_RETURN(
      const auto runner,
      cpu::ProgramRunner::Create({.scale = 1 / static_cast<double>(length),
                                  .axes = {{.length = length}},
                                  .input = line,
                                  .output = line}));
  NDFFT_ASSIGN_OR_RETURN(const HostMemory scratch,
                         HostMemory::Allocate(runner->workspace_bytes()));
  return runner->Run(
      {.input = values, .output = values, .scratch = scratch.data()},
      /*threads=*/1);
}

// Appends the bins `stride` apart from `bins` on, with their digits reversed.
void AppendReversed(const Value* bins, int64_t stride,
                    absl::Span<const int64_t> factors, HostTable& table,
                    int64_t& size) {
  for (int64_t digit = 0; digit < factors[0]; ++digit) {
    if (factors.size() == 1) {
      table.Set(size++, bins[digit * stride]);
    } else {
      AppendReversed(bins + digit * stride, stride * factors[0],
                     factors.subspan(1), table, size);
    }
  }
}

}  // namespace

absl::StatusOr<HostTable> ChirpSpectrumTable(const ChirpSpectrum& spectrum,
                                             Precision precision) {
  const int64_t padded = spectrum.padded_length();
  NDFFT_ASSIGN_OR_RETURN(const HostMemory memory,
                         HostMemory::Allocate(padded * sizeof(Value)));
  auto* const values = memory.as<Value>();
  NDFFT_RETURN_IF_ERROR(FillKernel(spectrum, padded, values));
  NDFFT_RETURN_IF_ERROR(TransformInPlace(values, padded));
  NDFFT_ASSIGN_OR_RETURN(HostTable table,
                         HostTable::Allocate(padded, precision));
  int64_t size = 0;
  AppendReversed(values, 1, spectrum.factors, table, size);
  return table;
}

absl::Status CheckChirpSpectra(const Program& program) {
  for (const Pass& pass : program.passes) {
    for (const Sweep& sweep : pass.sweeps) {
      if (!sweep.filter) continue;
      const auto* table =
          std::get_if<ChirpSpectrum>(&sweep.filter->memory.table);
      if (table == nullptr) continue;
      NDFFT_RETURN_IF_ERROR(
          HostMemory::CheckSize(table->padded_length() * sizeof(Value)));
    }
  }
  return absl::OkStatus();
}

}  // namespace ndfft::internal
