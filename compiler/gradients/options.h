#pragma once

#include <string>
#include <vector>

namespace graphcc {

// On an argument of the main function that --grad names: its place in that list.
inline constexpr char kGradientAttribute[] = "graphcc.gradient";

// docs/gradients.md says what these mean.
struct GradientOptions {
  struct Override {
    std::string name;
    std::string path;
  };

  std::vector<std::string> inputs;  // Empty if no gradient is wanted.
  std::vector<Override> overrides;
  bool cotangents = false;
};

}  // namespace graphcc
