#include "compiler/weights_file.h"

#include <utility>

#include "backends/common/program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"

namespace graphcc {
namespace {

using runtime::WeightsHeader;

static_assert(runtime::kWeightsAlignment % codegen::kBufferAlignment == 0);

// No gap is as long as the alignment.
constexpr char kGap[codegen::kBufferAlignment] = {};

}  // namespace

WeightsFile::WeightsFile(codegen::WeightLayout layout)
    : layout_(std::move(layout)),
      header_{.magic = WeightsHeader::kMagic,
              .version = WeightsHeader::kVersion,
              .data_offset = sizeof(WeightsHeader),
              .data_bytes = static_cast<uint64_t>(layout_.bytes())} {
  runtime::Checksum checksum;
  llvm::TruncatedBLAKE3<sizeof(header_.identity)> identity;
  const std::vector<llvm::StringRef> pieces = Pieces();
  for (const llvm::StringRef piece : llvm::drop_begin(pieces)) {
    checksum.Add(piece.data(), piece.size());
    identity.update(piece);
  }
  header_.data_checksum = checksum.Finish();
  llvm::copy(identity.final(), header_.identity);
  header_.header_checksum = header_.ChecksumOfFields();
}

std::vector<llvm::StringRef> WeightsFile::Pieces() const {
  std::vector<llvm::StringRef> pieces = {
      {reinterpret_cast<const char*>(&header_), sizeof(header_)}};
  int64_t end = 0;
  for (const auto& [offset, value] : layout_.weights()) {
    pieces.emplace_back(kGap, offset - end);
    pieces.emplace_back(value.bytes().data(), value.bytes().size());
    end = offset + std::ssize(value.bytes());
  }
  return pieces;
}

bool IsWeightsFile(llvm::StringRef content) {
  return content.size() >= sizeof(WeightsHeader) &&
         llvm::support::endian::read64le(content.data()) == WeightsHeader::kMagic;
}

}  // namespace graphcc
