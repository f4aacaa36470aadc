# Makes the target `openvino` from Intel's own wheel, since no toolchain of ours has its headers.
# conda-forge's OpenCV brings its libraries along. Elsewhere they come from the wheel too, and are
# installed with facetally: only those for ONNX on a CPU, and not its TBB, which would clash.
set(openvino_version 2026.2.1)
set(openvino_hashes  # Of that version's wheels for x86-64 and aarch64.
    3a7f4ec8ed2a7ae4069a96ded7f9ff9b7a97230e411141db8b68669ba43c0bde
    8d839065ba0b1098cdcce7049d0f1c4fb97f422e6450b9aea63f1aedea1a2154)
file(GLOB openvino_library ${OpenCV_INSTALL_PATH}/lib/libopenvino.so.*.*.*)
if(openvino_library MATCHES "\\.so\\.([0-9.]+)$")
  set(openvino_version ${CMAKE_MATCH_1})
endif()

set(unpacked ${PROJECT_BINARY_DIR}/openvino-${openvino_version})
if(NOT EXISTS ${unpacked})
  find_package(Python QUIET COMPONENTS Interpreter)
  set(download ${PROJECT_BINARY_DIR}/openvino-download)
  file(REMOVE_RECURSE ${download})
  execute_process(
    COMMAND ${Python_EXECUTABLE} -m pip download --quiet --no-deps --only-binary :all:
            --platform manylinux_2_28_${CMAKE_SYSTEM_PROCESSOR}
            --platform manylinux_2_35_${CMAKE_SYSTEM_PROCESSOR}
            --python-version 3.11 --dest ${download} openvino==${openvino_version}
    ERROR_VARIABLE complaint)
  file(GLOB wheel ${download}/*.whl)
  if(NOT wheel AND FACETALLY_REQUIRE_OPENVINO)
    message(FATAL_ERROR "pip cannot get OpenVINO ${openvino_version}.\n${complaint}")
  elseif(NOT wheel)
    message(WARNING "pip cannot get OpenVINO ${openvino_version}, so the networks will run at under "
                    "half their speed. To try again, run: cmake ${PROJECT_BINARY_DIR}\n${complaint}")
    return()
  endif()
  set(parts openvino/include *.dist-info/licenses)
  if(NOT openvino_library)
    file(SHA256 ${wheel} hash)
    if(NOT hash IN_LIST openvino_hashes)
      message(FATAL_ERROR "${wheel} is not the file that Intel published; check pip's index.")
    endif()
    list(APPEND parts openvino/libs/libopenvino.so.* openvino/libs/*_cpu_plugin.so
         openvino/libs/libopenvino_ir_frontend.so.* openvino/libs/libopenvino_onnx_frontend.so.*)
  endif()
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${download} PATTERNS ${parts})
  file(REMOVE ${wheel})
  file(RENAME ${download} ${unpacked})
endif()

if(NOT openvino_library)
  file(GLOB libraries ${unpacked}/openvino/libs/*)
  file(GLOB openvino_library ${unpacked}/openvino/libs/libopenvino.so.*)
  install(FILES ${libraries} DESTINATION ${private_folder} COMPONENT ${private_component})
  install(DIRECTORY ${unpacked}/openvino-${openvino_version}.dist-info/licenses/
          DESTINATION ${private_folder}/openvino-licences COMPONENT ${private_component})
endif()

add_library(openvino SHARED IMPORTED)
set_target_properties(openvino PROPERTIES IMPORTED_LOCATION ${openvino_library}
                      INTERFACE_INCLUDE_DIRECTORIES ${unpacked}/openvino/include)
