// The solver's own arithmetic, for the CPU and the GPU alike. Each loop has a
// `count` of independent turns.
//
// NVRTC compiles this header, so it includes no standard one.

#ifndef NDFFT_EXAMPLES_FLOW_LOOPS_H_
#define NDFFT_EXAMPLES_FLOW_LOOPS_H_

namespace ndfft::examples {

struct Mode {
  double real = 0;
  double imag = 0;

  Mode operator+(Mode other) const {
    return {real + other.real, imag + other.imag};
  }
  Mode operator*(double factor) const { return {real * factor, imag * factor}; }
};

struct WaveVector {
  double x = 0;
  double y = 0;

  double norm() const { return x * x + y * y; }
};

// The shape of half a spectrum.
struct Waves {
  int rows = 0;
  int columns = 0;

  WaveVector operator[](int i) const {
    const int row = i / columns;
    return {static_cast<double>(2 * row < rows ? row : row - rows),
            static_cast<double>(i % columns)};
  }
};

// The velocity and the slope of the vorticity, in one batch.
enum Quantity { kU, kV, kSlopeX, kSlopeY, kQuantities };

// From the modes of the vorticity to those of each Quantity.
struct Differentiate {
  static constexpr char kName[] = "Differentiate";

  int count = 0;
  Waves waves;
  double mean_u = 0;
  double mean_v = 0;
  const Mode* vorticity = nullptr;
  Mode* modes = nullptr;

  // The velocity is the curl of the stream function, w / |k|^2.
  void operator()(int i) const {
    const WaveVector k = waves[i];
    const Mode iw = {-vorticity[i].imag, vorticity[i].real};
    modes[kU * count + i] = i == 0 ? Mode{mean_u} : iw * (k.y / k.norm());
    modes[kV * count + i] = i == 0 ? Mode{mean_v} : iw * (-k.x / k.norm());
    modes[kSlopeX * count + i] = iw * k.x;
    modes[kSlopeY * count + i] = iw * k.y;
  }
};

// From each Quantity on the grid to u dw/dx + v dw/dy.
struct Advect {
  static constexpr char kName[] = "Advect";

  int count = 0;
  const double* grid = nullptr;
  double* advection = nullptr;

  void operator()(int i) const {
    advection[i] = grid[kU * count + i] * grid[kSlopeX * count + i] +
                   grid[kV * count + i] * grid[kSlopeY * count + i];
  }
};

// One stage of a Runge-Kutta step. Between steps, the three states are equal.
struct Advance {
  static constexpr char kName[] = "Advance";

  int count = 0;
  Waves waves;
  double viscosity = 0;
  double share = 0;  // The time for which this stage's slope counts.
  double ahead = 0;  // When the next one is taken, or 0 if this is the last.
  const Mode* advection = nullptr;
  Mode* start = nullptr;
  Mode* stage = nullptr;
  Mode* end = nullptr;

  void operator()(int i) const {
    const Mode loss = advection[i] + stage[i] * (viscosity * waves[i].norm());
    end[i] = end[i] + loss * -share;
    if (ahead == 0) start[i] = end[i];
    stage[i] = start[i] + loss * -ahead;
  }
};

#ifdef __CUDACC__
template <typename Loop>
__global__ void LoopKernel(Loop loop) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < loop.count) loop(i);
}
#endif

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_FLOW_LOOPS_H_
