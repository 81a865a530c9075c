// The dimensions of a scatter's updates fall into three runs. The leading ones are also dimensions
// of the result, and make tasks. The trailing ones lie within a window, and are vectorised. Those
// between number the windows of a task. For a batch of 8, f32[8,500,16] is 8 tasks, each with 500
// windows of 16 elements.

#pragma once

#include <cstdint>

#include "backends/cpu/emitters/kernel.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"

namespace graphcc::cpu {

class ScatterWindows {
 public:
  using Index = hlo::Index;
  using Coordinates = hlo::Coordinates;

  ScatterWindows(Kernel& kernel, hlo::ScatterOp op);

  llvm::ArrayRef<int64_t> tasks() const { return leading_; }
  int64_t count() const { return hlo::Product(between_); }
  int64_t size() const { return hlo::Product(window_); }
  int64_t element_bytes() { return hlo::ElementBytes(hlo::ElementTypeOf(op_.getResult(0))); }
  int64_t bytes() { return size() * element_bytes(); }
  int64_t last_start() const { return last_start_; }
  bool may_overlap() const { return may_overlap_; }  // Even if their starts differ.
  mlir::Type start_type() const { return start_type_; }

  // All that follows is about the windows of this task, or else of the first.
  void SetTask(const Coordinates& task) { task_ = task; }

  // A place in the updates.
  Coordinates At(const Index& window, const Coordinates& within = {}) const;
  // Where a window would land if its indices were zero.
  Index Origin(const Index& window) { return OffsetInWindow(At(window)); }
  // The offset in the result that the indices add to that, or -1 if the window would not fit.
  mlir::Value ComputeStart(const Index& window);

  void Update(const Index& window, const Index& start);
  void UpdateElements(const Index& offset, mlir::ValueRange updates);

  // Asks for a window's updates and the place where they land, or for its updates and indices.
  void Prefetch(const Index& window, const Index& start);
  void PrefetchInputs(const Index& window);

 private:
  using StartVisitor = llvm::function_ref<void(const Coordinates& at, int64_t limit, int64_t d)>;

  llvm::ArrayRef<int64_t> shape() { return hlo::ShapeOf(op_.getUpdates().front()); }
  int64_t Stride(int64_t d) const { return hlo::Product(whole_.drop_front(d + 1)); }
  void SplitDimensions();
  void VisitStarts(const Coordinates& at, StartVisitor visit);
  Index OffsetInWindow(const Coordinates& at);
  void PrefetchReads(mlir::ValueRange values, const Coordinates& at);

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::ScatterOp op_;
  const llvm::ArrayRef<int64_t> whole_;
  llvm::ArrayRef<int64_t> leading_;
  llvm::ArrayRef<int64_t> between_;
  llvm::ArrayRef<int64_t> window_;
  int64_t last_start_ = 0;
  bool may_overlap_ = false;
  mlir::Type start_type_;
  Coordinates task_;
};

}  // namespace graphcc::cpu
