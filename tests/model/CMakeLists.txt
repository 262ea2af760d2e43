fulldo_add_test(model_test
  SOURCES compiled_model_test.cpp question_test.cpp refusal_test.cpp selection_test.cpp wide_network_test.cpp
  LIBRARIES fulldo_answers fulldo::model TBB::tbb
  DEFINITIONS FULLDO_EXAMPLES="${PROJECT_SOURCE_DIR}/circuits/examples")
