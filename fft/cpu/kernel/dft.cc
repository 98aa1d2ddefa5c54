#include "ndfft/fft/cpu/kernel/dft.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ndfft/fft/cpu/kernel/fold.h"
#include "ndfft/fft/cpu/kernel/kernels.h"
#include "ndfft/fft/cpu/kernel/stage_list.h"
#include "ndfft/fft/math/tables.h"
#include "ndfft/runtime/status_macros.h"

namespace ndfft::cpu {
namespace {

using internal::HostTable;
using internal::Roots;

// What the columns of one call take of the first cache, if they are short.
constexpr int64_t kGroupBytes = 8 << 10;

// `view` with another geometry. It is built field by field: a copy of a view
// that has just been changed would wait for those stores to retire.
View Moved(const View& view, int64_t offset, int64_t imag, int64_t next,
           int64_t column) {
  return {view.data + offset,
          imag,
          next,
          column,
          view.format,
          view.conjugate,
          view.shared,
          view.scale,
          {view.second.shift, view.second.backwards, view.second.negated}};
}

// The view whose packs have their lanes in `count` neighbouring lines.
View Together(const View& lines, int count) {
  return Moved(lines, 0, count / 2 * lines.column,
               lines.next >> std::countr_zero<unsigned>(count),
               count * lines.column);
}

// The same with `count` copies of each line, from line `first` on.
View Repeated(const View& lines, int count, int64_t first) {
  return Moved(lines, first * lines.column, 0,
               lines.next >> std::countr_zero<unsigned>(count), lines.column);
}

}  // namespace

absl::StatusOr<Dft> Dft::Create(const Kernels& kernels, Lanes lanes,
                                int64_t length, Fold fold, bool halves) {
  Dft dft;
  dft.kernels_ = &kernels;
  dft.lanes_ = lanes;
  dft.length_ = length;
  dft.fold_ = fold;
  dft.rows_ = length / fold.width;
  dft.whole_ = WholeDfts(kernels, lanes, length, fold);
  NDFFT_ASSIGN_OR_RETURN(
      dft.stages_,
      StageList::Create(kernels, dft.rows_, lanes != Lanes::kAlong, halves));
  if (lanes != Lanes::kAlong) return dft;
  NDFFT_ASSIGN_OR_RETURN(const Roots roots, Roots::Create(length));
  NDFFT_RETURN_IF_ERROR(dft.is_matrix()         ? dft.AddMatrix(roots)
                        : fold.Crosses(kernels) ? dft.AddCross(roots)
                                                : dft.AddTurn(roots, halves));
  return dft;
}

absl::Status Dft::AddCross(const Roots& roots) {
  const int lanes = kernels_->lanes;
  const int64_t side = fold_.width;
  const int64_t squares = CountGroups(rows_, side);
  NDFFT_ASSIGN_OR_RETURN(
      table_,
      HostTable::Allocate(squares * (side - 1) * lanes, kernels_->precision));
  for (int64_t square = 0; square < squares; ++square) {
    const int64_t first = GroupStart(square, rows_, side);
    for (int input = 1; input < side; ++input) {
      for (int lane = 0; lane < lanes; ++lane) {
        table_.SetLane(square * (side - 1) + input - 1, lane, lanes,
                       roots((first + (lane & (side - 1))) * input));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Dft::AddMatrix(const Roots& roots) {
  const int lanes = kernels_->lanes;
  const int64_t half = length_ / 2;
  const int64_t groups = CountGroups(half, lanes);
  NDFFT_ASSIGN_OR_RETURN(
      table_, HostTable::Allocate(groups * half * lanes, kernels_->precision));
  internal::Complex<double> circle[kLongestMatrixLine];
  for (int64_t i = 0; i < length_; ++i) circle[i] = roots(i);
  for (int64_t group = 0; group < groups; ++group) {
    const int64_t first = 1 + GroupStart(group, half, lanes);
    for (int64_t j = 1; j <= half; ++j) {
      for (int lane = 0; lane < lanes; ++lane) {
        table_.SetLane(group * half + j - 1, lane, lanes,
                       circle[j * (first + lane) % length_]);
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Dft::AddTurn(const Roots& roots, bool halves) {
  const int lanes = kernels_->lanes;
  const int64_t width = fold_.width;
  const int64_t columns = CountGroups(width, lanes);
  NDFFT_ASSIGN_OR_RETURN(table_, HostTable::Allocate(columns * rows_ * lanes,
                                                     kernels_->precision));
  for (int64_t c = 0; c < columns; ++c) {
    const int64_t first = GroupStart(c, width, lanes);
    for (int64_t k = 0; k < rows_; ++k) {
      for (int lane = 0; lane < lanes; ++lane) {
        table_.SetLane(c * rows_ + k, lane, lanes, roots((first + lane) * k));
      }
    }
  }
  NDFFT_ASSIGN_OR_RETURN(Dft within,
                         Create(*kernels_, Lanes::kAcross, width, {}, halves));
  Turning& turning = turning_;
  turning.down = ListGroups(width, stages_.column_bytes());
  turning.within = ListGroups(rows_, within.BufferBytes(1));
  turning.column_bytes = Padded(
      std::max<int64_t>(width, lanes) * kernels_->pack_bytes(), *kernels_);
  turning.turned =
      WholeCacheLines(std::max(turning.down[0].columns * stages_.column_bytes(),
                               within.BufferBytes(turning.within[0].columns)));
  turning.copy =
      turning.turned + CountGroups(rows_, lanes) * turning.column_bytes;
  within_ = std::make_unique<Dft>(std::move(within));
  return absl::OkStatus();
}

std::vector<Dft::Group> Dft::ListGroups(int64_t lines,
                                        int64_t column_bytes) const {
  const int64_t lanes = kernels_->lanes;
  const int64_t most = std::max<int64_t>(1, kGroupBytes / column_bytes);
  const int64_t whole = lines / lanes;
  std::vector<Group> groups;
  for (int64_t column = 0; column < whole; column += most) {
    groups.push_back({column, std::min(most, whole - column), column * lanes});
  }
  if (lines % lanes != 0) {
    groups.push_back({whole, 1, GroupStart(whole, lines, lanes)});
  }
  return groups;
}

void Dft::RunStages(const View& in, const Work& work, const View& out) const {
  stages_.Load(in, work);
  if (lanes_ != Lanes::kAlong) return stages_.Store(work, out);
  kernels_->cross(fold_.lines)
      .stage[out.format]({.span = rows_, .twiddles = table_.data()}, work, out);
}

// Each line that is left over fills all the lanes.
void Dft::RunShared(const View& in, int64_t lines, std::byte* buffer,
                    const View& out, Prefetch& prefetch) const {
  const int count = fold_.lines;
  const int64_t rest = lines & (count - 1);
  if (lines >= count) {
    RunColumns(
        Together(in, count),
        WorkIn(buffer, lines >> std::countr_zero<unsigned>(count), prefetch),
        Together(out, count));
  }
  if (rest > 0) {
    RunColumns(Repeated(in, count, lines - rest),
               WorkIn(buffer, rest, prefetch),
               Repeated(out, count, lines - rest));
  }
}

void Dft::RunTurned(const View& in, int64_t lines, std::byte* buffer,
                    const View& out, Prefetch& prefetch) const {
  for (int64_t i = 0; i < lines; ++i) {
    if (fold_.width < kernels_->lanes) {
      TurnLine(WithRoomAfter(in, i, buffer + turning_.copy), 0, buffer,
               prefetch);
    } else {
      TurnLine(in, i, buffer, prefetch);
    }
    FinishLine(buffer, out, i, prefetch);
  }
}

View Dft::Turned(std::byte* buffer, int64_t offset) const {
  return {.data = buffer + turning_.turned + offset,
          .imag = kernels_->vector_bytes(),
          .next = kernels_->pack_bytes(),
          .column = turning_.column_bytes};
}

int64_t Dft::PointBytes(const View& lines) const {
  return lines.next >> std::countr_zero<unsigned>(kernels_->lanes);
}

void Dft::TurnLine(const View& in, int64_t line, std::byte* buffer,
                   Prefetch& prefetch) const {
  const int64_t point = PointBytes(in);
  const int64_t pack = kernels_->pack_bytes();
  const auto* const twiddles = static_cast<const std::byte*>(table_.data());
  for (const auto& [column, columns, first] : turning_.down) {
    const Work work = WorkIn(buffer, columns, prefetch);
    stages_.Load(Moved(in, line * in.column + first * point, in.imag,
                       fold_.width * point, in.next),
                 work);
    kernels_->turn(work, twiddles + column * rows_ * pack,
                   Turned(buffer, first * pack));
  }
}

void Dft::FinishLine(std::byte* buffer, const View& out, int64_t line,
                     Prefetch& prefetch) const {
  const int64_t point = PointBytes(out);
  for (const auto& [column, columns, first] : turning_.within) {
    within_->RunColumns(Turned(buffer, column * turning_.column_bytes),
                        within_->WorkIn(buffer, columns, prefetch),
                        Moved(out, line * out.column + first * point, out.imag,
                              rows_ * point, out.next));
  }
}

// The packs of narrow rows reach past the end of a line, so it is copied.
View Dft::WithRoomAfter(const View& in, int64_t line, std::byte* copy) const {
  const std::byte* const from = in.data + line * in.column;
  const int64_t bytes = length_ * PointBytes(in);
  const bool split = in.format == Format::kSplit;
  const int64_t imag = split ? bytes + in.next : in.imag;
  for (int plane = 0; plane < (split ? 2 : 1); ++plane) {
    std::memcpy(copy + plane * imag, from + plane * in.imag, bytes);
    std::memset(copy + plane * imag + bytes, 0, in.next);
  }
  return {copy, imag, in.next, 0, in.format, in.conjugate};
}

int Dft::visits() const {
  if (whole_[Format::kInterleaved] != nullptr) return 1;
  return stages_.size() + (lanes_ == Lanes::kAlong ? 1 : 0) +
         (within_ != nullptr ? within_->visits() : 0);
}

int64_t Dft::BufferBytes(int64_t columns) const {
  if (lanes_ == Lanes::kRows) return 0;
  if (within_ == nullptr) {
    return WholeCacheLines(CountGroups(columns, fold_.lines) *
                           stages_.column_bytes());
  }
  const int64_t copied =
      fold_.width < kernels_->lanes ? length_ + kernels_->lanes : 0;
  return WholeCacheLines(turning_.copy + 2 * copied * kernels_->real_bytes);
}

size_t Dft::bytes() const {
  return stages_.bytes() + table_.bytes() +
         (within_ != nullptr ? within_->bytes() : 0);
}

}  // namespace ndfft::cpu
