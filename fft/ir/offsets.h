// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_FFT_IR_OFFSETS_H_
#define NDFFT_FFT_IR_OFFSETS_H_

namespace ndfft::internal {

// Where a line lies, or what one step along a dimension adds to that. Offsets
// into memory count elements.
template <typename Index>
struct Offsets {
  Index source = 0;
  Index source_imag = 0;
  Index target = 0;
  Index target_imag = 0;
  Index filter = 0;  // Into the filter, or its spectrum in scratch.
  Index table = 0;   // Into a table or the window.
  Index phase = 0;   // Which part of a split axis the line is.
  Index origin = 0;  // Where the line's frame starts.
  Index item = 0;    // For engines: which item of a tile the line belongs to.

  bool operator==(const Offsets&) const = default;
};

// Calls visit(a.role, b.role) for every role. Nothing else lists them all.
template <typename A, typename B, typename Visitor>
constexpr void ForEachRole(A& a, B& b, const Visitor& visit) {
  static_assert(sizeof(a) == 9 * sizeof(a.source), "a role is missing here");
  visit(a.source, b.source);
  visit(a.source_imag, b.source_imag);
  visit(a.target, b.target);
  visit(a.target_imag, b.target_imag);
  visit(a.filter, b.filter);
  visit(a.table, b.table);
  visit(a.phase, b.phase);
  visit(a.origin, b.origin);
  visit(a.item, b.item);
}

template <typename Index, typename Stride, typename Count>
constexpr void Advance(Offsets<Index>& offsets, const Offsets<Stride>& step,
                       Count count) {
  ForEachRole(offsets, step, [count](Index& offset, Stride stride) {
    offset += static_cast<Index>(count) * static_cast<Index>(stride);
  });
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_IR_OFFSETS_H_
