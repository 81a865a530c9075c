// The counter-based generators of Salmon et al., "Parallel random numbers: as easy as 1, 2, 3",
// with counters assigned to elements as XLA assigns them.

#pragma once

#include <array>
#include <cstdint>

#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::rng {

// A ui64 from the ui32 halves {low, high}, and back.
using Halves = std::array<Expr, 2>;
Expr JoinHalves(const Halves& halves);
Halves SplitHalves(Expr word);

// Threefry-2x32 with 20 rounds, element by element.
Halves Threefry(const Halves& key, const Halves& counter);

struct Draw {
  Expr bits;       // ui32 or ui64.
  int64_t blocks;  // How many values of the counter were used.
};

// The key and the counters are ui64 scalars. `width` is 32 or 64.
Draw DrawThreefry(Expr key, Expr counter, llvm::ArrayRef<int64_t> shape, int width);
Draw DrawPhilox(Expr key, Expr counter_low, Expr counter_high, llvm::ArrayRef<int64_t> shape,
                int width);

// The ui64 words at the ui64 positions `index` of Philox's stream, which has two in each block.
Expr PhiloxWords(Expr key, Expr counter_low, Expr counter_high, Expr index);

}  // namespace graphcc::hlo::rng
