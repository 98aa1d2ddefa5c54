// The tables that kernels read, shared among the plans of a device.

#ifndef NDFFT_FFT_CUDA_DEVICE_TABLES_H_
#define NDFFT_FFT_CUDA_DEVICE_TABLES_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "ndfft/fft/cuda/driver.h"
#include "ndfft/fft/cuda/launch.h"
#include "ndfft/fft/ir/pass.h"

namespace ndfft::gpu {

struct DeviceTable {
  Driver::Memory memory;
  size_t bytes = 0;
  // Whether it stays until the process ends. Work that reads any other table
  // has to keep it, at the cost of an event.
  bool permanent = false;
};
using DeviceTables = std::vector<std::shared_ptr<const DeviceTable>>;

// Points the arguments of `launch` at their tables, and adds to `tables` those
// that it does not hold yet. Returns ResourceExhausted if memory is short.
absl::Status AttachTables(const Driver& driver, const internal::Pass& pass,
                          Launch& launch, DeviceTables& tables);

}  // namespace ndfft::gpu

#endif  // NDFFT_FFT_CUDA_DEVICE_TABLES_H_
