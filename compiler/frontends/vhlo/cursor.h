// The numbers, lists and sections of which MLIR bytecode is made.
//
// The cursors over one file share its first error. From then on every read gives zero, null or
// nothing, so a decoder can read all its fields and ask only once whether they are good.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace graphcc::vhlo {

struct Source {
  llvm::StringRef content;
  std::string error;
};

// A number, and a flag that is stored as one more bit of it.
struct Flagged {
  uint64_t number = 0;
  bool flag = false;
};

class Cursor {
 public:
  // `bytes` are a part of the content of `source`.
  Cursor(Source& source, llvm::StringRef bytes) : source_(&source), rest_(bytes) {}

  bool ok() const { return source_->error.empty(); }
  bool AtEnd() const { return !ok() || rest_.empty(); }
  size_t size() const { return rest_.size(); }
  Cursor Over(llvm::StringRef bytes) const { return {*source_, bytes}; }

  // For a file that may be sound, but that graphcc cannot take.
  void Refuse(const llvm::Twine& reason);
  // Calls the file corrupt unless `condition` holds. Says whether all is still well.
  bool Expect(bool condition, const llvm::Twine& otherwise);
  bool ExpectEnd() { return Expect(rest_.empty(), "a part is longer than what it holds"); }

  llvm::StringRef Bytes(uint64_t count);
  llvm::StringRef Blob() { return Bytes(Number()); }
  llvm::StringRef TerminatedString();
  uint8_t Byte();
  uint64_t Number();
  int64_t SignedNumber();
  Flagged FlaggedNumber();

  struct Section {
    uint8_t id;
    llvm::StringRef bytes;
  };
  Section ReadSection();

  // Calls `read` for each of `count` items, which take at least a byte each.
  template <typename Read>
  void Repeat(uint64_t count, Read read) {
    Expect(count <= size(), "a list has more items than bytes");
    for (uint64_t i = 0; i < count && ok(); ++i) read();
  }

  // A count, and then the items.
  template <typename Read>
  auto List(Read read) {
    llvm::SmallVector<decltype(read())> items;
    Repeat(Number(), [&] { items.push_back(read()); });
    return items;
  }

  bool ExpectIndex(uint64_t index, size_t size) {
    return Expect(index < size, "an index is out of range");
  }

  template <typename Item>
  Item Lookup(const std::vector<Item>& table, uint64_t index) {
    return ExpectIndex(index, table.size()) ? table[index] : Item();
  }

 private:
  Source* source_;
  llvm::StringRef rest_;
};

}  // namespace graphcc::vhlo
