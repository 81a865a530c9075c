#pragma once

#include <memory>
#include <string>
#include <vector>

namespace graphcc {

class CustomOps;

// On an argument of the main function that --grad names: its place in that list.
inline constexpr char kGradientAttribute[] = "graphcc.gradient";

// docs/gradients.md says what these mean.
struct GradientOptions {
  struct Override {
    std::string name;
    std::string path;
    std::string origin;  // The place of the op definition that names the file. Empty for a flag.
  };

  std::vector<std::string> inputs;  // Empty if no gradient is wanted.
  std::vector<Override> overrides;
  bool cotangents = false;
  std::shared_ptr<const CustomOps> ops;  // Those that the overrides' files may call, or null.
};

}  // namespace graphcc
