#pragma once

#include "compiler/src/formats/writers.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::formats {

/// The network without policies, and with the links that `format` needs to mean the same. Throws
/// Error if the format cannot hold it.
[[nodiscard]] Network diagram_to_write(const Network& network, NetworkFormat format,
                                       const WriteOptions& options);

/// Gives each variable its kind and its place in the order, and adds the utilities as nodes.
void add_diagram_nodes(PrintableNetwork& network, NetworkFormat format);

}  // namespace fulldo::formats
