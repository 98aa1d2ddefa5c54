// Turns a route into one rank's chunks and messages.
//
// A stage runs as a phase, from one array to the next. If the source is not
// tiled as the stage is, each chunk is first gathered into a small buffer; if
// the target is not, it is stored in one and scattered. So no array is ever
// packed as a whole, and a chunk is sent while it is still in cache. That is
// Flow::kChunked. Flow::kWhole is for parts whose chunks would take too much
// room.

#ifndef NDFFT_MPI_SCHEDULE_H_
#define NDFFT_MPI_SCHEDULE_H_

#include <cstdint>
#include <vector>

#include "ndfft/mpi/box.h"
#include "ndfft/mpi/problem.h"
#include "ndfft/mpi/route.h"

namespace ndfft::mpi {

// What suits a transport. It must be the same on every rank.
struct Granularity {
  int64_t chunk_bytes;
  // A contiguous run of this size is worth a message of its own.
  int64_t run_bytes;
  // MPI counts in int.
  int64_t most_message_bytes = int64_t{1} << 30;
  // Sends even what a rank could keep, so that one rank can test a transport.
  bool loopback = false;
};

// It must be the same on every rank.
enum class Flow {
  // Passes overlap with exchanges. All operands in scratch are one array.
  kChunked,
  // A phase has one axis and one chunk. It needs no operand but its own two, so
  // two buffers of a share each are enough, however small or thin the parts.
  kWhole,
};

struct Message {
  int peer;
  Box box;  // Its elements travel in row-major order.
};

// Messages between two ranks are in the same order on both.
struct Exchange {
  std::vector<Message> sends;
  std::vector<Message> receives;
  std::vector<Box> kept;  // What the rank copies for itself.
};

struct Chunk {
  // What the local plan reads and writes. Both may be empty.
  Box loaded;
  Box stored;
  Exchange gather;
  Exchange scatter;
};

enum class Place { kInput, kScratch, kOutput };

// A rank's part of an array.
struct Operand {
  Place place;
  DType dtype;
  Box held;  // What the memory covers, which may be more than has values.
};

struct Phase {
  Dims axes;
  Operand source;
  Operand target;
  bool gathers = false;
  bool scatters = false;
  bool pads = false;  // Whether a gather leaves entries that must be zero.
  std::vector<Chunk> chunks = {};  // As many on every rank.
};

// An empty input or output has no phase.
std::vector<Phase> Schedule(const Problem& problem, const Route& route,
                            int rank, const Granularity& granularity,
                            Flow flow);

// The most that a rank holds before or after it transforms any axis. If
// messages are `staged`, a box of the caller's that is exchanged counts too.
int64_t ShareBytes(const Problem& problem, const Route& route, int rank,
                   const Granularity& granularity, bool staged);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_SCHEDULE_H_
