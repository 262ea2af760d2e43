#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"

NB_MODULE(_core, module) {
  using namespace fulldo::python;
  // A daemon thread, such as a Dask worker's, may hold a circuit at exit.
  nb::set_leak_warnings(false);
  translate_errors();
  import_numpy();
  module.attr("version") = FULLDO_VERSION;
  bind_models(module);
  bind_diagrams(module);
  bind_files(module);
  bind_tables(module);
  bind_passes(module);
  bind_questions(module);
  bind_results(module);
  bind_samples(module);
  bind_slices(module);
  bind_learning(module);
  bind_pictures(module);
}
