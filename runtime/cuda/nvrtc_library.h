// Finds and opens NVRTC at run time.

#ifndef NDFFT_RUNTIME_CUDA_NVRTC_LIBRARY_H_
#define NDFFT_RUNTIME_CUDA_NVRTC_LIBRARY_H_

#include <string>

#include "absl/status/statusor.h"
#include "ndfft/runtime/cuda/shared_library.h"
#include "nvrtc.h"

namespace ndfft::gpu {

struct NvrtcFile {
  std::string path;
  std::string build;  // Changes whenever the file does.
  int major;
};

// The library that LoadNvrtc opens, or Unavailable. One that the process has
// loaded already, as a Python framework does, comes first. Loading takes longer
// than a whole plan from cached kernels, so this looks only at the file where
// it can.
const absl::StatusOr<NvrtcFile>& FindNvrtc();

struct Nvrtc {
  SharedLibrary library;
  NDFFT_IMPORT(nvrtcAddNameExpression);
  NDFFT_IMPORT(nvrtcCompileProgram);
  NDFFT_IMPORT(nvrtcCreateProgram);
  NDFFT_IMPORT(nvrtcDestroyProgram);
  NDFFT_IMPORT(nvrtcGetCUBIN);
  NDFFT_IMPORT(nvrtcGetCUBINSize);
  NDFFT_IMPORT(nvrtcGetErrorString);
  NDFFT_IMPORT(nvrtcGetLoweredName);
  NDFFT_IMPORT(nvrtcGetNumSupportedArchs);
  NDFFT_IMPORT(nvrtcGetProgramLog);
  NDFFT_IMPORT(nvrtcGetProgramLogSize);
  NDFFT_IMPORT(nvrtcGetSupportedArchs);
  NDFFT_IMPORT(nvrtcVersion);

  // The library's own, which may differ from the headers'.
  int major = 0;
  int minor = 0;
};

// Opens the library on first use. Returns Unavailable for one before 12.8.
const absl::StatusOr<Nvrtc>& LoadNvrtc();

}  // namespace ndfft::gpu

#endif  // NDFFT_RUNTIME_CUDA_NVRTC_LIBRARY_H_
