#include "ndfft/fft/ir/explain.h"

#include <cstdint>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "ndfft/fft/ir/pass.h"
#include "ndfft/fft/ir/sum.h"

namespace ndfft::internal {
namespace {

double PortBytes(const Port& port, int64_t points, const Loops& inner) {
  const Element element = port.memory.element;
  const int planes = element.parts == Parts::kPlanar ? 2 : 1;
  return EntriesPerLine(port.placement, points) *
         static_cast<double>(Count(inner)) * planes * element.bytes();
}

const char* Name(const Memory& memory) {
  constexpr const char* kNames[] = {"input",   "filter", "window", "output",
                                    "scratch", "chip",   "table"};
  return kNames[static_cast<int>(memory.slot)];
}

void AppendSweep(std::string* text, const Sweep& sweep) {
  if (sweep.source.placement.framed) {
    absl::StrAppend(text, "framed ");
  } else if (sweep.source_weights || sweep.target_weights) {
    absl::StrAppend(text, "weighted ");
  }
  if (sweep.domain != Domain::kComplex) absl::StrAppend(text, "real ");
  absl::StrAppend(text, sweep.length);
  if (sweep.filter) {
    const auto* table = std::get_if<ChirpSpectrum>(&sweep.filter->memory.table);
    absl::StrAppend(text, table == nullptr
                              ? " with a filter"
                              : absl::StrCat(" with Bluestein's filter for ",
                                             table->length));
  }
  if (sweep.twiddle_length != 0) {
    absl::StrAppend(text, " of ", sweep.twiddle_length);
  }
}

std::string InTurns(const Loops& turns) {
  if (Count(turns) == 1) return "";
  return absl::StrCat(" in each of ", Count(turns), " turns");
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
      "%s -> %d x (%s) -> %s, %d bytes moved%s",
      source.placement.runs.empty() ? "zeros" : Name(source.memory),
      Count(pass.outer), absl::StrJoin(pass.sweeps, ", ", AppendSweep),
      Name(pass.sweeps.back().target.memory), BytesMoved(pass),
      InTurns(pass.turns));
}

std::string Explain(const Sum& sum) {
  return absl::StrFormat("%s -> %d x (sum over %d %s) -> %s%s",
                         sum.over.extent == 0 ? "zeros" : Name(sum.terms),
                         Count(sum.points), sum.over.extent,
                         sum.overlap ? "frames" : "terms", Name(sum.target),
                         InTurns(sum.turns));
}

}  // namespace ndfft::internal
