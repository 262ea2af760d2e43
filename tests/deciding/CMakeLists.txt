fulldo_add_test(deciding_test
  SOURCES decide_test.cpp goal_test.cpp structural_model.cpp what_if_test.cpp
  LIBRARIES fulldo_answers fulldo::model
  DEFINITIONS EXAMPLES="${PROJECT_SOURCE_DIR}/circuits/examples")
