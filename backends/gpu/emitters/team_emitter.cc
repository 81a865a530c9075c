// A team can take one row through several fusions, since it can wait for itself. That makes softmax
// and layer norm one kernel each, which reads its input once. For a softmax of f32[4096,1024], 64
// threads find a row's maximum, meet, total the powers, meet, and divide. What passes between the
// fusions lies in shared memory.

#include "backends/gpu/emitters/team_emitter.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "backends/common/kernel/pieces.h"
#include "backends/common/kernel/row_group.h"
#include "backends/common/planning/row_temporaries.h"
#include "backends/gpu/emitters/emitters.h"
#include "backends/gpu/emitters/reduction.h"
#include "hlo/ir/dims.h"

namespace graphcc::gpu {
namespace {

using hlo::Index;
using mlir::Value;

constexpr int64_t kMaxTeamSize = 512;
constexpr int64_t kElementsPerMember = 16;
constexpr int64_t kShortColumn = 128;

void EmitPieces(Kernel& kernel, const codegen::Pieces& pieces, const Team& team,
                const Share& share) {
  const codegen::Rows rows = pieces.ChooseRows();
  const int64_t size = hlo::Product(pieces.shape()) / share.count;
  int64_t lanes = std::gcd(kernel.lanes(), std::gcd(rows.length(), size));
  while (lanes > 1 && lanes * team.size() > size) lanes /= 2;
  team.ForEach(size / lanes, [&](const Index& vector) {
    pieces.EmitAt(
        Delinearize(share.number * size + vector * lanes + Index::Lanes(lanes), pieces.shape()));
  });
}

void EmitReduce(Kernel& kernel, hlo::ReduceOp op, const Team& team, const Share& share) {
  Reduction reduction(kernel, op);
  const int64_t results = hlo::Product(reduction.result_shape()) / share.count;
  const Index first = share.number * results;
  int64_t sharers = std::min<int64_t>(team.size() / std::bit_ceil<uint64_t>(results),
                                      std::bit_floor<uint64_t>(reduction.terms()));
  if (reduction.commutes() && reduction.terms() >= 2 * kWarpSize && reduction.RunsAlongTerms()) {
    sharers = std::max(sharers, std::min<int64_t>(team.size(), 8));
  }
  if (sharers < team.size() || results > 1) sharers = std::min(sharers, kWarpSize);
  // Members that share a short column would queue for one bank of shared memory.
  if (results >= kWarpSize && reduction.terms() <= kShortColumn && !reduction.RunsAlongTerms()) {
    sharers = 1;
  }
  if (sharers <= 1 || (!reduction.commutes() && op.getNumResults() == 1)) {
    return team.ForEach(results, [&](const Index& i) { reduction.ByThread(first + i); });
  }
  const int64_t parts = team.size() / sharers;
  const Team part = team.Part(sharers, /*in_step=*/results % parts == 0);
  kernel.builder().For(llvm::divideCeilSigned(results, parts), [&](const Index& turn) {
    kernel.grid().IfBelow(turn * parts + team.Member() / sharers, results,
                          [&](const Index& i) { reduction.ByTeam(part, first + i); });
  });
}

void EmitMembers(Kernel& kernel, const Team& team, const Share& share) {
  hlo::FusionOp group = kernel.fusion();
  const codegen::RowTemporaries temporaries = codegen::PlaceRowTemporaries(group, share.count, 1);
  const codegen::RowsInHand rows = {temporaries.offsets, team.Allocate(temporaries.bytes),
                                    share.number, share.count};
  ForEachMember(kernel, rows, [&](hlo::FusionOp member, mlir::ValueRange pointers) {
    Kernel inner(kernel.grid(), kernel.target(), member, pointers);
    EmitShare(inner, team, share);
    if (member != group.getRoot()) team.Meet();
  });
}

}  // namespace

void EmitShare(Kernel& kernel, const Team& team, const Share& share) {
  hlo::FusionOp fusion = kernel.fusion();
  if (fusion.getUnrolled()) {
    team.Once([&] { EmitUnrolledInThread(kernel); });
  } else if (fusion.isRowGroup()) {
    EmitMembers(kernel, team, share);
  } else if (auto reduce = mlir::dyn_cast<hlo::ReduceOp>(fusion.getHero())) {
    EmitReduce(kernel, reduce, team, share);
  } else {
    for (const codegen::Pieces& pieces : codegen::Pieces::Of(kernel))
      EmitPieces(kernel, pieces, team, share);
  }
}

void EmitRowGroup(Kernel& kernel) {
  hlo::FusionOp group = kernel.fusion();
  const int64_t rows = group.getRowBlocksAttr().getAllRows();
  int64_t longest = 1;
  for (hlo::FusionOp member : group.getOps<hlo::FusionOp>()) {
    mlir::Operation* hero = member.getHero();
    const Value walked = mlir::isa<hlo::ReduceOp>(hero) ? hero->getOperand(0) : hero->getResult(0);
    longest = std::max(longest, hlo::CountElements(walked) / rows);
  }
  int64_t size = std::bit_ceil<uint64_t>(std::min(longest / kElementsPerMember, kMaxTeamSize));
  while (rows * size < kFewThreads && size < std::min(longest / 2, kMaxTeamSize)) size *= 2;
  Team::ForTeams(kernel.grid(), rows, size, codegen::PlaceRowTemporaries(group, rows, 1).bytes,
                 [&](Team& team, const Index& row) { EmitShare(kernel, team, {row, rows}); });
}

}  // namespace graphcc::gpu
