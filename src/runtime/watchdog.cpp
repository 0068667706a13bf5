#include "runtime/watchdog.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>

#include "base/p8scii.hpp"
#include "runtime/faults.hpp"

namespace hop8 {
namespace {

constexpr int kLooksPerSecond = 4;

// A signal handler can reach only globals. No cart can see these.
int most_looks = 0;
thread_local std::atomic<lua_State*> watched_thread = nullptr;
thread_local std::atomic<int> looks_at_run = 0;

void look_at_run(int /*signal*/) {
  lua_State* thread = watched_thread;
  if (thread == nullptr || ++looks_at_run <= most_looks) return;
  // The report may need a lock that the interrupted code holds.
  alarm(5);
  std::fflush(stdout);
  const CartError error = fault_here(thread, "runaway: one frame has taken too much real CPU time");
  std::fprintf(stderr, "%s\n", printable(error.report()).c_str());
  _exit(1);
}

// Signals the thread that made it, as that uses the CPU.
class ThreadTimer {
#ifdef __linux__
 public:
  ThreadTimer() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGVTALRM;
    event._sigev_un._tid = gettid();
    is_made_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    constexpr timespec kPeriod{0, 1'000'000'000 / kLooksPerSecond};
    constexpr itimerspec kSchedule{kPeriod, kPeriod};
    if (is_made_) timer_settime(timer_, 0, &kSchedule, nullptr);
  }
  ThreadTimer(const ThreadTimer&) = delete;
  ~ThreadTimer() {
    if (is_made_) timer_delete(timer_);
  }

 private:
  timer_t timer_{};
  bool is_made_ = false;
#endif
};

}  // namespace

void enable_watchdog(double cpu_seconds) {
  most_looks = static_cast<int>(cpu_seconds * kLooksPerSecond);
  struct sigaction action {};
  action.sa_handler = look_at_run;
  action.sa_flags = SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);
}

WatchedRun::WatchedRun(lua_State* thread) : outer_(watched_thread) {
  if (most_looks == 0) return;
  [[maybe_unused]] thread_local const ThreadTimer timer;
  looks_at_run.store(0, std::memory_order_relaxed);
  watched_thread.store(thread, std::memory_order_release);
}

WatchedRun::~WatchedRun() { watched_thread.store(outer_, std::memory_order_release); }

}  // namespace hop8
