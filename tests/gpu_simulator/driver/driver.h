// The driver's state, and the checks with which each of its calls begins.

#pragma once

#include <mutex>
#include <new>
#include <optional>
#include <vector>

#include "tests/gpu_simulator/driver/context.h"

namespace graphcc::simulator {

// A CUcontext. It stays the same when the primary context is destroyed and made again.
struct PrimaryContext {
  int users = 0;
  std::optional<Context> context;
};

struct Driver {
  // The interface has no argument for it, so there is one for the process. It is never destroyed,
  // since objects may call it as the process exits.
  static Driver& Get() {
    static Driver& driver = *new Driver;
    return driver;
  }

  // The last one is current.
  static std::vector<PrimaryContext*>& ThreadContexts() {
    thread_local std::vector<PrimaryContext*>& contexts = Get().stacks.emplace_back();
    return contexts;
  }

  std::mutex mutex;
  bool is_initialized = false;
  GlobalMemory memory;
  PrimaryContext primary;
  std::list<std::vector<PrimaryContext*>> stacks;
};

template <typename Body>
Result WithDriver(Body body) {
  Driver& driver = Driver::Get();
  const std::lock_guard lock(driver.mutex);
  try {
    Require(driver.is_initialized, Result::kNotInitialized);
    body(driver);
    return Result::kSuccess;
  } catch (const Error& error) {
    Print(error);
    return error.result;
  } catch (const std::bad_alloc&) {
    return Result::kOutOfMemory;
  }
}

template <typename Body>
Result WithContext(Body body) {
  return WithDriver([&](Driver& driver) {
    Require(!Driver::ThreadContexts().empty(), Result::kInvalidContext);
    std::optional<Context>& context = driver.primary.context;
    Require(context.has_value(), Result::kContextIsDestroyed);
    Require(context->fault() == Result::kSuccess, context->fault());
    body(*context);
  });
}

// What a pointer argument points to.
template <typename T>
T& Given(T* pointer) {
  Require(pointer != nullptr, Result::kInvalidValue);
  return *pointer;
}

}  // namespace graphcc::simulator
