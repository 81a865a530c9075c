#include "backends/gpu/emitters/reduction.h"

#include <functional>
#include <numeric>

#include "hlo/analysis/accesses.h"
#include "hlo/ir/dims.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

using codegen::Values;
using hlo::Coordinates;
using hlo::Index;

// A thread asks for this many terms before it waits for the first, if they are cheap to spell out.
constexpr int64_t kTermsInFlight = 4;
constexpr size_t kMaxRepeatedOps = 40;

// The bytes that one step along `rows` skips, summed over the operands. Beyond a sector, all are
// alike.
int64_t SkippedBytes(const codegen::Rows& rows, codegen::AccessesAt accesses_at) {
  constexpr int64_t kSectorElements = 8;
  if (rows.length() == 1) return INT64_MAX;
  int64_t skipped = 0;
  for (const auto& [argument, index] : AccessesAlong(rows, accesses_at)) {
    if (!argument) continue;
    const int64_t stride = std::abs(index.LaneStride().value_or(kSectorElements));
    skipped +=
        std::clamp<int64_t>(stride - 1, 0, kSectorElements) * hlo::ByteSize(argument.getType());
  }
  return skipped;
}

// The members of a row group never do.
bool MayOverwriteOperand(hlo::FusionOp fusion) {
  return !fusion.getRowBlocksAttr() && hlo::OverwritableOperands(fusion).any();
}

}  // namespace

std::vector<hlo::Access> Reduction::AcrossResults(const Coordinates& at,
                                                  hlo::Unknowns& unknowns) const {
  return hlo::CollectAccesses(op_.getResults(), at, unknowns);
}

bool Reduction::RunsAlongTerms() const {
  const auto along = std::bind_front(&Reduction::AlongTerms, this);
  const auto across = std::bind_front(&Reduction::AcrossResults, this);
  return SkippedBytes(codegen::ChooseRows(reduced_shape_, along), along) <
         SkippedBytes(codegen::ChooseRows(result_shape_, across), across);
}

int64_t Reduction::TermLanes() const {
  const auto along = std::bind_front(&Reduction::AlongTerms, this);
  return std::gcd(kernel_.lanes(), codegen::ChooseRows(reduced_shape_, along).length());
}

int64_t Reduction::ResultLanes() const {
  const auto across = std::bind_front(&Reduction::AcrossResults, this);
  return std::gcd(kernel_.lanes(), codegen::ChooseRows(result_shape_, across).length());
}

Values Reduction::TermAt(const Index& offset, const Index& position) {
  return Inputs(Delinearize(offset, result_shape_), Delinearize(position, reduced_shape_));
}

Values Reduction::Accumulate(int64_t count, Values partial, Term term) {
  const bool is_cheap = kernel_.fusion().getBody()->getOperations().size() <= kMaxRepeatedOps;
  int64_t together = is_cheap ? kTermsInFlight : 1;
  while (count % together != 0 && count < 4 * together) --together;
  const auto add = [&](const Index& first, int64_t size, Values so_far) {
    for (const Values& each :
         llvm::map_to_vector(llvm::seq(size), [&](int64_t i) { return term(first + i); })) {
      so_far = Combine(so_far, each);
    }
    return so_far;
  };
  partial = b_.For(count / together, partial, [&](const Index& round, mlir::ValueRange so_far) {
    return add(round * together, together, so_far);
  });
  return b_.For(count % together, partial, [&](const Index& i, mlir::ValueRange so_far) {
    return add(count - count % together + i, 1, so_far);
  });
}

Values Reduction::Partial(const Index& offset, const Index& first, int64_t stride,
                          int64_t term_lanes) {
  const int64_t vectors = terms() / term_lanes;
  const auto term = [&](const Index& vector) {
    return TermAt(offset, vector * term_lanes + Index::Lanes(term_lanes));
  };
  Values partial = Accumulate(vectors / stride, Identities(offset.lanes() * term_lanes),
                              [&](const Index& i) { return term(i * stride + first); });
  if (vectors % stride != 0) {
    // This loop has one step or none.
    partial = b_.For(b_.Evaluate(vectors - vectors % stride + first),
                     b_.create<mlir::arith::MinUIOp>(
                         b_.Evaluate(vectors - vectors % stride + first + 1), b_.Integer(vectors)),
                     {0, vectors - 1}, partial, [&](const Index& last, mlir::ValueRange so_far) {
                       return Combine(so_far, term(last));
                     });
  }
  return Halve(partial, offset.lanes());
}

// Each member takes a stretch of the terms, and the last takes what is left over too.
Values Reduction::PartialInOrder(const Team& team, const Index& offset) {
  const int64_t stretch = terms() / team.size();
  const Index start = team.Member() * stretch;
  const Index is_last = (team.Member() + 1) / team.size();
  return b_.For(
      b_.Evaluate(start + 1), b_.Evaluate(start + stretch + is_last * (terms() % team.size())),
      {0, terms() - 1}, TermAt(offset, start),
      [&](const Index& i, mlir::ValueRange so_far) { return Combine(so_far, TermAt(offset, i)); });
}

void Reduction::ByThread(const Index& offset) {
  const auto term = [&](const Index& i) { return TermAt(offset, i); };
  kernel_.EmitResults(offset, op_, Accumulate(terms(), Initial(offset.lanes()), term));
}

void Reduction::ByTeam(const Team& team, const Index& offset) {
  const int64_t lanes =
      std::gcd(TermLanes(), std::bit_floor<uint64_t>(std::max<int64_t>(terms() / team.size(), 1)));
  const Values partial = commutes() ? Partial(offset, team.Member(), team.size(), lanes)
                                    : PartialInOrder(team, offset);
  const Values totals = team.Reduce(partial, std::bind_front(&Reduction::Combine, this));
  // A shuffle does not order the members' reads before the first member's write.
  if (team.size() <= kWarpSize && MayOverwriteOperand(kernel_.fusion())) team.Meet();
  team.Once([&] { Finish(offset, totals); });
}

void Reduction::Finish(const Index& offset, mlir::ValueRange totals) {
  kernel_.EmitResults(offset, op_, Combine(Initial(offset.lanes()), totals));
}

}  // namespace graphcc::gpu
