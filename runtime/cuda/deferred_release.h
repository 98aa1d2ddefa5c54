// Keeps objects alive while a GPU may still use what they own.
//
// No thread of ours drops them: a destructor may call CUDA, which a stream
// callback must not, and a background thread would race with the process's
// exit.

#ifndef NDFFT_RUNTIME_CUDA_DEFERRED_RELEASE_H_
#define NDFFT_RUNTIME_CUDA_DEFERRED_RELEASE_H_

#include <memory>

#include "cuda_runtime_api.h"

namespace ndfft::gpu {

// Keeps `owner` until the work queued on `stream` has run. `ordinal` is the
// current GPU.
//
// During capture it keeps it until the graph and its instances are gone. If
// `used_before`, the work from before the capture must have run too. Nothing
// can mark the end of that until FenceEarlierWork meets the stream.
void DeferRelease(int ordinal, cudaStream_t stream, std::shared_ptr<void> owner,
                  bool used_before);

// Lets the owners that were dropped in a finished capture on `stream` go after
// the work now queued on it. Costs one load if there are none.
void FenceEarlierWork(int ordinal, cudaStream_t stream);

// Drops the owners, on any GPU, whose time has come.
void ReleaseFinished();

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_DEFERRED_RELEASE_H_
