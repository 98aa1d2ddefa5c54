#include <complex>
#include <iostream>
#include <vector>

#include "ndfft/ops/fft.h"

int main() {
  using ndfft::Tensor;
  // Calls return absl::StatusOr. For brevity, value() unwraps it or stops.
  auto stream = ndfft::Stream::Create(ndfft::Device::Best()).value();
  std::vector<float> values = {3, 5, 4, 12};
  Tensor matrix = Tensor::FromHost(stream, {2, 2}, values).value();

  // Transform each column, padded with zeros to length 4. Nothing is copied.
  Tensor columns = matrix.Permute({1, 0}).value();
  Tensor spectra = ndfft::Rfft(columns, {.lengths = {4}}).value();

  auto bins = spectra.ToHost<std::complex<float>>().value();
  for (auto bin : bins) std::cout << std::abs(bin) << " ";  // 7 5 1 17 13 7
  std::cout << "\n";
}
