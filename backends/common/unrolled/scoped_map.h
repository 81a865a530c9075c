#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

// Remembers what a block has computed, for as long as that is in reach.
template <typename Key, typename Mapped>
class ScopedMap {
 public:
  const Mapped* Find(const Key& key) const {
    const auto entry = map_.find(key);
    return entry == map_.end() ? nullptr : &entry->second;
  }

  void Insert(const Key& key, Mapped mapped) {
    if (map_.try_emplace(key, std::move(mapped)).second) keys_.push_back(key);
  }

  // Forgets what `body` inserts.
  void InScope(llvm::function_ref<void()> body) {
    const size_t size = keys_.size();
    body();
    for (const Key& key : llvm::drop_begin(keys_, size)) map_.erase(key);
    keys_.resize(size);
  }

 private:
  llvm::DenseMap<Key, Mapped> map_;
  std::vector<Key> keys_;
};

}  // namespace graphcc::codegen
