// PTX's fundamental types and state spaces.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace graphcc::simulator {

struct Type {
  // Untyped bits count as unsigned.
  enum Kind : uint8_t { kPredicate, kUnsigned, kSigned, kFloat, kBrainFloat };

  bool is_float() const { return kind == kFloat || kind == kBrainFloat; }
  bool is_wide() const { return bytes == 8; }
  Type element() const { return {kind, is_pair ? 2 : bytes}; }
  Type doubled() const { return {kind, 2 * bytes}; }
  bool operator==(const Type&) const = default;

  Kind kind;
  int bytes;
  bool is_pair = false;  // Two 16-bit floats.
};

inline constexpr Type kPred = {Type::kPredicate, 1};
inline constexpr Type kU32 = {Type::kUnsigned, 4};
inline constexpr Type kU64 = {Type::kUnsigned, 8};
inline constexpr Type kF16 = {Type::kFloat, 2};
inline constexpr Type kBf16 = {Type::kBrainFloat, 2};
inline constexpr Type kF32 = {Type::kFloat, 4};
inline constexpr Type kF64 = {Type::kFloat, 8};

inline std::optional<Type> TypeNamed(std::string_view name) {
  static constexpr struct {
    std::string_view name;
    Type type;
  } kTypes[] = {
      {"b32", kU32},
      {"b64", kU64},
      {"f32", kF32},
      {"s32", {Type::kSigned, 4}},
      {"s64", {Type::kSigned, 8}},
      {"u32", kU32},
      {"u64", kU64},
      {"pred", kPred},
      {"f64", kF64},
      {"b8", {Type::kUnsigned, 1}},
      {"u8", {Type::kUnsigned, 1}},
      {"s8", {Type::kSigned, 1}},
      {"b16", {Type::kUnsigned, 2}},
      {"u16", {Type::kUnsigned, 2}},
      {"s16", {Type::kSigned, 2}},
      {"f16", kF16},
      {"bf16", kBf16},
      {"f16x2", {Type::kFloat, 4, true}},
      {"bf16x2", {Type::kBrainFloat, 4, true}},
  };
  for (const auto& entry : kTypes) {
    if (entry.name == name) return entry.type;
  }
  return std::nullopt;
}

enum class Space : uint8_t { kGeneric, kRegister, kGlobal, kShared, kLocal, kParameter };

inline std::optional<Space> SpaceNamed(std::string_view name) {
  if (name == "global" || name == "const") return Space::kGlobal;
  if (name == "shared" || name == "shared::cta") return Space::kShared;
  if (name == "local") return Space::kLocal;
  if (name == "param") return Space::kParameter;
  if (name == "reg") return Space::kRegister;
  return std::nullopt;
}

}  // namespace graphcc::simulator
