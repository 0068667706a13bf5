#include "cart/line_scanner.hpp"

namespace hop8 {

void LineScanner::scan(std::string_view line) {
  const bool continues_string = line.ends_with('\\') || line.ends_with("\\z");
  while (!line.empty()) {
    line = closer_.empty() ? scan_code(line) : closer_.size() == 1 ? scan_quoted(line) : scan_bracketed(line);
  }
  if (closer_.size() == 1 && !continues_string) closer_.clear();
}

std::string_view LineScanner::scan_code(std::string_view rest) {
  if (rest.starts_with("--")) {
    rest.remove_prefix(2);
    return open_brackets(rest) ? rest : "";
  }
  if (rest.starts_with("//") && !is_lua54_) return {};
  if (open_brackets(rest)) return rest;
  if (rest[0] == '"' || rest[0] == '\'') closer_ = rest[0];
  return rest.substr(1);
}

std::string_view LineScanner::scan_quoted(std::string_view rest) {
  if (rest[0] == closer_[0]) closer_.clear();
  return rest.substr(rest[0] == '\\' && rest.size() > 1 ? 2 : 1);
}

std::string_view LineScanner::scan_bracketed(std::string_view rest) {
  const size_t at = rest.find(closer_);
  if (at == std::string_view::npos) return {};
  rest.remove_prefix(at + closer_.size());
  closer_.clear();
  return rest;
}

bool LineScanner::open_brackets(std::string_view& rest) {
  if (!rest.starts_with('[')) return false;
  const size_t second = rest.find_first_not_of('=', 1);
  if (second == std::string_view::npos || rest[second] != '[') return false;
  closer_.assign(second + 1, '=');
  closer_.front() = closer_.back() = ']';
  rest.remove_prefix(second + 1);
  return true;
}

}  // namespace hop8
