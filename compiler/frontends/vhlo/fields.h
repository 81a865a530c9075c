// Follows references to attributes and types, and decodes each when it is first needed.
//
// Entries share their parts, so a few bytes can stand for a tree of any depth or size, which
// printing or walking would later expand. Both are measured here. Too much of a location is left
// out, and too much of anything else is refused.

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/frontends/model_file.h"
#include "compiler/frontends/vhlo/container.h"
#include "compiler/frontends/vhlo/cursor.h"
#include "mlir/IR/Location.h"

namespace graphcc::vhlo {

// What an entry comes to with every reference in it written out.
struct Expansion {
  int depth = 1;
  uint64_t bytes = 0;
};

template <typename Value>
struct Decoded {
  Value value;
  Expansion expansion;
  bool is_begun = false;
};

// What the readers of one file's fields share.
struct Tables {
  const ModelFile& file;
  mlir::MLIRContext& context;
  Container container;
  std::vector<Decoded<mlir::Attribute>> attributes{container.attributes.size()};
  std::vector<Decoded<mlir::Type>> types{container.types.size()};
};

class Fields : public Cursor {
 public:
  // `depth` counts the entries that are being decoded.
  Fields(Cursor bytes, Tables& tables, int depth = 0)
      : Cursor(bytes), tables_(tables), depth_(depth) {}

  mlir::MLIRContext* context() const { return &tables_.context; }
  const std::shared_ptr<const void>& owner() const { return tables_.file.owner; }

  mlir::Attribute AttributeAt(uint64_t index);
  mlir::Type TypeAt(uint64_t index);

  template <typename Kind = mlir::Attribute>
  Kind Attribute() {
    return As<Kind>(AttributeAt(Number()));
  }
  template <typename Kind = mlir::Type>
  Kind Type() {
    return As<Kind>(TypeAt(Number()));
  }
  llvm::SmallVector<mlir::Type> Types() {
    return List([&] { return Type(); });
  }
  mlir::Location Location();
  mlir::StringAttr String();

 private:
  template <typename Kind, typename Value>
  Kind As(Value value) {
    const Kind typed = mlir::dyn_cast_or_null<Kind>(value);
    Expect(typed != nullptr, "an attribute or a type is of the wrong kind");
    return typed;
  }

  template <typename Value>
  void Decode(const Entry& entry, Decoded<Value>& decoded);
  template <typename Value>
  Value Follow(const Entry& entry, Decoded<Value>& decoded);
  void Include(Expansion part);

  Tables& tables_;
  int depth_;
  Expansion expansion_;  // Of what has been read so far.
};

}  // namespace graphcc::vhlo
