// All that a console asks of the world outside. The defaults do nothing and know nothing, which is
// what a repeatable run needs.
#pragma once

#include <string_view>

namespace hop8 {

class Host {
 public:
  virtual ~Host() = default;

  // One printh line, as UTF-8 without its newline.
  virtual void log(std::string_view /*line*/) {}
  // Something that the player should know and that does not stop the cart.
  virtual void warn(std::string_view /*message*/) {}
  // Asked every few milliseconds of a long frame. True ends the cart.
  virtual bool wants_to_quit() { return false; }
};

}  // namespace hop8
