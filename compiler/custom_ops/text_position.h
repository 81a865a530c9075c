#pragma once

#include <string>

#include "google/protobuf/text_format.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace graphcc::custom_ops {

// Where a message or a field stands in a text proto.
class TextPosition {
 public:
  using Tree = google::protobuf::TextFormat::ParseInfoTree;

  TextPosition(std::string path, const google::protobuf::Descriptor* message, const Tree* tree)
      : path_(std::move(path)), message_(message), tree_(tree) {}

  // A field that is not written has the position of its message. `index` is for a repeated one.
  TextPosition Field(const char* name, int index = -1) const {
    const google::protobuf::FieldDescriptor* field = message_->FindFieldByName(name);
    TextPosition inner(path_, field->message_type(), tree_->GetTreeForNested(field, index));
    const auto found =
        index < 0 ? tree_->GetFieldLocation(field) : tree_->GetFieldLocation(field, index);
    inner.start_ = found.ok() ? found->full.start : start_;
    return inner;
  }

  std::string ToString() const {
    return path_ + ":" + std::to_string(start_.line + 1) + ":" + std::to_string(start_.column + 1);
  }

  llvm::Error Error(const llvm::Twine& message) const {
    return llvm::createStringError(ToString() + ": " + message);
  }

  // Puts the position before the message of `error`, if there is one.
  llvm::Error Locate(llvm::Error error) const {
    return error ? Error(llvm::toString(std::move(error))) : llvm::Error::success();
  }

 private:
  std::string path_;
  const google::protobuf::Descriptor* message_;
  const Tree* tree_;
  google::protobuf::TextFormat::ParseLocation start_ = {0, 0};
};

}  // namespace graphcc::custom_ops
