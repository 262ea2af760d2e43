if(NOT FULLDO_INSTALL)
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

fulldo_add_installed_test(docs_runner -m unittest test_run_blocks)
fulldo_add_installed_test(docs_pages -m unittest test_pages)
fulldo_add_installed_test(docs_blocks run_blocks.py --languages sh console c cpp)
