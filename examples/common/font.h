// Just enough letters to label an axis.

#ifndef NDFFT_EXAMPLES_COMMON_FONT_H_
#define NDFFT_EXAMPLES_COMMON_FONT_H_

#include <string_view>

namespace ndfft::examples {

inline constexpr int kGlyphWidth = 6;  // With the gap to the next.
inline constexpr int kGlyphHeight = 7;

// Each is its letter, and then its rows from the top.
inline constexpr std::string_view kGlyphs[] = {
    "0 .###. #...# #...# #...# #...# #...# .###. ",
    "1 ..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###. ",
    "2 .###. #...# ....# ...#. ..#.. .#... ##### ",
    "3 .###. #...# ....# ..##. ....# #...# .###. ",
    "4 ...#. ..##. .#.#. #..#. ##### ...#. ...#. ",
    "5 ##### #.... ####. ....# ....# #...# .###. ",
    "6 .###. #.... #.... ####. #...# #...# .###. ",
    "7 ##### ....# ...#. ...#. ..#.. ..#.. ..#.. ",
    "8 .###. #...# #...# .###. #...# #...# .###. ",
    "9 .###. #...# #...# .#### ....# ....# .###. ",
    ". ..... ..... ..... ..... ..... .##.. .##.. ",
    "- ..... ..... ..... .###. ..... ..... ..... ",
    "/ ....# ....# ...#. ..#.. .#... #.... #.... ",
    "B ####. #...# #...# ####. #...# #...# ####. ",
    "H #...# #...# #...# ##### #...# #...# #...# ",
    "d ....# ....# .#### #...# #...# #...# .#### ",
    "k #.... #.... #..#. #.#.. ##... #.#.. #..#. ",
    "p ..... ..... ####. #...# ####. #.... #.... ",
    "s ..... ..... .#### #.... .###. ....# ####. ",
    "x ..... ..... #...# .#.#. ..#.. .#.#. #...# ",
    "z ..... ..... ##### ...#. ..#.. .#... ##### ",
};

constexpr bool HasInk(char letter, int x, int y) {
  for (const std::string_view glyph : kGlyphs) {
    if (glyph.front() == letter) return glyph[2 + y * kGlyphWidth + x] == '#';
  }
  return false;
}

}  // namespace ndfft::examples

#endif  // NDFFT_EXAMPLES_COMMON_FONT_H_
