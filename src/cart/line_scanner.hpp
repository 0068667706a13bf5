// Just enough of Lua's lexical rules to know whether a line starts inside a string or a comment.
#pragma once

#include <string>
#include <string_view>

namespace hop8 {

class LineScanner {
 public:
  // In the console's dialect "//" starts a comment; in Lua 5.4 it divides.
  explicit LineScanner(bool is_lua54) : is_lua54_(is_lua54) {}

  // Whether the next line starts outside every string and comment.
  bool is_in_code() const { return closer_.empty(); }
  void scan(std::string_view line);

 private:
  // Each returns what is left of the line.
  std::string_view scan_code(std::string_view rest);
  std::string_view scan_quoted(std::string_view rest);
  std::string_view scan_bracketed(std::string_view rest);
  bool open_brackets(std::string_view& rest);

  bool is_lua54_;
  std::string closer_;  // a quote, or such as "]==]"
};

}  // namespace hop8
