#include "base/error.hpp"

#include <utility>

namespace hop8 {

std::string Place::text() const { return line > 0 ? file + ":" + std::to_string(line) : file; }

Error::Error(Place place, std::string cause)
    : std::runtime_error(place.file.empty() ? cause : place.text() + ": " + cause),
      place_(std::move(place)),
      cause_(std::move(cause)) {}

CartError::CartError(Place place, std::string cause, std::vector<Frame> traceback)
    : Error(std::move(place), std::move(cause)), traceback_(std::move(traceback)) {}

std::string CartError::report() const {
  std::string text = what();
  if (!traceback_.empty()) text += "\nstack traceback:";
  for (const Frame& frame : traceback_) {
    text += "\n  ";
    if (!frame.place.file.empty()) text += frame.place.text() + ": in ";
    text += frame.function;
  }
  return text;
}

}  // namespace hop8
