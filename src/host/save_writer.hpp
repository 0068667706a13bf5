// Writes saves atomically on a thread of its own, so that a cart that saves in every frame neither
// stutters nor wears the disk.
#pragma once

#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

namespace hop8 {

class SaveWriter {
 public:
  // Failures are told to `messages`, once for each file.
  explicit SaveWriter(std::FILE* messages) : messages_(messages) {}
  SaveWriter(const SaveWriter&) = delete;
  SaveWriter& operator=(const SaveWriter&) = delete;
  ~SaveWriter();

  // The file is written at once, or within a quarter of a second if writes come in a row. One that
  // fails is tried again with later writes and at the end.
  void write(const std::string& path, std::string bytes);
  // Returns when all that waits has been written, or tried.
  void flush();

 private:
  using Files = std::map<std::string, std::string>;

  void work();
  bool try_to_write(const std::string& path, const std::string& bytes);

  std::FILE* messages_;

  std::mutex waiting_mutex_;
  std::condition_variable wake_;
  Files waiting_;
  bool stopping_ = false;

  std::mutex writing_mutex_;  // held through a flush, so that versions reach the disk in order
  Files failed_;
  std::set<std::string> reported_;

  std::thread thread_;  // started by the first write
};

}  // namespace hop8
