#ifndef NDFFT_FFT_PLANNER_SORT_BY_H_
#define NDFFT_FFT_PLANNER_SORT_BY_H_

#include <algorithm>

namespace ndfft::internal {

// Sorts a short list by increasing key. Equal keys keep their order, so that
// plans repeat. Unlike std::stable_sort it allocates nothing.
template <typename List, typename Key>
void SortBy(List& list, const Key& key) {
  for (auto next = list.begin(); next != list.end(); ++next) {
    const auto place =
        std::ranges::upper_bound(list.begin(), next, key(*next), {}, key);
    std::rotate(place, next, next + 1);
  }
}

}  // namespace ndfft::internal

#endif  // NDFFT_FFT_PLANNER_SORT_BY_H_
