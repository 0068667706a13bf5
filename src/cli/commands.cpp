#include "cli/command.hpp"

namespace hop8 {

Command run_command();

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(run_command());
  return commands;
}

}  // namespace hop8
