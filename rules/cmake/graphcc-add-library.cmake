# graphcc_add_library(<name> MODEL <path> | ENTRIES <entry>=<path>...
#                     [DEPENDS <file>...] [OPS <file>...] [FLAGS <argument>...] [PREFIX <name>]
#                     [BACKEND cpu|cuda] [TARGET <triple>] [CPUS <name>...] [PTXAS <program>]
#                     [WEIGHTS <file>])
#
# Compiles a model to a static library whose users can include <name>.h. Inputs are relative to the
# current source folder, and WEIGHTS to the current binary folder.
#
# The helpers read the function's `arg_*`, and add to its `arguments`, `inputs` and `outputs`.

function(graphcc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "MODEL;PREFIX;BACKEND;TARGET;PTXAS;WEIGHTS" "ENTRIES;DEPENDS;OPS;FLAGS;CPUS")
  _graphcc_check_arguments()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.graphcc")
  set(object "${folder}/${name}.o")
  set(arguments "")
  set(inputs ${arg_DEPENDS})
  set(outputs "${object}" "${folder}/${name}.h")
  _graphcc_add_models()
  _graphcc_add_machine()
  _graphcc_add_options()

  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND graphcc::graphcc compile ${arguments} -o "${object}" ${arg_FLAGS}
    DEPENDS graphcc::graphcc ${inputs}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling model ${name}"
    VERBATIM)
  add_library(${name} STATIC ${outputs})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  _graphcc_set_linking(${name})
endfunction()

function(_graphcc_check_arguments)
  set(here "graphcc_add_library(${name})")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${here} does not know '${arg_UNPARSED_ARGUMENTS}'")
  elseif((DEFINED arg_MODEL AND arg_ENTRIES) OR NOT (DEFINED arg_MODEL OR arg_ENTRIES))
    message(FATAL_ERROR "${here} needs one of MODEL and ENTRIES")
  endif()
  foreach(flag IN LISTS arg_FLAGS)
    if(flag MATCHES "^(-o|--(output|backend|cpu|name|ops|ptxas|target|weights))(=|$)")
      message(FATAL_ERROR "${here}: FLAGS may not hold ${CMAKE_MATCH_1}: use its keyword")
    endif()
  endforeach()
endfunction()

# The files of a model: those in a SavedModel's folder, or one file and, for ONNX, the external data
# that exporters name after it.
function(_graphcc_model_files result path)
  string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${path}")
  if(IS_DIRECTORY "${path}")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${pattern}/*")
  elseif(pattern MATCHES "^(.*)\\.onnx$")
    file(GLOB files CONFIGURE_DEPENDS "${pattern}[._]data*" "${CMAKE_MATCH_1}.data")
    list(APPEND files "${path}")
  else()
    set(files "${path}")
  endif()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

macro(_graphcc_add_model label)
  get_filename_component(path "${path}" ABSOLUTE)
  _graphcc_model_files(files "${path}")
  list(APPEND arguments "${label}${path}")
  list(APPEND inputs ${files})
endmacro()

macro(_graphcc_add_models)
  if(DEFINED arg_MODEL)
    set(path "${arg_MODEL}")
    _graphcc_add_model("")
  endif()
  foreach(entry IN LISTS arg_ENTRIES)
    if(NOT entry MATCHES "^([A-Za-z0-9_]+=)(.+)$")
      message(FATAL_ERROR "graphcc_add_library(${name}): the entry '${entry}' is not NAME=MODEL")
    endif()
    set(path "${CMAKE_MATCH_2}")
    _graphcc_add_model("${CMAKE_MATCH_1}")
  endforeach()
endmacro()

macro(_graphcc_add_machine)
  if(NOT arg_BACKEND)
    set(arg_BACKEND cpu)
  endif()
  if(NOT arg_TARGET)
    _graphcc_default_triple(arg_TARGET)
  endif()
  if(NOT arg_CPUS)
    _graphcc_default_cpus(arg_CPUS "${arg_TARGET}" "${arg_BACKEND}")
  endif()
  list(APPEND arguments "--backend=${arg_BACKEND}" "--target=${arg_TARGET}")
  if(arg_CPUS)
    list(JOIN arg_CPUS "," cpus)
    list(APPEND arguments "--cpu=${cpus}")
  endif()
  if(arg_PTXAS)
    get_filename_component(path "${arg_PTXAS}" ABSOLUTE)
    list(APPEND arguments "--ptxas=${path}")
    list(APPEND inputs "${path}")
  elseif(arg_BACKEND STREQUAL "cuda")
    list(APPEND arguments --ptxas=none)
  endif()
endmacro()

macro(_graphcc_add_options)
  foreach(path IN LISTS arg_OPS)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND arguments "--ops=${path}")
    list(APPEND inputs "${path}")
  endforeach()
  if(DEFINED arg_PREFIX)
    list(APPEND arguments "--name=${arg_PREFIX}")
  endif()
  if(DEFINED arg_WEIGHTS)
    get_filename_component(path "${arg_WEIGHTS}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(parent "${path}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    list(APPEND arguments "--weights=${path}")
    list(APPEND outputs "${path}")
  endif()
endmacro()

function(_graphcc_set_linking name)
  # With no source to compile, CMake cannot tell whose archiver to use.
  if(CMAKE_C_COMPILER_LOADED)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  else()
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  # Before 2.34, glibc keeps threads and dlopen in libraries of their own.
  if(arg_TARGET MATCHES "linux")
    target_link_libraries(${name} INTERFACE -pthread)
    if(arg_BACKEND STREQUAL "cuda")
      target_link_libraries(${name} INTERFACE ${CMAKE_DL_LIBS})
    endif()
  endif()
endfunction()
