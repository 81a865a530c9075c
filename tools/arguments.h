// graphcc's command line.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace graphcc {

enum class ExitStatus : uint8_t { kSuccess = 0, kBadInput = 1, kBadUsage = 2 };

// The flags as they were typed, with each one's form checked. docs/cli.md says what they mean.
struct Arguments {
  bool CallsModel() const { return command == "run" || command == "bench"; }

  std::string command;
  std::vector<std::string> models;      // PATH or NAME=PATH
  std::vector<std::string> constants;   // NAME=FILE
  std::vector<std::string> aliases;     // IN=OUT
  std::vector<std::string> shapes;      // NAME=2x3
  std::vector<std::string> dimensions;  // NAME=8 or NAME=1,8
  std::string backend = "cpu";
  std::vector<std::string> platforms;
  std::string target;
  std::string cpu;
  bool verify = false;
  bool direct_convolution = false;
  std::string dump_to;
  std::string report;
  bool json = false;

  std::vector<std::string> gpu_architectures;
  std::string ptxas;
  bool allow_tf32 = false;
  bool deterministic = false;

  std::vector<std::string> grad;
  std::vector<std::string> gradient_overrides;  // NAME=FILE
  bool cotangents = false;

  std::vector<std::string> ops;
  std::vector<std::string> kernels;
  std::string header;
  std::string python;

  std::string config;
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  std::vector<std::string> signatures;
  std::vector<std::string> tags;
  std::string checkpoint;
  std::vector<std::string> variables;

  std::string output;
  std::string name;
  std::string weights;
  std::string emit;
  std::string runtime;  // Empty for the target's default.

  std::string entry;
  std::vector<std::string> inputs;
  int threads = 1;
  double seconds = 1;
  bool profile = false;
  bool check = false;
  std::optional<double> tolerance;
};

// Gives an exit status instead where it has printed help, or a complaint.
std::variant<Arguments, ExitStatus> ParseArguments(int argc, char** argv);

}  // namespace graphcc
