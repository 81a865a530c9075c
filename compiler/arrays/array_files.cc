#include "compiler/arrays/array_files.h"

#include <memory>
#include <utility>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/interface/names.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace graphcc {
namespace {

constexpr llvm::StringLiteral kExtension = ".npy";

// The .npy files in an archive, by key.
using Arrays = llvm::StringMap<ReadPrefix>;

std::string PositionalKey(size_t position) { return "arr_" + std::to_string(position); }

llvm::Expected<Arrays> ListArrays(llvm::StringRef content, llvm::StringRef lone_key) {
  if (content.empty()) return llvm::createStringError("the file is empty");
  Arrays arrays;
  if (IsNpy(content)) {
    arrays[lone_key] = [content](uint64_t max_bytes) {
      return content.take_front(max_bytes).str();
    };
    return arrays;
  }
  llvm::Expected<Arrays> members = OpenZip(content);
  if (!members) {
    return llvm::createStringError("not a valid .npz or .npy file: " +
                                   llvm::toString(members.takeError()));
  }
  for (auto& [name, read] : *members) {
    llvm::StringRef key = name;
    key.consume_back(kExtension);
    arrays[key] = std::move(read);
  }
  return arrays;
}

llvm::Error MissingInput(const Port& input, size_t position, const Arrays& arrays) {
  auto keys = llvm::to_vector(arrays.keys());
  llvm::sort(keys);
  return llvm::createStringError("no array for input '" + input.name + "', " +
                                 hlo::FormatType(input.type) + ": its key is that name or " +
                                 PositionalKey(position) + ", and the file has " +
                                 (keys.empty() ? "none" : llvm::join(keys, ", ")));
}

llvm::Expected<std::vector<hlo::Literal>> Match(const Arrays& arrays, llvm::ArrayRef<Port> inputs,
                                                llvm::ArrayRef<std::string> identifiers,
                                                Surplus policy) {
  // One array too many would mean that the positions are not the ones the user has in mind.
  std::string surplus = PositionalKey(inputs.size());
  if (policy == Surplus::kRefused && arrays.contains(surplus) &&
      llvm::none_of(inputs, [&](const Port& input) { return input.name == surplus; })) {
    return llvm::createStringError("the file has " + surplus + ", but the model takes only " +
                                   llvm::Twine(inputs.size()) +
                                   " (JAX drops unused arguments unless keep_unused=True)");
  }
  std::vector<hlo::Literal> values;
  for (auto [i, input] : llvm::enumerate(inputs)) {
    auto array = arrays.find(input.name);
    if (array == arrays.end()) array = arrays.find(identifiers[i]);
    if (array == arrays.end()) array = arrays.find(PositionalKey(i));
    if (array == arrays.end()) return MissingInput(input, i, arrays);
    llvm::Expected<hlo::Literal> value = DecodeNpy(array->second, input.OpenType());
    if (!value) {
      return llvm::createStringError("the array for input '" + input.name + "' " +
                                     llvm::toString(value.takeError()));
    }
    values.push_back(std::move(*value));
  }
  return values;
}

}  // namespace

llvm::Expected<std::vector<hlo::Literal>> ReadInputs(llvm::ArrayRef<std::string> paths,
                                                     llvm::ArrayRef<Port> inputs, Surplus surplus) {
  const std::vector<std::string> identifiers = Identifiers(inputs, "arg");
  llvm::StringSet<> names(llvm::from_range, identifiers);
  for (const Port& input : inputs) names.insert(input.name);

  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;  // The arrays point into them.
  Arrays all;
  for (auto [i, path] : llvm::enumerate(paths)) {
    auto file =
        llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file) return llvm::createFileError(path, file.getError());
    files.push_back(std::move(*file));
    const llvm::StringRef stem = llvm::sys::path::stem(path);
    llvm::Expected<Arrays> arrays =
        ListArrays(files.back()->getBuffer(), names.contains(stem) ? stem.str() : PositionalKey(i));
    if (!arrays) return llvm::createFileError(path, arrays.takeError());
    for (auto& [key, read] : *arrays) {
      if (all.try_emplace(key, std::move(read)).second) continue;
      return llvm::createFileError(path,
                                   llvm::createStringError("an earlier file has " + key + " too"));
    }
  }
  llvm::Expected<std::vector<hlo::Literal>> values = Match(all, inputs, identifiers, surplus);
  if (!values) return llvm::createFileError(llvm::join(paths, ", "), values.takeError());
  return values;
}

llvm::Expected<std::string> EncodeOutputs(llvm::ArrayRef<Port> outputs,
                                          llvm::ArrayRef<hlo::Literal> values) {
  std::vector<ZipMember> members;
  for (auto [output, value] : llvm::zip_equal(outputs, values)) {
    members.push_back({output.name + kExtension.str(), EncodeNpy(value)});
  }
  return Zip(members);
}

}  // namespace graphcc
