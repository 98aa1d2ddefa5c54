// Blocks of one launch that hand tiles on to each other through L2.
//
// Each link of a chain has blocks of its own, a few tiles behind the link
// before. Between two links the tiles form a ring, small enough to stay in L2,
// and a counter per link and tile says how many of its parts are done.
//
// A block draws its job from a counter when it starts, and waits only for
// earlier jobs. Those have started too, so no order of blocks can deadlock.

#ifndef NDFFT_FFT_CUDA_KERNEL_CHAIN_H_
#define NDFFT_FFT_CUDA_KERNEL_CHAIN_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/values.h"

namespace ndfft::gpu {

// One part of one tile, and the tile's slots in the rings on either side.
struct Link {
  int tile;
  int part;
  void* source;
  void* target;
};

NDFFT_INLINE unsigned DrawTicket(int* counter) {
  auto* ticket = static_cast<unsigned*>(Mailbox());
  if (ThreadIndex() == 0) Write<Space::kShared>(ticket, Increment(counter));
  Barrier();
  return Read<Space::kShared>(ticket);
}

NDFFT_INLINE void AwaitParts(const int* done, int parts) {
  if (ThreadIndex() == 0) {
    while (Acquire(done) < parts) {
    }
  }
  Barrier();
}

NDFFT_INLINE void FinishPart(int* done) {
  Barrier();
  if (ThreadIndex() == 0) Release(done);
}

// Does nothing unless the link has such a tile and such a part.
template <int kLinks, int kLink>
NDFFT_INLINE void RunLink(const Pointers& pointers, const TileArguments& tiles,
                          int tile, int part, const auto& run) {
  if (part < 0 || part >= tiles.parts[kLink]) return;
  if (tile < 0 || tile >= tiles.count) return;
  constexpr internal::Constant<kLink> kIndex;
  // NOLINTNEXTLINE(bugprone-implicit-widening-*): counters are few.
  int* const done = pointers.counters + 1 + kLink * tiles.count + tile;
  const auto slot = [&](int ring) NDFFT_INLINE_LAMBDA {
    const int index = ring * tiles.slots + tile % tiles.slots;
    return static_cast<char*>(pointers.rings) + index * tiles.slot_bytes;
  };
  Link link = {tiles.InTurn(tile), part, nullptr, nullptr};
  if constexpr (kLink > 0) {
    link.source = slot(kLink - 1);
    AwaitParts(done - tiles.count, tiles.parts[kLink - 1]);
  }
  if constexpr (kLink + 1 == kLinks) {
    // No block waits for these stores, only for the slot to be free.
    run(kIndex, link, [&]() NDFFT_INLINE_LAMBDA {
      if (tile + tiles.slots < tiles.count) FinishPart(done);
    });
  } else {
    link.target = slot(kLink);
    run(kIndex, link, [&]() NDFFT_INLINE_LAMBDA {
      // The next link must have read the tile that had this slot before.
      if (tile < tiles.slots) return;
      AwaitParts(done + tiles.count - tiles.slots, tiles.parts[kLink + 1]);
    });
    FinishPart(done);
  }
}

// Calls run(index, link, midway) for the block's job, if it gets one. The last
// link calls `midway` after its loads, and any other before its stores.
template <int... kLinks>
NDFFT_INLINE void RunChain(Indices<kLinks...>, const Pointers& pointers,
                           const TileArguments& tiles, const auto& run) {
  // In each round, every link has the parts of one tile.
  const unsigned ticket = DrawTicket(pointers.counters);
  const auto round = static_cast<int>(ticket / tiles.blocks_per_round);
  auto part = static_cast<int>(ticket % tiles.blocks_per_round);
  ((RunLink<sizeof...(kLinks), kLinks>(pointers, tiles,
                                       round - kLinks * tiles.lag, part, run),
    part -= tiles.parts[kLinks]),
   ...);
}

// Runs before each chain. Unlike a memset, it lets the launches overlap.
template <int kThreads>
NDFFT_KERNEL(kThreads, 1)
void ClearCounters(int* counters, int count) {
  AdmitNextKernel();
  AwaitEarlierKernels();
  const auto i = static_cast<int>(BlockIndex() * kThreads + ThreadIndex());
  if (i < count) Write<Space::kGlobal>(counters + i, 0);
}

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_CHAIN_H_
