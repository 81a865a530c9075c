#loc1 = loc("\D0\B2\D1\85\D0\BE\D0\B4['\E5\85\A5\E5\8A\9B']")
module @jit_scripts attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<3xf32> loc("\D0\B2\D1\85\D0\BE\D0\B4['\E5\85\A5\E5\8A\9B']")) -> (tensor<3xf32> {jax.result_info = "result['\E5\87\BA\E5\8A\9B']"}) {
    %0 = stablehlo.negate %arg0 : tensor<3xf32> loc(#loc2)
    return %0 : tensor<3xf32> loc(#loc3)
  } loc(#loc)
} loc(#loc)
#loc = loc(unknown)
#loc2 = loc("jit(scripts)/neg")
#loc3 = loc("jit(scripts)")
