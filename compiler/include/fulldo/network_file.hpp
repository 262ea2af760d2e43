#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fulldo/limits.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

enum class NetworkFormat : std::uint8_t { kBif, kXmlBif, kXdsl, kNet, kDne, kDsc, kUai, kOpenPsa };

/// Which parent changes fastest in the tables of a UAI file. Its numbers cannot tell.
/// Messages call this the option `--uai-order`, with the values `standard` and `agrum`.
enum class UaiOrder : std::uint8_t {
  kStandard,  ///< The last parent.
  kAgrum,     ///< The first parent, as aGrUM writes.
};

/// A year, in hours.
constexpr double kDefaultMissionTime = 8760;

struct ReadOptions {
  /// Rescales every row with a positive sum, however far it is from 1 (`--normalize`).
  bool normalize = false;
  /// Receives remarks that do not stop the work.
  std::function<void(const std::string&)> note;
  /// Without a value, the file's first words decide, and then its extension (`--format`).
  std::optional<NetworkFormat> format;
  /// Without a value, the standard order; but a file that aGrUM may have written is refused when
  /// the two orders give different networks.
  std::optional<UaiOrder> uai_order;
  /// An iconv name (`--encoding`). If empty, what an XML file declares, and otherwise UTF-8.
  std::string encoding;
  /// For a caller that needs only the graph and the states: a variable without a table, in any
  /// format, gets a uniform one and no note. DOT, dagitty and a CSV file of arcs are then read
  /// too, as fulldo/graph.hpp describes.
  bool tables_optional = false;
  /// For an Open-PSA model, and an error for any other: its further files, and the hours at which
  /// its laws are read. Without a value they are read at kDefaultMissionTime, with a note.
  std::vector<std::filesystem::path> with_files;
  std::optional<double> mission_time;
  /// Reading stops as soon as the text and the network are seen to need more.
  std::uint64_t max_memory_bytes = default_max_memory_bytes();
  /// Called often while a large file is read. It may throw to stop the work.
  std::function<void()> check_stop;
};

/// Takes "bif", "xmlbif", "xdsl", "net", "dne", "dsc", "uai" or "opsa", and throws Error for any
/// other.
[[nodiscard]] NetworkFormat format_named(std::string_view name);

/// The format that a file's name stands for, in any letter case and before a last ".gz".
[[nodiscard]] std::optional<NetworkFormat> format_by_extension(const std::filesystem::path& path);

/// Reads a plain or gzipped file. Throws Error with the file, line, cause and remedy.
[[nodiscard]] Network read_network(const std::filesystem::path& path,
                                   const ReadOptions& options = {});

/// The same for text in memory, which messages call `source_name`. Without a `format`, it is
/// found as for a file of that name.
[[nodiscard]] Network parse_network(std::string_view text,
                                    std::optional<NetworkFormat> format = std::nullopt,
                                    const std::string& source_name = "<text>",
                                    const ReadOptions& options = {});

struct WriteOptions {
  /// Without a value, the file's extension decides.
  std::optional<NetworkFormat> format;
  /// Receives each change that the format forces, such as a renaming. Without a receiver, a name
  /// that the format cannot hold is an error.
  std::function<void(const std::string&)> note;
  /// A network whose text would need more is refused before any is written.
  std::uint64_t max_memory_bytes = default_max_memory_bytes();
};

/// Writes BIF, XMLBIF, XDSL, NET or UAI, whole or not at all, and gzipped if `path` ends in ".gz".
/// Numbers round-trip. Only XDSL holds gates; the others get their full tables.
void write_network(const Network& network, const std::filesystem::path& path,
                   const WriteOptions& options = {});

/// The bytes that write_network would write to `path`, which it does not touch.
[[nodiscard]] std::string network_file_contents(const Network& network,
                                                const std::filesystem::path& path,
                                                const WriteOptions& options = {});

/// The text that write_network would write. `options.format` is ignored.
[[nodiscard]] std::string print_network(const Network& network, NetworkFormat format,
                                        const WriteOptions& options = {});

}  // namespace fulldo
