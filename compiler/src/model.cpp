#include "fulldo/model.hpp"

#include <system_error>

#include "compiler/src/open_psa/reader.hpp"

namespace fulldo {

Model read_model(const std::filesystem::path& path, const ReadOptions& options) {
  // Looking at the start of a pipe would take those bytes from the network's reader.
  std::error_code reported_by_the_reader;
  if (is_regular_file(path, reported_by_the_reader) && Circuit::is_circuit_file(path)) {
    open_psa::check_no_options(path.string(), options);
    const Circuit circuit = Circuit::load(path, options.max_memory_bytes);
    return {circuit.network(), circuit};
  }
  return {read_network(path, options), std::nullopt};
}

}  // namespace fulldo
