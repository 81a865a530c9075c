// A table is a run of blocks of keys and values. Its footer locates one more block, whose values
// locate the others.

#include "compiler/frontends/tensorflow/files/sorted_table.h"

#include <bit>
#include <string>

#include "absl/crc/crc32c.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"

namespace graphcc::tf {
namespace {

using llvm::StringRef;
using llvm::support::endian::read32le;

constexpr llvm::StringLiteral kMagic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
constexpr size_t kFooterBytes = 48;
constexpr size_t kTrailerBytes = 5;  // After a block: how it is compressed, and its checksum.
constexpr size_t kMaxKeyBytes = 4096;

// Takes numbers and bytes off the front of a string, and remembers if there were too few.
class Scanner {
 public:
  explicit Scanner(StringRef bytes) : data_(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8) {}
  ~Scanner() { llvm::consumeError(cursor_.takeError()); }

  uint64_t Number() { return data_.getULEB128(cursor_); }
  StringRef Bytes(uint64_t count) { return data_.getBytes(cursor_, count); }
  bool IsDone() const { return data_.eof(cursor_); }
  bool HasFailed() { return !cursor_; }

 private:
  llvm::DataExtractor data_;
  llvm::DataExtractor::Cursor cursor_{0};
};

// Visits the entries of the block that `handle` locates, and says whether all went well. A key is
// stored as what it adds to a prefix of the one before.
bool VisitBlock(StringRef file, Scanner& handle,
                llvm::function_ref<bool(StringRef key, StringRef value)> visit) {
  const StringRef rest = file.substr(handle.Number());
  const uint64_t size = handle.Number();
  if (size < 4 || size > rest.size() || rest.size() - size < kTrailerBytes || rest[size] != 0 ||
      read32le(rest.data() + size + 1) != MaskedChecksum(rest.take_front(size + 1))) {
    return false;
  }
  // The block ends in a list of offsets for binary search, and the length of that list.
  const uint64_t list_bytes = 4 * (uint64_t{read32le(rest.data() + size - 4)} + 1);
  if (list_bytes > size) return false;
  std::string key;
  for (Scanner entries(rest.take_front(size - list_bytes)); !entries.IsDone();) {
    const uint64_t kept = entries.Number();
    const uint64_t added = entries.Number();
    const uint64_t value_size = entries.Number();
    if (kept > key.size() || added > kMaxKeyBytes - kept) return false;
    key.resize(kept);
    key += entries.Bytes(added);
    const StringRef value = entries.Bytes(value_size);
    if (entries.HasFailed() || !visit(key, value)) return false;
  }
  return true;
}

}  // namespace

uint32_t MaskedChecksum(StringRef bytes) {
  const absl::crc32c_t checksum = absl::ComputeCrc32c({bytes.data(), bytes.size()});
  return std::rotr(static_cast<uint32_t>(checksum), 15) + 0xa282ead8;
}

llvm::Expected<llvm::StringMap<StringRef>> ReadSortedTable(StringRef file) {
  if (!file.ends_with(kMagic)) {
    return llvm::createStringError("the file is truncated, or is not the index of a checkpoint");
  }
  Scanner footer(file.take_back(kFooterBytes));
  footer.Number();  // The offset and the size of a block that TensorFlow leaves empty.
  footer.Number();
  llvm::StringMap<StringRef> table;
  const auto add = [&](StringRef key, StringRef value) {
    return table.try_emplace(key, value).second;
  };
  const auto add_block = [&](StringRef /*last_key*/, StringRef place) {
    Scanner handle(place);
    return VisitBlock(file, handle, add);
  };
  if (VisitBlock(file, footer, add_block)) return table;
  return llvm::createStringError("the index is damaged");
}

}  // namespace graphcc::tf
