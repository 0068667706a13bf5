// Console Lua in, Lua 5.4 out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace hop8 {

struct CompileOptions {
  // Guests: code that is not the cart's, yet sees its globals and file-level locals. Compiling them
  // with the cart tells the optimiser what they can write.
  std::vector<Source> scripts;      // whole chunks, such as test files; each takes `...`
  std::vector<Source> expressions;  // such as --eval and --goal
  // Names that are locals of every script, set in order from its first arguments.
  std::vector<std::string> script_parameters;
  bool coverage = false;
};

struct CompiledCode {
  std::string lua;
  // With coverage on, the cart's lines that hold a statement. Console::line_hits runs parallel.
  std::vector<Place> covered_lines;
};

// Throws CartError.
CompiledCode compile(const Source& cart, const CompileOptions& options);

// Tokens as the console counts them against its limit of 8192. Throws CartError.
int count_tokens(const Source& source);

}  // namespace hop8
