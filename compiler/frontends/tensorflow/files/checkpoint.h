// A checkpoint in TensorFlow's bundle format: PREFIX.index, and PREFIX.data-00000-of-00001 or more.

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "hlo/literal/literal.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc::tf {

namespace proto {
class BundleEntry;
}

// Where the value of a variable is.
struct CheckpointKey {
  std::string key;
  // For one part of a partitioned variable, the whole shape and then the part's start and length in
  // each dimension: "6 4 3,3:-". Otherwise empty.
  std::string part;
};

class Checkpoint {
 public:
  static llvm::Expected<Checkpoint> Open(const std::string& prefix, mlir::MLIRContext& context);

  // Verifies the bytes of this tensor alone. The result shares the mapped file where it can.
  llvm::Expected<hlo::Literal> Read(const CheckpointKey& key);

 private:
  Checkpoint(std::string prefix, mlir::MLIRContext& context)
      : prefix_(std::move(prefix)), context_(&context) {}

  llvm::Expected<hlo::Literal> ReadPart(const CheckpointKey& key);
  llvm::Error FindEntry(llvm::StringRef key, proto::BundleEntry& entry) const;
  llvm::Expected<hlo::Literal> ReadData(llvm::StringRef key, mlir::RankedTensorType type);

  std::string prefix_;
  mlir::MLIRContext* context_;
  std::unique_ptr<llvm::MemoryBuffer> index_;
  llvm::StringMap<llvm::StringRef> entries_;
  int32_t shard_count_ = 0;
  std::map<int32_t, std::shared_ptr<llvm::MemoryBuffer>> shards_;
};

}  // namespace graphcc::tf
