#include "tools/progress.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "compiler/held_signals.h"

namespace graphcc {
namespace {

constexpr std::chrono::seconds kDelay(1);
constexpr std::chrono::milliseconds kInterval(100);
constexpr char kEraseLine[] = "\r\033[K";

bool CanRedrawLines() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && kind != nullptr && llvm::StringRef(kind) != "dumb";
}

// Such a job would draw over the shell's prompt.
bool IsInBackground() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

Progress::Progress() : raw_ostream(/*unbuffered=*/true) {
  if (!CanRedrawLines()) return;
  const HeldSignals held(kInterrupts);  // The thread that writes files decides when they arrive.
  painter_ = std::thread([this] { KeepDrawing(); });
}

Progress::~Progress() {
  Hide();
  if (!painter_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_done_ = true;
  }
  changed_.notify_one();
  painter_.join();
}

void Progress::Show(llvm::StringRef activity) {
  const std::lock_guard lock(mutex_);
  if (activity_.empty()) changed_.notify_one();
  activity_ = activity;
  if (!activity.empty() || !is_drawn_) return;
  std::fputs(kEraseLine, stderr);
  is_drawn_ = false;
}

void Progress::write_impl(const char* text, size_t size) {
  Hide();
  llvm::errs().write(text, size);
}

void Progress::KeepDrawing() {
  std::unique_lock lock(mutex_);
  while (!is_done_) {
    if (activity_.empty()) {
      changed_.wait(lock);
      continue;
    }
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    if (elapsed >= kDelay && !IsInBackground()) {
      std::fprintf(stderr, "%sgraphcc: %.0f s, %s ", kEraseLine, elapsed.count(),
                   activity_.c_str());
      is_drawn_ = true;
    }
    changed_.wait_for(lock, kInterval);
  }
}

}  // namespace graphcc
