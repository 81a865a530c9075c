// For lowerings that are written as formulas over whole tensors.

#pragma once

#include "compiler/frontends/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/site.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::onnx {

using hlo::Expr;
using hlo::math::Apply;
using hlo::math::Ceil;
using hlo::math::Floor;
using lowering::AsFloat;
using lowering::BroadcastInput;
using lowering::BroadcastInputs;
using lowering::InputExpr;
using lowering::LikeInput;
using lowering::Unary;
using lowering::UnaryOp;
using lowering::WideInput;
using lowering::Widened;

}  // namespace graphcc::onnx
