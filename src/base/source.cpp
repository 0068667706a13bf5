#include "base/source.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace hop8 {

Source Source::whole(std::string text, std::string file, int first_line) {
  return {std::move(text), {{1, {std::move(file), first_line}}}};
}

Place Source::place(int line) const {
  const auto after = std::upper_bound(spans.begin(), spans.end(), line,
                                      [](int wanted, const Span& span) { return wanted < span.first_line; });
  if (after == spans.begin()) return spans.empty() ? Place{"cart", line} : spans.front().origin;
  const Span& span = *(after - 1);
  return {span.origin.file, span.origin.line == 0 ? 0 : span.origin.line + line - span.first_line};
}

bool Source::is_lua54() const {
  std::string_view line = text;
  line.remove_prefix(std::min(line.find_first_not_of(" \t\n"), line.size()));
  line = line.substr(0, line.find('\n'));
  return line.substr(0, line.find_last_not_of(" \t") + 1) == "--!lua54";
}

}  // namespace hop8
