#ifndef NDFFT_TESTING_RANDOM_H_
#define NDFFT_TESTING_RANDOM_H_

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <utility>

namespace ndfft::testing {

// Draws that depend on the seed alone. The standard distributions would not do:
// they differ between libraries, and a failure must replay anywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : seed_(seed), engine_(seed) {}

  uint64_t seed() const { return seed_; }

  // Both ends are included.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() %
                                      static_cast<uint64_t>(high - low + 1));
  }

  // The same, with each power of two about as likely as the next. `low` > 0.
  int64_t LogBetween(int64_t low, int64_t high) {
    const double ratio =
        static_cast<double>(high + 1) / static_cast<double>(low);
    return static_cast<int64_t>(static_cast<double>(low) *
                                std::pow(ratio, (Signed() + 1) / 2));
  }

  bool OneIn(int64_t n) { return Between(1, n) == 1; }

  // From [-1, 1).
  double Signed() { return static_cast<double>(engine_() >> 11) * 0x1p-52 - 1; }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Between(0, std::ssize(choices) - 1)];
  }

  template <typename Container>
  void Shuffle(Container& items) {
    for (int64_t i = std::ssize(items) - 1; i > 0; --i) {
      std::swap(items[i], items[Between(0, i)]);
    }
  }

 private:
  uint64_t seed_;
  std::mt19937_64 engine_;
};

}  // namespace ndfft::testing

#endif  // NDFFT_TESTING_RANDOM_H_
