// The handlers of XLA's foreign function interface behind ndfft.jax.

#ifndef NDFFT_PYTHON_NATIVE_XLA_H_
#define NDFFT_PYTHON_NATIVE_XLA_H_

namespace ndfft::python {

// Each is an XLA_FFI_Handler*. Its attributes are the fields of Operation.
void* XlaCpuHandler();
void* XlaCudaHandler();

}  // namespace ndfft::python

#endif  // NDFFT_PYTHON_NATIVE_XLA_H_
