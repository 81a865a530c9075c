# What graphcc_add_library() compiles for by default. It never depends on the building processor.

function(_graphcc_default_triple result)
  string(TOLOWER "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_SIZEOF_VOID_P}" system)
  if(GRAPHCC_TARGET)
    set(triple "${GRAPHCC_TARGET}")
  elseif(system MATCHES "^linux (x86_64|amd64) 8$")
    set(triple x86_64-linux-gnu)
  elseif(system MATCHES "^linux (aarch64|arm64) 8$")
    set(triple aarch64-linux-gnu)
  elseif(system MATCHES "^windows (x86_64|amd64) 8$" AND MSVC)
    set(triple x86_64-windows-msvc)
  elseif(system MATCHES "^windows (x86_64|amd64) 8$")
    set(triple x86_64-windows-gnu)
  elseif(system MATCHES "^darwin (aarch64|arm64) 8$")
    set(triple arm64-apple-macos)
  elseif(system MATCHES "^emscripten .* 4$")
    set(triple wasm32-unknown-emscripten)
  elseif(system MATCHES "^wasi .* 4$")
    set(triple wasm32-wasi)
  else()
    message(FATAL_ERROR
      "graphcc_add_library has no triple for the system '${CMAKE_SYSTEM_NAME}' on the processor "
      "'${CMAKE_SYSTEM_PROCESSOR}' with ${CMAKE_SIZEOF_VOID_P}-byte pointers: "
      "give it a TARGET, or set GRAPHCC_TARGET")
  endif()
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()

# Every x86-64 processor can run these, and one with AVX2 uses it. Others keep their baseline.
function(_graphcc_default_cpus result triple backend)
  set(cpus "${GRAPHCC_CPUS}")
  if(NOT cpus AND triple MATCHES "^x86_64" AND backend STREQUAL "cpu")
    set(cpus x86-64 x86-64-v3)
  endif()
  set(${result} "${cpus}" PARENT_SCOPE)
endfunction()
