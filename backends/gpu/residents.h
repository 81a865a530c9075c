// Finds the steps that are better run inside one kernel than launched one by one.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "backends/common/places.h"
#include "backends/gpu/target.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::gpu {

// Consecutive steps, loops and branches included, that a team of threads takes in turn.
struct Resident {
  // Whether the teams each have a part of `value`, and not each a copy.
  bool IsBatched(mlir::Value value) const {
    return rows > 1 && hlo::TensorTypeOf(value).getNumElements() % rows == 0;
  }
  int64_t BytesPerTeam(mlir::Value value) const;

  std::vector<mlir::Operation*> steps;
  int64_t rows = 1;  // There is a team for each. With several, the only step is a loop.
  int64_t team_size = 0;
  int64_t temporary_bytes = 0;  // Of the row groups, for each team.
  // For a loop: the buffers that lie in shared memory while it runs, with a team's bytes.
  std::map<codegen::Place, int64_t> mirrored;
};

// Some leading `steps`, or nothing if the first is better launched.
std::optional<Resident> PlanResident(llvm::ArrayRef<mlir::Operation*> steps,
                                     codegen::Places& places, const Target& target);

}  // namespace graphcc::gpu
