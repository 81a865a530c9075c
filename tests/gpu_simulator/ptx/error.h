// How the simulator fails. The driver's calls catch an Error, and return its result.

#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace graphcc::simulator {

// CUresult.
enum class Result : int32_t {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialized = 3,
  kInvalidDevice = 101,
  kInvalidContext = 201,
  kNoBinaryForGpu = 209,
  kInvalidPtx = 218,
  kInvalidHandle = 400,
  kIllegalState = 401,
  kNotFound = 500,
  kIllegalAddress = 700,
  kContextIsDestroyed = 709,
  kMisalignedAddress = 716,
  kLaunchFailed = 719,
  kNotSupported = 801,
  kStreamCaptureUnsupported = 900,
  kStreamCaptureInvalidated = 901,
  kStreamCaptureIsolation = 905,
};

struct Error {
  Result result;
  std::string message;  // For stderr. It is empty where the result says everything.
};

inline void Require(bool condition, Result otherwise) {
  if (!condition) throw Error{otherwise};
}

inline std::string Text(std::string_view text) { return std::string(text); }
inline std::string Text(int64_t number) { return std::to_string(number); }

inline std::string Hex(uint64_t number) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, digits + 16, number, 16).ptr);
}

template <typename... Parts>
std::string Concat(const Parts&... parts) {
  return (Text(parts) + ...);
}

[[noreturn]] inline void RejectPtx(int line, std::string_view reason) {
  throw Error{Result::kInvalidPtx, Concat("line ", line, " of the PTX: ", reason)};
}

}  // namespace graphcc::simulator
