fulldo_add_test(formats_test
  SOURCES
    bad_input_test.cpp
    checks.cpp
    details_test.cpp
    dialects_test.cpp
    evidence_file_test.cpp
    files_test.cpp
    gate_test.cpp
    limits_test.cpp
    network_test.cpp
    open_psa_test.cpp
    text_test.cpp
    writers_test.cpp
  LIBRARIES fulldo::compiler
  DEFINITIONS FULLDO_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
)
