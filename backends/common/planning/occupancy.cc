// A gradient keeps thousands of buffers alive at once, too many to visit for each new one. So time
// is a binary tree of periods, and each period merges its tenants' bytes into runs. The tenants
// that meet a lifetime are those alive at its start and those born during it, and a few periods
// list them all. Buffers of like lifetimes lie side by side, so their runs are few.

#include "backends/common/planning/occupancy.h"

#include <algorithm>
#include <bit>
#include <queue>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

// Period 1 is all time, and the halves of period p are 2p and 2p + 1.
using Periods = llvm::SmallVector<int64_t, 32>;

Periods PeriodsAround(int64_t turn, int64_t leaves) {
  Periods periods;
  for (int64_t period = leaves + turn; period > 0; period /= 2) periods.push_back(period);
  return periods;
}

// The fewest that make up `range`.
Periods PeriodsOf(LiveRange range, int64_t leaves) {
  Periods periods;
  for (int64_t low = leaves + range.first, end = leaves + range.last + 1; low < end;
       low /= 2, end /= 2) {
    if (low % 2 == 1) periods.push_back(low++);
    if (end % 2 == 1) periods.push_back(--end);
  }
  return periods;
}

}  // namespace

Occupancy::Occupancy(int64_t last_turn)
    : leaves_(static_cast<int64_t>(std::bit_ceil<uint64_t>(last_turn + 1))) {}

Occupancy::Gap Occupancy::LowestGap(int64_t bytes, int64_t alignment, LiveRange lifetime) {
  if (alignment != alignment_) {
    alignment_ = alignment;
    lasting_.clear();
    born_.clear();
    for (const Run& tenant : tenants_) Index(tenant);
  }

  using Rest = llvm::ArrayRef<Run>;
  const auto starts_higher = [](Rest a, Rest b) { return a.front().begin > b.front().begin; };
  std::priority_queue<Rest, llvm::SmallVector<Rest, 32>, decltype(starts_higher)> lists;
  const auto add = [&](const llvm::DenseMap<int64_t, Runs>& runs, const Periods& periods) {
    for (const int64_t period : periods) {
      if (const auto found = runs.find(period); found != runs.end()) lists.emplace(found->second);
    }
  };
  add(lasting_, PeriodsAround(lifetime.first, leaves_));
  add(born_, PeriodsOf(lifetime, leaves_));

  Gap gap;
  while (!lists.empty() && lists.top().front().begin < gap.offset + bytes) {
    const Rest rest = lists.top();
    lists.pop();
    if (rest.front().end > gap.offset) {
      gap = {rest.front().end, gap.blocked.Intersect(rest.front().blocked)};
    }
    const Run* next = llvm::partition_point(rest, [&](Run run) { return run.end <= gap.offset; });
    if (next != rest.end()) lists.emplace(next, rest.end());
  }
  return gap;
}

void Occupancy::Take(int64_t offset, int64_t bytes, LiveRange lifetime) {
  if (bytes > 0) Index(tenants_.emplace_back(offset, offset + bytes, lifetime));
}

void Occupancy::Index(Run tenant) {
  // Padding counts as taken, or it would keep neighbours from merging.
  tenant.end = static_cast<int64_t>(llvm::alignTo(tenant.end, alignment_));
  const LiveRange lifetime = tenant.blocked;
  for (const int64_t period : PeriodsOf(lifetime, leaves_)) Merge(tenant, lasting_[period]);
  for (const int64_t period : PeriodsAround(lifetime.first, leaves_)) Merge(tenant, born_[period]);
}

void Occupancy::Merge(Run run, Runs& runs) {
  Run* first = llvm::partition_point(runs, [&](Run other) { return other.end < run.begin; });
  if (first != runs.end() && first->begin <= run.begin && run.end <= first->end) return;
  Run* last = first;
  for (; last != runs.end() && last->begin <= run.end; ++last) {
    run = {std::min(run.begin, last->begin), std::max(run.end, last->end),
           run.blocked.Intersect(last->blocked)};
  }
  runs.insert(runs.erase(first, last), run);
}

}  // namespace graphcc::codegen
