#pragma once

#include <string>
#include <vector>

namespace graphcc {

// A note that asks whether the user meant the nearest of `choices`. Empty if none is near.
std::string Suggest(const std::string& typed, const std::vector<std::string>& choices);

}  // namespace graphcc
