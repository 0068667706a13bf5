// The part of SystemState that snapshots share.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/program.hpp"
#include "runtime/system_state.hpp"

namespace hop8 {

// Text is P8SCII.
struct SystemRecords {
  // A cart that loaded another, and left a way back.
  struct Breadcrumb {
    std::string label;
    std::shared_ptr<const Program> program;
    std::string parameter;
  };

  std::string parameter;
  std::vector<Breadcrumb> trail;  // the latest last

  // By id. The open one is newer in SystemValues.
  std::map<std::string, std::optional<CartData>, std::less<>> saves;
  std::vector<std::string> ids_in_use;                     // by the running cart
  std::map<std::string, std::shared_ptr<const Rom>> roms;  // by Cart::path

  // What the cart copied is on the clipboard until the player pastes something else.
  std::optional<std::string> copied;
  std::string pasted_before_copy;
};

const SystemRecords& records_of(const SystemState& system);
// A copy to change, which takes the place of the one that snapshots may hold.
SystemRecords& change_records(SystemState& system);
// Goes back along the trail, and gives the cart that should start; null where there is no trail.
std::shared_ptr<const Program> take_breadcrumb(SystemState& system);

}  // namespace hop8
