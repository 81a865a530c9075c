#pragma once

#include <csignal>
#include <initializer_list>

namespace graphcc {

inline constexpr std::initializer_list<int> kInterrupts = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

// Puts off signals to this thread while it lives. A thread started meanwhile never takes them.
class HeldSignals {
 public:
  explicit HeldSignals(std::initializer_list<int> signals) {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : signals) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

}  // namespace graphcc
