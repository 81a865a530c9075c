#include "compiler/frontends/vhlo/fields.h"

#include <algorithm>

#include "compiler/frontends/vhlo/encoding.h"

namespace graphcc::vhlo {
namespace {

constexpr int kMaxDepth = 1000;
constexpr uint64_t kMaxBytesBeyondFile = 16 << 20;
// A traceback is a chain of call sites, whose innermost frames come first.
constexpr int kMaxLocationDepth = 500;
constexpr uint64_t kMaxLocationBytes = 256 << 10;
// A reference may take one byte, but what it stands for takes about this many to print.
constexpr uint64_t kBytesPerReference = 16;

}  // namespace

template <typename Value>
void Fields::Decode(const Entry& entry, Decoded<Value>& decoded) {
  if (decoded.value || !Expect(!decoded.is_begun, "an attribute or a type contains itself")) return;
  decoded.is_begun = true;
  Fields fields(Over(entry.bytes), tables_, depth_ + 1);
  fields.expansion_.bytes = entry.bytes.size();
  DecodeEntry(entry, fields, decoded.value);
  fields.ExpectEnd();
  decoded.expansion = fields.expansion_;
}

template <typename Value>
Value Fields::Follow(const Entry& entry, Decoded<Value>& decoded) {
  if (depth_ + decoded.expansion.depth > kMaxDepth) {
    Refuse("attributes or types are nested more than " + llvm::Twine(kMaxDepth) + " deep");
  }
  Decode(entry, decoded);
  Include(decoded.expansion);
  return ok() ? decoded.value : nullptr;
}

void Fields::Include(Expansion part) {
  if (depth_ == 0) return;  // These fields belong to ops, which nothing can share.
  expansion_.depth = std::max(expansion_.depth, part.depth + 1);
  expansion_.bytes += part.bytes + kBytesPerReference;
  const uint64_t limit = tables_.file.content.getBufferSize() + kMaxBytesBeyondFile;
  if (expansion_.bytes > limit) {
    Refuse("an attribute or a type stands for more than " + llvm::Twine(limit) + " bytes");
  }
}

mlir::Attribute Fields::AttributeAt(uint64_t index) {
  if (!ExpectIndex(index, tables_.attributes.size())) return nullptr;
  return Follow(tables_.container.attributes[index], tables_.attributes[index]);
}

mlir::Type Fields::TypeAt(uint64_t index) {
  if (!ExpectIndex(index, tables_.types.size())) return nullptr;
  return Follow(tables_.container.types[index], tables_.types[index]);
}

mlir::Location Fields::Location() {
  const mlir::Location unknown = mlir::UnknownLoc::get(context());
  const uint64_t index = Number();
  if (!ExpectIndex(index, tables_.attributes.size()) || depth_ > kMaxLocationDepth) return unknown;
  Decoded<mlir::Attribute>& decoded = tables_.attributes[index];
  Decode(tables_.container.attributes[index], decoded);
  const auto location = As<mlir::LocationAttr>(decoded.value);
  const bool fits = depth_ + decoded.expansion.depth <= kMaxDepth &&
                    expansion_.bytes + decoded.expansion.bytes <= kMaxLocationBytes;
  if (!ok() || !fits) return unknown;
  Include(decoded.expansion);
  return location;
}

mlir::StringAttr Fields::String() {
  const mlir::StringAttr text = Lookup(tables_.container.strings, Number());
  if (text) Include({.depth = 0, .bytes = text.size()});
  return text;
}

}  // namespace graphcc::vhlo
