#include <utility>

#include "circuits/support/float_guard.hpp"
#include "compiler/src/formats/format_choice.hpp"
#include "compiler/src/formats/readers.hpp"
#include "compiler/src/graph/readers.hpp"
#include "compiler/src/open_psa/reader.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo {
namespace {

std::optional<NetworkFormat> format_of(const formats::Source& source) {
  const std::optional<NetworkFormat> format = formats::format_by_content(source);
  return format ? format : format_by_extension(source.name());
}

/// For a file in none of the formats of networks.
Network read_graph(const formats::Source& source, const ReadOptions& options) {
  const bool is_dot = graph::starts_as_dot(source);
  if (options.tables_optional)
    return is_dot ? graph::read_dot(source) : graph::read_arc_list(source);
  source.fail(0, is_dot
                     ? "this is a graph without tables; fit them to cases with 'learn'"
                     : "this does not start as a BIF, XMLBIF, XDSL, NET, DNE, DSC or UAI network "
                       "does; save it in one of those formats");
}

Network read_source(const formats::Source& source, std::optional<NetworkFormat> format,
                    const ReadOptions& options) {
  const FloatGuard guard;
  if (source.text().empty()) source.fail(0, "the file is empty; save the network again");
  if (!format) format = format_of(source);
  if (format != NetworkFormat::kOpenPsa) open_psa::check_no_options(source.name(), options);
  if (!format) return read_graph(source, options);
  formats::NetworkBuilder builder(source, options);
  switch (*format) {
    case NetworkFormat::kBif:
      formats::read_bif(builder);
      break;
    case NetworkFormat::kXmlBif:
      formats::read_xmlbif(builder);
      break;
    case NetworkFormat::kXdsl:
      formats::read_xdsl(builder);
      break;
    case NetworkFormat::kNet:
      formats::read_net(builder);
      break;
    case NetworkFormat::kDne:
      formats::read_dne(builder);
      break;
    case NetworkFormat::kDsc:
      formats::read_dsc(builder);
      break;
    case NetworkFormat::kUai:
      formats::read_uai(builder);
      break;
    case NetworkFormat::kOpenPsa:
      return open_psa::read_model(source, options);
  }
  return std::move(builder).finish();
}

}  // namespace

Network read_network(const std::filesystem::path& path, const ReadOptions& options) {
  formats::Allowance allowance(options.max_memory_bytes, options.check_stop);
  return read_source(
      formats::Source::of_file(path, options.encoding, Errc::kInvalidNetwork, allowance),
      options.format, options);
}

Network parse_network(std::string_view text, std::optional<NetworkFormat> format,
                      const std::string& source_name, const ReadOptions& options) {
  formats::Allowance allowance(options.max_memory_bytes, options.check_stop);
  return read_source(formats::Source::of_text(source_name, text, options.encoding,
                                              Errc::kInvalidNetwork, allowance),
                     format ? format : options.format, options);
}

}  // namespace fulldo
