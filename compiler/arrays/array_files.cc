#include "compiler/arrays/array_files.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/frontends/data_file.h"
#include "compiler/interface/names.h"
#include "hlo/ir/types.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace graphcc {
namespace {

constexpr llvm::StringLiteral kExtension = ".npy";

struct Array {
  ReadPrefix read;
  llvm::StringRef path;
};
using Arrays = llvm::StringMap<Array>;

std::string PositionalKey(size_t position) { return "arr_" + std::to_string(position); }

// The .npy files in an archive, by key.
llvm::Expected<llvm::StringMap<ReadPrefix>> ListArrays(llvm::StringRef content,
                                                       llvm::StringRef lone_key) {
  if (content.empty()) return llvm::createStringError("the file is empty");
  llvm::StringMap<ReadPrefix> arrays;
  if (IsNpy(content)) {
    arrays[lone_key] = [content](uint64_t max_bytes) {
      return content.take_front(max_bytes).str();
    };
    return arrays;
  }
  auto members = OpenZip(content);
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

// An input's name, its identifier and its position, in order of precedence.
using Keys = std::array<std::string, 3>;

std::vector<Keys> KeysOf(llvm::ArrayRef<Port> inputs) {
  std::vector<Keys> keys;
  for (auto [i, identifier] : llvm::enumerate(Identifiers(inputs, "arg"))) {
    keys.push_back({inputs[i].name, identifier, PositionalKey(i)});
  }
  return keys;
}

std::string KeyOfLoneArray(llvm::ArrayRef<std::string> paths, size_t i, llvm::ArrayRef<Keys> keys) {
  const llvm::StringRef stem = llvm::sys::path::stem(paths[i]);
  const bool is_key =
      llvm::any_of(keys, [&](const Keys& x) { return llvm::is_contained(x, stem); });
  return is_key && paths.size() > 1 ? stem.str() : PositionalKey(i);
}

llvm::Expected<const Array*> FindArray(const Arrays& arrays, const Port& input, const Keys& keys) {
  const Array* found = nullptr;
  for (const std::string& key : keys) {
    const auto array = arrays.find(key);
    if (array == arrays.end()) continue;
    if (found == nullptr) found = &array->second;
    if (found->path != array->second.path) {
      return llvm::createStringError("two files have an array for input '" + input.name + "'");
    }
  }
  if (found != nullptr) return found;
  auto present = llvm::to_vector(arrays.keys());
  llvm::sort(present);
  return llvm::createStringError("no array for input '" + input.name + "', " +
                                 hlo::FormatType(input.type) + ": its key is that name or " +
                                 keys.back() + ", and the file has " +
                                 (present.empty() ? "none" : llvm::join(present, ", ")));
}

// One array too many would mean that the positions are not the ones the user has in mind.
llvm::Error CheckNoSurplus(const Arrays& arrays, size_t files, llvm::ArrayRef<Port> inputs) {
  const std::string next = PositionalKey(inputs.size());
  const bool has_next = arrays.contains(next) && llvm::none_of(inputs, [&](const Port& input) {
                          return input.name == next;
                        });
  if (!has_next && files <= std::max<size_t>(inputs.size(), 1)) return llvm::Error::success();
  return llvm::createStringError(
      (has_next ? "the file has " + next : "there are " + std::to_string(files) + " files") +
      ", but the model takes only " + llvm::Twine(inputs.size()) +
      " (JAX drops unused arguments unless keep_unused=True)");
}

}  // namespace

llvm::Expected<std::vector<hlo::Literal>> ReadInputs(llvm::ArrayRef<std::string> paths,
                                                     llvm::ArrayRef<Port> inputs, Surplus surplus) {
  const std::vector<Keys> keys = KeysOf(inputs);
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files(
      paths.size());  // `arrays` point into them.
  Arrays arrays;
  for (auto [i, path, file] : llvm::enumerate(paths, files)) {
    if (llvm::Error error = MapDataFile(path).moveInto(file))
      return llvm::createFileError(path, std::move(error));
    auto members = ListArrays(file->getBuffer(), KeyOfLoneArray(paths, i, keys));
    if (!members) return llvm::createFileError(path, members.takeError());
    for (auto& [key, read] : *members) {
      if (arrays.try_emplace(key, Array{std::move(read), path}).second) continue;
      return llvm::createFileError(path,
                                   llvm::createStringError("an earlier file has " + key + " too"));
    }
  }
  const std::string all_paths = llvm::join(paths, ", ");
  if (surplus == Surplus::kRefused) {
    if (llvm::Error error = CheckNoSurplus(arrays, paths.size(), inputs))
      return llvm::createFileError(all_paths, std::move(error));
  }

  std::vector<hlo::Literal> values;
  for (auto [input, its_keys] : llvm::zip_equal(inputs, keys)) {
    llvm::Expected<const Array*> array = FindArray(arrays, input, its_keys);
    if (!array) return llvm::createFileError(all_paths, array.takeError());
    llvm::Expected<hlo::Literal> value = DecodeNpy((*array)->read, input.OpenType());
    if (!value) {
      return llvm::createFileError(
          (*array)->path, llvm::createStringError("the array for input '" + input.name + "' " +
                                                  llvm::toString(value.takeError())));
    }
    values.push_back(std::move(*value));
  }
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
