#include "files/fence.hpp"

#include <algorithm>

#include "files/path.hpp"

namespace hop8 {

void Fence::allow(const std::string& folder) {
  const std::string root = real_path(folder);
  if (!root.empty()) roots_.push_back(join_path(root, ""));
}

bool Fence::contains(const std::string& path) const {
  const std::string real = real_path(path);
  return !real.empty() && std::any_of(roots_.begin(), roots_.end(), [&](const std::string& root) {
    return join_path(real, "").starts_with(root);
  });
}

}  // namespace hop8
