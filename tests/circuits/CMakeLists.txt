fulldo_add_test(circuit_file_test
  SOURCES circuit_file_test.cpp edit_distance_test.cpp
  LIBRARIES fulldo_answers
  DEFINITIONS FULLDO_SAVED_CIRCUITS="${CMAKE_CURRENT_SOURCE_DIR}/saved")
