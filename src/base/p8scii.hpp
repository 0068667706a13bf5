// P8SCII, the console's one-byte character set.
#pragma once

#include <string>
#include <string_view>

namespace hop8 {

// Bytes that spell no console character pass through unchanged, so nothing is lost.
std::string p8scii_from_utf8(std::string_view utf8);
std::string utf8_from_p8scii(std::string_view p8scii);

void append_utf8(std::string& text, char32_t point);

// Text that is safe on a terminal: malformed UTF-8 and control characters, except newline and tab,
// are written as \xNN.
std::string printable(std::string_view utf8);

}  // namespace hop8
