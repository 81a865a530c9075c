// Reading and updating parts of a tensor `x`, which may be an input or the content of a variable.
// The other arguments of type size_t are positions of the site's inputs. Their ranks and sizes are
// checked, and so is the element type of the new values.
//
// An index that is out of range is clamped by a read and dropped by a write, as in XLA.

#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/builder/indexing.h"

namespace graphcc::tf {

// `axis` and `batch_dims` may count from the end, of `x` and of the indices.
mlir::FailureOr<mlir::Value> Gather(const Site& site, mlir::Value x, size_t indices, int64_t axis,
                                    int64_t batch_dims);

mlir::FailureOr<mlir::Value> GatherNd(const Site& site, mlir::Value x, size_t indices);

// Combines an element with its update by `Op`. Without one, the update replaces it.
template <typename Op = void>
auto Combiner(const Site& site) {
  return [&](mlir::Value old, mlir::Value update) -> mlir::Value {
    if constexpr (std::is_void_v<Op>) {
      return update;
    } else {
      return site.b.Binary<Op>(old, update);
    }
  };
}

// Each index chooses a row of `x`. The updates are a row for each, or one scalar for all.
mlir::FailureOr<mlir::Value> ScatterRows(const Site& site, mlir::Value x, size_t indices,
                                         size_t updates, hlo::UpdateFn update);

mlir::FailureOr<mlir::Value> ScatterNd(const Site& site, mlir::Value x, size_t indices,
                                       size_t updates, hlo::UpdateFn update);

// x[begin:end:strides] = value, where those are the four inputs from `begin` on. The masks are the
// site's attributes.
mlir::FailureOr<mlir::Value> UpdateStridedSlice(const Site& site, mlir::Value x, size_t begin);

}  // namespace graphcc::tf
