// A line on the terminal that says what a long compile is doing.

#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {

// The line appears after a second, and only if standard error is a terminal. As a stream, this is
// standard error, with the line erased first.
class Progress : public llvm::raw_ostream {
 public:
  Progress();
  ~Progress() override;

  void Show(llvm::StringRef activity);

  // Until the next activity. It must come before anything else is printed.
  void Hide() { Show(""); }

 private:
  using Clock = std::chrono::steady_clock;

  void write_impl(const char* text, size_t size) override;
  uint64_t current_pos() const override { return llvm::errs().tell(); }

  void KeepDrawing();

  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string activity_;
  bool is_drawn_ = false;
  bool is_done_ = false;
  std::thread painter_;
};

}  // namespace graphcc
