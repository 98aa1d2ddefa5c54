#include "ndfft/fft/ir/explain.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::internal {
namespace {

double PortBytes(const Port& port, int64_t points, const Loops& inner) {
  const Placement& at = port.placement;
  const int64_t entries = at.framed        ? at.length
                          : at.mirror != 0 ? 2 * at.head
                                           : at.head + at.tail;
  const double per_line =
      std::min(static_cast<double>(points),
               static_cast<double>(entries) / static_cast<double>(at.step));
  const int planes = port.element.parts == Parts::kPlanar ? 2 : 1;
  return per_line * static_cast<double>(Count(inner)) * planes *
         port.element.bytes();
}

const char* Name(Slot slot) {
  constexpr const char* kNames[] = {"input", "output", "second operand",
                                    "scratch", "chip"};
  return kNames[static_cast<int>(slot)];
}

void AppendSweep(std::string* text, const Sweep& sweep) {
  if (sweep.source.placement.framed) absl::StrAppend(text, "framed ");
  if (sweep.domain != Domain::kComplex) absl::StrAppend(text, "real ");
  absl::StrAppend(text, sweep.length);
  if (sweep.filter && sweep.filter->table) {
    absl::StrAppend(text, " with Bluestein's filter for ",
                    sweep.filter->table->length);
  } else if (sweep.filter) {
    absl::StrAppend(text, " with a filter");
  }
  if (sweep.twiddle_length != 0) {
    absl::StrAppend(text, " of ", sweep.twiddle_length);
  }
}

}  // namespace

double SourceBytes(const Sweep& sweep) {
  return PortBytes(sweep.source, sweep.source_points(), sweep.inner);
}

double TargetBytes(const Sweep& sweep) {
  return PortBytes(sweep.target, sweep.target_points(), sweep.inner);
}

int64_t BytesMoved(const Pass& pass) {
  return static_cast<int64_t>(
      (SourceBytes(pass.sweeps.front()) + TargetBytes(pass.sweeps.back())) *
      static_cast<double>(Count(pass.outer)));
}

std::string Explain(const Pass& pass) {
  const Port& source = pass.sweeps.front().source;
  return absl::StrFormat(
      "%s -> %d x (%s) -> %s, %d bytes moved",
      source.placement.head == 0 ? "zeros" : Name(source.slot),
      Count(pass.outer), absl::StrJoin(pass.sweeps, ", ", AppendSweep),
      Name(pass.sweeps.back().target.slot), BytesMoved(pass));
}

}  // namespace ndfft::internal
