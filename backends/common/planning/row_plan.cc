// Kernels are visited from last to first, and each tries to join the group of its first reader.
//
// No pattern is matched. Layer norm, attention with its two products, and a depthwise convolution
// with the pointwise one after it are all found by which rows their kernels read.

#include "backends/common/planning/row_plan.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <optional>

#include "backends/common/planning/matrix_sizes.h"
#include "backends/common/planning/row_analysis.h"
#include "backends/common/planning/views.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

using hlo::FusionOp;

constexpr size_t kMaxMembers = 64;
// LLVM's time and memory grow with the square of a function's parameters.
constexpr size_t kMaxOperands = 512;
// With fewer rows than this, threads could not share the work evenly.
constexpr int64_t kMinRows = 7;
// Shorter rows are walked faster by kernels that are free to put their vectors across them.
constexpr int64_t kMaxRowsInCache = 256;
// How many register tiles of a block share each load of a large right operand.
constexpr int64_t kTilesPerLargeOperand = 4;

struct Member {
  FusionOp fusion;
  std::vector<RowView> views;
};

// A group stands where its last kernel did.
struct Group {
  std::vector<Member> members;  // From last to first.
  hlo::Dims row_counts;         // That suit all members, in increasing order.
  int64_t position;
};

hlo::PackedDotOp DotOf(FusionOp fusion) {
  return mlir::dyn_cast<hlo::PackedDotOp>(fusion.getHero());
}

const RowView* FindView(const Member& member, int64_t rows) {
  const auto view = llvm::find_if(member.views, [&](const RowView& v) { return v.rows == rows; });
  return view == member.views.end() ? nullptr : &*view;
}

// The batch of a product whose matrices are cut into `rows`. No block may span two of them.
std::optional<int64_t> SlabsOf(const Member& member, int64_t rows) {
  hlo::PackedDotOp dot = DotOf(member.fusion);
  const int64_t batch = dot ? MatrixSizesOf(dot).batch : rows;
  return rows > batch ? std::optional(batch) : std::nullopt;
}

int64_t BytesWritten(const Member& member) {
  int64_t bytes = 0;
  for (const mlir::Type type : member.fusion->getResultTypes()) bytes += hlo::ByteSize(type);
  return bytes;
}

// Apart from what all rows read.
int64_t BytesRead(const Member& member, int64_t rows) {
  int64_t bytes = 0;
  for (const unsigned i : FindView(member, rows)->reads_own_row.set_bits()) {
    bytes += hlo::ByteSize(member.fusion->getOperand(i).getType());
  }
  return bytes;
}

int64_t RowBytes(const Member& member, int64_t rows) {
  return llvm::divideCeilSigned(BytesWritten(member) + BytesRead(member, rows), rows);
}

class Grouper {
 public:
  Grouper(mlir::Block& block, const RowGroupLimits& limits) : block_(block), limits_(limits) {}

  const std::deque<Group>& Run() {
    int64_t position = 0;
    for (mlir::Operation& op : llvm::reverse(block_)) {
      positions_[&op] = --position;
      auto fusion = mlir::dyn_cast<FusionOp>(op);
      if (!fusion || fusion.getUnrolled() || !IsWorthBlocking(fusion)) continue;
      const Member member = {fusion, FindRowViews(fusion)};
      Group* group = FirstReadingGroup(fusion);
      if (group == nullptr || !TryJoin(*group, member)) {
        const hlo::Dims row_counts = llvm::map_to_vector(member.views, std::mem_fn(&RowView::rows));
        group = &groups_.emplace_back(Group{{member}, row_counts, position});
      }
      group_of_[fusion] = group;
      positions_[fusion] = group->position;
    }
    return groups_;
  }

 private:
  // A product reads its whole right operand for each block. That must be cheap, or else a small
  // price for not storing a result as large as attention's scores.
  bool IsWorthBlocking(FusionOp fusion) const {
    hlo::PackedDotOp dot = DotOf(fusion);
    if (!dot || limits_.tile_rows == 0) return !dot;
    const MatrixSizes sizes = MatrixSizesOf(dot);
    return mlir::isa<mlir::BlockArgument>(dot.getRhs()) &&
           (sizes.panel_bytes <= limits_.outer_cache_bytes / 2 || sizes.IsTall());
  }

  // A kernel can be put off until its first reader, and no further.
  Group* FirstReadingGroup(FusionOp fusion) const {
    mlir::Operation* first = nullptr;
    for (const mlir::Value result : fusion.getResults()) {
      for (mlir::OpOperand* use : UsesThroughViews(result)) {
        mlir::Operation* reader = block_.findAncestorOpInBlock(*use->getOwner());
        if (first == nullptr || positions_.at(reader) < positions_.at(first)) first = reader;
      }
    }
    return group_of_.lookup(first);
  }

  bool TryJoin(Group& group, const Member& producer) const {
    size_t operands = producer.fusion->getNumOperands();
    for (const Member& member : group.members) operands += member.fusion->getNumOperands();
    if (group.members.size() == kMaxMembers || operands > kMaxOperands) return false;
    const hlo::Dims row_counts = llvm::filter_to_vector(
        group.row_counts, [&](int64_t rows) { return Suits(rows, group, producer); });
    if (row_counts.empty()) return false;
    group.row_counts = row_counts;
    group.members.push_back(producer);
    return true;
  }

  bool Suits(int64_t rows, const Group& group, const Member& producer) const {
    const RowView* produced = FindView(producer, rows);
    if (rows < kMinRows || produced == nullptr || !produced->writes_own_row) return false;
    if (IsWaist(rows, group, producer)) return false;
    const std::optional<int64_t> slabs = SlabsOf(producer, rows);
    int64_t widest = RowBytes(producer, rows);
    int64_t between = BytesWritten(producer) - BytesWritten(group.members.front());
    for (const Member& reader : group.members) {
      const RowView& view = *FindView(reader, rows);
      for (auto [i, operand] : llvm::enumerate(reader.fusion->getOperands())) {
        if (hlo::SkipViews(operand).getDefiningOp() == producer.fusion && !view.reads_own_row[i]) {
          return false;
        }
      }
      if (slabs && SlabsOf(reader, rows).value_or(*slabs) != slabs) return false;
      widest = std::max(widest, RowBytes(reader, rows));
      between += BytesWritten(reader);
    }
    if (between / rows > limits_.max_row_bytes) return false;
    // Rows that overflow the cache still save memory, but are no reason to give up shorter ones.
    const bool fits = widest <= limits_.outer_cache_bytes / 2 || rows == group.row_counts.back();
    return fits && widest * kMaxRowsInCache >= limits_.inner_cache_bytes &&
           widest * rows > limits_.inner_cache_bytes;
  }

  // A small value between two large ones costs little to store, and lets them share memory.
  bool IsWaist(int64_t rows, const Group& group, const Member& producer) const {
    const Member& reader = group.members.front();
    return group.members.size() == 1 && BytesWritten(reader) > 2 * limits_.outer_cache_bytes &&
           BytesWritten(reader) >= 4 * BytesRead(reader, rows) &&
           BytesRead(producer, rows) >= 2 * BytesWritten(producer);
  }

  mlir::Block& block_;
  const RowGroupLimits limits_;
  std::deque<Group> groups_;
  llvm::DenseMap<mlir::Operation*, Group*> group_of_;
  llvm::DenseMap<mlir::Operation*, int64_t> positions_;
};

hlo::RowBlocksAttr ChooseBlocks(const Group& group, const RowGroupLimits& limits) {
  const int64_t rows = group.row_counts.back();
  int64_t slabs = 1;
  int64_t row_bytes = 1;
  int64_t matrix_bytes = 0;
  int64_t multiple = 1;  // That fills the register tiles of all the products.
  for (const Member& member : group.members) {
    row_bytes = std::max(row_bytes, RowBytes(member, rows));
    if (const std::optional<int64_t> batch = SlabsOf(member, rows)) {
      const MatrixSizes sizes = MatrixSizesOf(DotOf(member.fusion));
      slabs = *batch;
      matrix_bytes += sizes.panel_bytes;
      const int64_t matrix_rows_per_row = sizes.rows * slabs / rows;
      multiple =
          std::lcm(multiple, limits.tile_rows / std::gcd(limits.tile_rows, matrix_rows_per_row));
    }
  }
  const int64_t fewest = matrix_bytes > limits.outer_cache_bytes / 2 ? kTilesPerLargeOperand : 1;
  const int64_t most = rows / kMinRows / multiple;
  const int64_t fitting = limits.inner_cache_bytes / 2 / row_bytes / multiple;
  const int64_t block = std::max(std::min(fitting, most), fewest) * multiple;
  FusionOp last = group.members.front().fusion;
  return hlo::RowBlocksAttr::get(last.getContext(), slabs, rows / slabs,
                                 std::min(block, rows / slabs));
}

}  // namespace

std::vector<RowGroup> PlanRowGroups(mlir::Block& block, const RowGroupLimits& limits) {
  std::vector<RowGroup> planned;
  Grouper grouper(block, limits);
  for (const Group& group : grouper.Run()) {
    if (group.members.size() == 1) continue;
    planned.push_back({llvm::map_to_vector(group.members, std::mem_fn(&Member::fusion)),
                       ChooseBlocks(group, limits)});
  }
  return planned;
}

}  // namespace graphcc::codegen
