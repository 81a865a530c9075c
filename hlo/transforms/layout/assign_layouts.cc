// Vectors lie along a tensor's last dimension, so a convolution wants its features there. Rather
// than transposing around each one, this pass lets whole regions of the graph work in that order.
//
//   convolution(maximum(convolution(%x), 0)) : f32[1,C,H,W]
// becomes
//   transpose(convolution(maximum(convolution(transpose(%x)), 0))), in f32[1,H,W,C] inside
//
// Orders spread from the ops that want them to their neighbours, in both directions and through the
// state of loops and branches. They cross the largest tensors first, so where two orders meet, the
// transpose falls on a small one. An order stops at ops that have no site, and where taking it
// further would only move the transpose to a much larger tensor.
//
// Convolutions always get their way. Then ops with short rows, such as the 3 of [n, 3], ask for a
// long dimension last, and get it if the region that follows them saves more than its edges cost.

#include "hlo/transforms/layout/assign_layouts.h"

#include <optional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/layout/reorder.h"
#include "hlo/transforms/layout/short_rows.h"
#include "hlo/transforms/layout/sites.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using layout::Order;
using layout::Port;
using layout::Site;

// A site takes an order once it has arrived by tensors this close in size to the site's largest.
constexpr int64_t kMaxGrowth = 2;

// How often the ops of `block` run, on a guess at the length of loops.
double Frequency(mlir::Block* block) {
  constexpr double kStepsPerLoop = 16;
  double frequency = 1;
  for (mlir::Operation* op = block->getParentOp(); op != nullptr; op = op->getParentOp()) {
    if (mlir::isa<WhileOp>(op)) frequency *= kStepsPerLoop;
  }
  return frequency;
}

class Spreader {
 public:
  explicit Spreader(llvm::ArrayRef<Site> sites) {
    for (const Site& site : sites) {
      for (const Port& port : site.ports) {
        (port.use ? readers_[port.use] : writers_[port.value]) = {&site, &port};
      }
    }
  }

  bool IsSettled(const Site& site) const { return orders_.contains(&site); }

  // Null if the site stays as it is.
  const Order* OrderOf(const Site& site) const {
    const auto found = orders_.find(&site);
    return found == orders_.end() || found->second.empty() ? nullptr : &found->second;
  }

  // Settles the order of `site`, and offers it to the neighbours.
  void Choose(const Site& site, const Order& label_order) {
    orders_[&site] = label_order;
    region_.push_back(&site);
    const Port& largest = site.LargestPort();
    const Order wide = largest.Wide(largest.OrderUnder(label_order));
    if (wide.empty()) return;
    for (const Port& port : site.ports) {
      // A tensor without the dimension that vectors lie along is as good in one order as another.
      const Order order = port.OrderUnder(label_order);
      const Order own = port.Wide(order);
      if (own.size() < 2 || port.labels[own.back()] != largest.labels[wide.back()]) continue;
      if (port.use) {
        MakeOffer(writers_.lookup(port.value), order);
        continue;
      }
      for (mlir::OpOperand& use : port.value.getUses()) MakeOffer(readers_.lookup(&use), order);
    }
  }

  // Returns the sites that were settled since the last call.
  std::vector<const Site*> Spread() {
    while (!offers_.empty()) {
      const Offer offer = offers_.top();
      offers_.pop();
      const auto [site, port] = offer.to;
      if (IsSettled(*site)) continue;
      const std::optional<Order> label_order = site->LabelOrderFor(*port, offer.order);
      if (!label_order || !reached_.insert(port).second) continue;
      const int64_t arrived = arrived_[site] += port->size();
      if (arrived * kMaxGrowth >= site->LargestPort().size() ||
          layout::EscapesShortRows(*site, *label_order)) {
        Choose(*site, *label_order);
      }
    }
    return std::exchange(region_, {});
  }

  void WithdrawUnlessWorthwhile(llvm::ArrayRef<const Site*> region) {
    double gain = 0;
    llvm::DenseSet<mlir::Value> transposed;
    for (const Site* site : region) {
      gain += layout::Saving(*site, *OrderOf(*site)) * Frequency(site->op->getBlock());
      for (const Port& port : site->ports) {
        if (!NeedsTranspose({site, &port}) || !transposed.insert(port.value).second) continue;
        gain -=
            static_cast<double>(port.size()) * Frequency(mlir::Value(port.value).getParentBlock());
      }
    }
    if (gain > 0) return;
    for (const Site* site : region) orders_[site].clear();
  }

 private:
  struct End {
    const Site* site = nullptr;
    const Port* port = nullptr;
  };

  struct Offer {
    // The largest goes first, and of those the oldest.
    bool operator<(const Offer& other) const {
      return std::tie(size, other.number) < std::tie(other.size, number);
    }

    int64_t size;
    int64_t number;
    End to;
    Order order;
  };

  // The wide dimensions of the value of `port`, in the order that they have at `end`.
  Order OrderAt(End end, const Port& port) const {
    const Order* label_order = end.site == nullptr ? nullptr : OrderOf(*end.site);
    return port.Wide(label_order == nullptr ? Sequence(0, RankOf(port.value))
                                            : end.port->OrderUnder(*label_order));
  }

  bool NeedsTranspose(End end) const {
    const Port& port = *end.port;
    if (mlir::isa_and_present<BroadcastInDimOp, ConstantOp, IotaOp>(port.value.getDefiningOp())) {
      return false;
    }
    const auto differs = [&](End other) { return OrderAt(other, port) != OrderAt(end, port); };
    if (port.use) return differs(writers_.lookup(port.value));
    return llvm::any_of(port.value.getUses(),
                        [&](mlir::OpOperand& use) { return differs(readers_.lookup(&use)); });
  }

  void MakeOffer(End to, const Order& order) {
    if (to.site != nullptr) offers_.push({to.port->size(), offer_count_++, to, order});
  }

  llvm::DenseMap<mlir::OpOperand*, End> readers_;
  llvm::DenseMap<mlir::Value, End> writers_;
  llvm::DenseMap<const Site*, Order> orders_;
  llvm::DenseMap<const Site*, int64_t> arrived_;  // The size of its ports in `reached_`.
  llvm::DenseSet<const Port*> reached_;
  std::vector<const Site*> region_;
  std::priority_queue<Offer> offers_;
  int64_t offer_count_ = 0;
};

void LengthenRows(llvm::ArrayRef<Site> sites, Spreader& spreader) {
  auto largest_first = llvm::map_to_vector(
      sites, [](const Site& site) { return std::pair(-site.LargestPort().size(), &site); });
  llvm::stable_sort(largest_first, llvm::less_first());
  for (const Site* site : llvm::make_second_range(largest_first)) {
    if (spreader.IsSettled(*site)) continue;
    if (const std::optional<Order> order = layout::LongDimensionLast(*site)) {
      spreader.Choose(*site, *order);
      spreader.WithdrawUnlessWorthwhile(spreader.Spread());
    }
  }
}

}  // namespace

mlir::LogicalResult AssignLayouts(mlir::ModuleOp module) {
  const std::vector<Site> sites = layout::FindSites(module);
  Spreader spreader(sites);
  for (const Site& site : sites) {
    if (auto convolution = mlir::dyn_cast<ConvolutionOp>(site.op)) {
      spreader.Choose(site, Sequence(0, RankOf(convolution)));
    }
  }
  spreader.Spread();
  LengthenRows(sites, spreader);
  for (const Site& site : sites) {
    if (const Order* order = spreader.OrderOf(site)) layout::Reorder(site, *order);
  }
  return mlir::success();
}

}  // namespace graphcc::hlo
