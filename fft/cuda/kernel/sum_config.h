// A Sum of fft/ir/sum.h, as its kernel gets it.

#ifndef NDFFT_FFT_CUDA_KERNEL_SUM_CONFIG_H_
#define NDFFT_FFT_CUDA_KERNEL_SUM_CONFIG_H_

#include "ndfft/fft/cuda/kernel/arguments.h"
#include "ndfft/fft/cuda/kernel/port_config.h"

namespace ndfft::gpu {

struct SumConfig {
  Precision precision = Precision::kF32;
  bool wide = false;  // Whether an index may need more than 32 bits.
  // Whether each value is two neighbouring reals. The elements are then
  // interleaved, and so are the gains.
  bool paired = false;
  Element terms = {};
  Element weights = {};
  Element target = {};
  Space target_space = Space::kGlobal;
  bool weighted = false;
  bool gained = false;
  bool conjugate_terms = false;
  bool conjugate_weights = false;
  bool accumulates = false;
  bool inverts = false;
  int runs = 0;  // Of its overlap, if it has one.
  int loops = 1;
  int points = 1;  // Per block.
  int shares = 1;  // The threads that share the terms of one point.
};

struct SumPointers {
  const void* terms = nullptr;
  const void* weights = nullptr;
  const void* gains = nullptr;
  void* target = nullptr;
};

struct SumArguments {
  Int64 points = 1;
  LoopArguments over = {};
};

struct OverlapArguments {
  LoopArguments hop = {};  // Its extent is the hop, to be divided by.
  Int64 length = 1;
  Int64 term_stride = 0;
  Int64 weight_stride = 0;
  RunArguments runs[internal::kMostRuns] = {};
  int slopes[internal::kMostRuns] = {};
};

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_KERNEL_SUM_CONFIG_H_
