#include "ndfft/fft/cuda/cufft/remap_source.h"

namespace ndfft::gpu::cufft {

KernelSource RemapSource(internal::Precision precision) {
  static constexpr SourceFile kFiles[] = {
#include "ndfft/fft/cuda/cufft/remap_files.inc"
  };
  return {.files = kFiles,
          .header = "ndfft/fft/cuda/cufft/remap.h",
          .instance = precision == internal::Precision::kF64
                          ? "ndfft::gpu::cufft::RemapKernel<double>"
                          : "ndfft::gpu::cufft::RemapKernel<float>"};
}

}  // namespace ndfft::gpu::cufft
