// The two kinds of failure that reach a user. All text here is UTF-8.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace hop8 {

// A line as an editor shows it; 0 means the file as a whole.
struct Place {
  std::string file;
  int line = 0;

  // "FILE:LINE", or "FILE".
  std::string text() const;
  bool operator==(const Place&) const = default;
};

// what() is "FILE:LINE: cause", "FILE: cause", or just the cause where there is no file.
class Error : public std::runtime_error {
 public:
  Error(Place place, std::string cause);
  const Place& place() const { return place_; }
  const std::string& cause() const { return cause_; }

 private:
  Place place_;
  std::string cause_;
};

// Wrong usage, or a file that cannot be read or written. Exit status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// A syntax or run-time error in cart code. Exit status 1.
class CartError : public Error {
 public:
  struct Frame {
    Place place;
    std::string function;  // such as "function 'jump'" or "main chunk"
  };

  CartError(Place place, std::string cause, std::vector<Frame> traceback = {});
  // Innermost call first.
  const std::vector<Frame>& traceback() const { return traceback_; }
  // what(), then the traceback, a line for each call. No final newline.
  std::string report() const;

 private:
  std::vector<Frame> traceback_;
};

}  // namespace hop8
