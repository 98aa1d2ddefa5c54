#include <fftw3-mpi.h>
#include <mpi.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "ndfft/mpi/benchmarks/contender.h"

namespace ndfft::benchmarks {
namespace {

using Complex = std::complex<double>;

// With transposed output, which saves an exchange each way. Dealiasing is at
// its cheapest: the dropped modes are zeroed where they lie, and none is
// copied.
class Fftw : public Contender {
 public:
  Fftw(Cube cube, bool in_place) : cube_(cube), bins_(cube.points / 2 + 1) {
    const ptrdiff_t n = cube.points;
    fftw_mpi_init();
    const ptrdiff_t count = fftw_mpi_local_size_3d_transposed(
        n, n, bins_, MPI_COMM_WORLD, &planes_, &first_plane_, &columns_,
        &first_column_);
    spectrum_ = fftw_alloc_complex(count);
    field_ = in_place ? spectrum_[0] : fftw_alloc_real(2 * count);
    forward_ = fftw_mpi_plan_dft_r2c_3d(
        n, n, n, field_, spectrum_, MPI_COMM_WORLD,
        FFTW_MEASURE | FFTW_DESTROY_INPUT | FFTW_MPI_TRANSPOSED_OUT);
    inverse_ = fftw_mpi_plan_dft_c2r_3d(
        n, n, n, spectrum_, field_, MPI_COMM_WORLD,
        FFTW_MEASURE | FFTW_DESTROY_INPUT | FFTW_MPI_TRANSPOSED_IN);
  }
  Fftw(const Fftw&) = delete;
  Fftw& operator=(const Fftw&) = delete;

  ~Fftw() override {
    fftw_destroy_plan(forward_);
    fftw_destroy_plan(inverse_);
    if (field_ != spectrum_[0]) fftw_free(field_);
    fftw_free(spectrum_);
  }

  Slab slab() const override {
    return {first_plane_, planes_, 2 * bins_, field_};
  }

  absl::Status RoundTrip() override {
    fftw_execute(forward_);
    if (cube_.modes != cube_.points) Dealias();
    fftw_execute(inverse_);
    return absl::OkStatus();
  }

 private:
  bool IsKept(int64_t index) const {
    return index <= (cube_.modes - 1) / 2 ||
           index >= cube_.points - cube_.modes / 2;
  }

  void Dealias() {
    auto* row = reinterpret_cast<Complex*>(spectrum_);
    for (int64_t y = first_column_; y < first_column_ + columns_; ++y) {
      for (int64_t x = 0; x < cube_.points; ++x, row += bins_) {
        const int64_t kept = IsKept(x) && IsKept(y) ? cube_.modes / 2 + 1 : 0;
        std::fill(row + kept, row + bins_, Complex());
      }
    }
  }

  Cube cube_;
  ptrdiff_t bins_;
  ptrdiff_t planes_ = 0;
  ptrdiff_t first_plane_ = 0;
  ptrdiff_t columns_ = 0;
  ptrdiff_t first_column_ = 0;
  fftw_complex* spectrum_;
  double* field_;
  fftw_plan forward_;
  fftw_plan inverse_;
};

}  // namespace

std::unique_ptr<Contender> FftwContender(Cube cube, bool in_place) {
  return std::make_unique<Fftw>(cube, in_place);
}

}  // namespace ndfft::benchmarks
