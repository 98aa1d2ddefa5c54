// The framework's own operator, for the CPU and the GPU alike.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_EXAMPLES_OP_GRAPH_MULTIPLY_H_
#define NDFFT_EXAMPLES_OP_GRAPH_MULTIPLY_H_

namespace ndfft::examples {

// Multiplies dense c64 arrays. `b` repeats if it is shorter than `a`, and the
// products are summed over the batch if `out` is.
struct Multiply {
  const float* a = nullptr;
  const float* b = nullptr;
  float* out = nullptr;
  int a_size = 0;
  int b_size = 0;
  int out_size = 0;
  bool conjugate_b = false;

  void WriteElement(int element) const {
    float real = 0;
    float imag = 0;
    for (int i = element; i < a_size; i += out_size) {
      const float* x = a + 2L * i;
      const float* y = b + 2L * (i % b_size);
      const float y_imag = conjugate_b ? -y[1] : y[1];
      real += x[0] * y[0] - x[1] * y_imag;
      imag += x[0] * y_imag + x[1] * y[0];
    }
    out[2L * element] = real;
    out[2L * element + 1] = imag;
  }
};

#ifdef __CUDACC__
template <int kThreads>
__global__ void MultiplyKernel(Multiply multiply) {
  const int element = blockIdx.x * kThreads + threadIdx.x;
  if (element < multiply.out_size) multiply.WriteElement(element);
}
#endif

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_OP_GRAPH_MULTIPLY_H_
