#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/options.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

enum class Format : uint8_t {
  kHloProto,
  kHloText,
  kJaxExport,
  kOnnx,
  kPortableArtifact,
  kStablehloText,
  kTensorFlow,
};

// Which reader a file goes to, if any. Its name plays no part.
std::optional<Format> DetectFormat(llvm::StringRef content);

// Reads the model at `path`, or on standard input if that is "-", in whichever format it has. A
// folder is a SavedModel.
mlir::FailureOr<Model> ImportModel(llvm::StringRef path, const Platform& platform,
                                   const tf::Options& tensorflow, const Extensions& extensions,
                                   mlir::MLIRContext& context);

}  // namespace graphcc
