// Runs programs, hop8 above all, as a user would.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "support/scratch.hpp"

namespace hop8 {

// Polls until `condition` holds. The limit is generous, since it only matters when a test fails.
template <typename Condition>
bool eventually(const Condition& condition, std::chrono::seconds limit = std::chrono::seconds(60)) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (int pause = 1; !condition(); pause = std::min(pause + 1, 25)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
  }
  return true;
}

// Unless `environment` ("NAME=value") says otherwise, the program has an empty home and no display.
class Process {
 public:
  using Words = std::vector<std::string>;

  explicit Process(const Words& command, const Words& environment = {}) {
    Words words = {"env",  "-uDISPLAY",       "-uWAYLAND_DISPLAY", "-uXDG_RUNTIME_DIR",
                   "-uCI", "-uXDG_DATA_HOME", "-uXDG_CONFIG_HOME", "HOME=" + files_.folder()};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments(words.size() + 1);
    for (size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 1, files_.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&streams, 2, files_.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
    const int failure = posix_spawnp(&id_, "env", &streams, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (failure != 0) throw std::runtime_error("cannot start " + command.front());
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    signal(SIGTERM);
    wait(std::chrono::seconds(5));
  }

  pid_t id() const { return id_; }
  std::string out() const { return files_.read("out"); }
  std::string err() const { return files_.read("err"); }

  bool running() {
    int status = 0;
    if (status_ < 0 && waitpid(id_, &status, WNOHANG) == id_) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return status_ < 0;
  }

  void signal(int number) {
    if (running()) kill(id_, number);
  }

  // The exit status, or 128 plus the signal. A program that outlasts the limit is killed.
  int wait(std::chrono::seconds limit = std::chrono::seconds(120)) {
    const auto ended = [this] { return !running(); };
    if (!eventually(ended, limit)) signal(SIGKILL);
    eventually(ended);
    return status_;
  }

 private:
  Scratch files_;
  pid_t id_ = 0;
  int status_ = -1;
};

struct Outcome {
  int status;
  std::string out, err;
};

inline Outcome run_program(const Process::Words& command, const Process::Words& environment = {}) {
  Process process(command, environment);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

inline std::string hop8_program() {
  const char* path = std::getenv("HOP8");
  return path != nullptr ? path : "build/hop8";
}

inline Outcome run_hop8(Process::Words arguments, const Process::Words& environment = {}) {
  arguments.insert(arguments.begin(), hop8_program());
  return run_program(arguments, environment);
}

}  // namespace hop8
