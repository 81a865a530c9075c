// A flag such as --shape decode:x=1x8 is for the model that it names. Without that prefix it is for
// each model that has an input x. If none has, it is for all, so that the first one complains.

#include "compiler/loading/entries.h"

#include <optional>
#include <utility>

#include "compiler/custom_ops/library.h"
#include "compiler/interface/names.h"
#include "llvm/ADT/StringSet.h"

namespace graphcc {
namespace {

constexpr size_t kMaxEntries = 256;

struct Specialization {
  std::string name;
  DimensionValues dimensions;
};

class EntryLoader {
 public:
  explicit EntryLoader(const LoadOptions& options) : options_(options) {}

  mlir::FailureOr<std::vector<LoadedEntry>> Load() && {
    for (size_t model = 0; model < options_.models.size(); ++model) {
      if (failed(Import(model, first_imports_.emplace_back()))) return mlir::failure();
      signatures_.emplace_back(first_imports_.back().model.GetSignature());
    }
    context_ = &first_imports_.front().session->context();
    for (size_t model = 0; model < options_.models.size(); ++model) {
      if (failed(AddEntries(model))) return mlir::failure();
    }
    return std::move(entries_);
  }

 private:
  mlir::LogicalResult Import(size_t model, LoadedEntry& entry) {
    const ModelSource& source = options_.models[model];
    entry.session = std::make_unique<Session>(source.path, *options_.errors, options_.listener);
    entry.name = source.name;
    entry.path = source.path;
    entry.bindings = options_.bindings;
    entry.bindings.tensorflow.signature = source.signature;
    mlir::FailureOr<Model> imported = entry.session->Import(entry.bindings, options_.ops);
    if (succeeded(imported)) entry.model = std::move(*imported);
    return entry.Blame(imported);
  }

  // Those of `flags` that are for `model`, without their prefixes. `fits` tells whether a signature
  // has what a flag names. A flag with a prefix replaces one without.
  template <typename Flag, typename Fits>
  std::vector<Flag> Select(size_t model, const std::vector<Flag>& flags, std::string Flag::* key,
                           Fits fits) const {
    const std::string prefix = options_.models[model].name + ":";
    llvm::StringSet<> keys;
    for (const Flag& flag : flags) keys.insert(flag.*key);
    std::vector<Flag> selected;
    for (Flag flag : flags) {
      if (const std::optional<size_t> owner = TakeModelPrefix(options_.models, flag.*key)) {
        if (*owner == model) selected.push_back(flag);
        continue;
      }
      const auto has_it = [&](const SignatureIndex& signature) { return fits(signature, flag); };
      if (!keys.contains(prefix + flag.*key) &&
          (has_it(signatures_[model]) || llvm::none_of(signatures_, has_it))) {
        selected.push_back(flag);
      }
    }
    return selected;
  }

  void SelectBindings(size_t model, Bindings& bindings) const {
    const auto has_input = [](const SignatureIndex& signature, const auto& flag) {
      return signature.FindInput(flag.input).has_value();
    };
    const auto has_pair = [](const SignatureIndex& signature, const Bindings::Alias& alias) {
      return signature.FindInput(alias.input) && signature.FindOutput(alias.output);
    };
    bindings.shapes = Select(model, bindings.shapes, &Bindings::Shape::input, has_input);
    bindings.constants = Select(model, bindings.constants, &Bindings::Constant::input, has_input);
    bindings.aliases = Select(model, bindings.aliases, &Bindings::Alias::input, has_pair);
  }

  // The last --dim varies fastest.
  mlir::FailureOr<std::vector<Specialization>> CombineSizes(size_t model) const {
    const auto has_dimension = [](const SignatureIndex& signature, const DimensionSizes& flag) {
      return signature.HasDimension(flag.name);
    };
    std::vector<Specialization> all = {{options_.models[model].name, {}}};
    for (const auto& [dimension, sizes] :
         Select(model, options_.dimensions, &DimensionSizes::name, has_dimension)) {
      if (entries_.size() + all.size() * sizes.size() > kMaxEntries) {
        return EmitError(*context_) << "--dim asks for more than " << kMaxEntries << " entries";
      }
      for (const Specialization& earlier : std::exchange(all, {})) {
        for (const int64_t size : sizes) {
          Specialization& next = all.emplace_back(earlier);
          next.dimensions[dimension] = size;
          if (sizes.size() == 1) continue;
          next.name += (next.name.empty() ? "" : "_") + DescribeDimension(dimension, size);
        }
      }
    }
    return all;
  }

  // Passes free the constants that their own module lacks, so each entry imports its model anew.
  mlir::LogicalResult AddEntries(size_t model) {
    const mlir::FailureOr<std::vector<Specialization>> all = CombineSizes(model);
    if (failed(all)) return mlir::failure();
    for (auto [i, specialization] : llvm::enumerate(*all)) {
      LoadedEntry& entry = entries_.emplace_back(std::exchange(first_imports_[model], {}));
      if (i > 0 && failed(Import(model, entry))) return mlir::failure();
      entry.name = specialization.name;
      entry.bindings.dimensions = specialization.dimensions;
      SelectBindings(model, entry.bindings);
      if (failed(CheckName(entry.name)) || failed(CheckStateIsConsistent(entry)) ||
          failed(entry.Blame(entry.session->Bind(entry.model, entry.bindings)))) {
        return mlir::failure();
      }
    }
    return mlir::success();
  }

  mlir::LogicalResult CheckName(const std::string& name) {
    if (!names_.insert(name).second) {
      return EmitError(*context_) << "two entries would be called '" << name << "'";
    }
    if (name.empty() || IsValidEntryName(name)) return mlir::success();
    return EmitError(*context_) << "an entry cannot be called '" << name
                                << "', which could clash with the header's other names";
  }

  // A signature that only reads a variable takes it for a constant, and would miss another's
  // writes.
  mlir::LogicalResult CheckStateIsConsistent(const LoadedEntry& entry) const {
    for (const LoadedEntry& other : entries_) {
      if (other.path != entry.path || (other.model.state.empty() && entry.model.state.empty()) ||
          other.bindings.tensorflow.signature == entry.bindings.tensorflow.signature) {
        continue;
      }
      return EmitError(*context_)
             << "the entries '" << other.name << "' and '" << entry.name
             << "' are different signatures of a model with state, which they cannot share; "
                "add --variables all, to pass the variables as inputs";
    }
    return mlir::success();
  }

  const LoadOptions& options_;
  std::vector<LoadedEntry> first_imports_;  // By model, until each becomes its first entry.
  std::vector<SignatureIndex> signatures_;  // By model, as imported.
  mlir::MLIRContext* context_ = nullptr;
  std::vector<LoadedEntry> entries_;
  llvm::StringSet<> names_;
};

}  // namespace

mlir::LogicalResult LoadedEntry::Blame(mlir::LogicalResult result) const {
  if (failed(result) && !name.empty()) llvm::errs() << "  note: in the entry '" << name << "'\n";
  return result;
}

mlir::FailureOr<std::vector<LoadedEntry>> LoadEntries(const LoadOptions& options) {
  return EntryLoader(options).Load();
}

std::optional<size_t> TakeModelPrefix(llvm::ArrayRef<ModelSource> models, std::string& key) {
  for (auto [i, model] : llvm::enumerate(models)) {
    if (model.name.empty() || !key.starts_with(model.name + ":")) continue;
    key.erase(0, model.name.size() + 1);
    return i;
  }
  return std::nullopt;
}

}  // namespace graphcc
