// Cuts a rank's part of a stage along the dimensions that it does not
// transform.

#ifndef NDFFT_MPI_CHUNKS_H_
#define NDFFT_MPI_CHUNKS_H_

#include <cstdint>

#include "ndfft/mpi/box.h"

namespace ndfft::mpi {

// For each of gathering and scattering. Their two buffers and the transport's
// staging then take about half of a share.
inline constexpr int64_t kFewestChunks = 8;

// Up to `wanted`, and as a rule more than half of that if the part allows.
int64_t ChunkCount(const Box& part, DimSpan axes, int64_t wanted);

// The first chunk is the largest. Those from ChunkCount on are empty.
Box ChunkOf(Box part, DimSpan axes, int64_t wanted, int64_t index);

// Whether a part has too few chunks to pass through buffers, as a slab of two
// planes has. It had better stay where it is.
bool IsCoarse(const Box& part, DimSpan axes);

}  // namespace ndfft::mpi

#endif  // NDFFT_MPI_CHUNKS_H_
