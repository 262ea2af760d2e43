#include "cli/cases/action_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/cases/csv_parser.hpp"
#include "fulldo/error.hpp"
#include "fulldo/text_file.hpp"
#include "model/front/action_table.hpp"

namespace fulldo::cli {
namespace {

constexpr std::size_t kMostActionFileBytes = std::size_t{4} << 20;

std::string whole_text(TextReader& reader) {
  std::string text;
  const auto refuse = [&](std::string_view cause) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("{}:{}: {}", reader.name(), std::ranges::count(text, '\n') + 1, cause));
  };
  for (std::string block; !(block = reader.read()).empty();) {
    text += block;
    if (text.size() > kMostActionFileBytes) {
      refuse("a file of actions may have 4 MiB; see whether this is the file of cases");
    }
  }
  if (reader.fault()) refuse(*reader.fault());
  return text;
}

front::TextTable split_table(std::string_view text, char delimiter) {
  CsvParser parser(delimiter, text.size() + 1);
  parser.feed(text);
  parser.finish();
  front::TextTable table;
  const auto add = [&](const Records& records) {
    for (std::size_t record = 0; record < records.size(); ++record) {
      const std::size_t width = records.filled_width(record);
      if (width == 0) continue;
      table.rows.push_back({records.line(record)});
      for (std::size_t column = 0; column < width; ++column) {
        table.rows.back().cells.emplace_back(records.cell(record, column));
      }
    }
  };
  while (const std::optional<Records> chunk = parser.take_full_chunk()) add(*chunk);
  add(parser.take_rest());
  if (parser.fault()) table.fault = fmt::format("{}: {}", parser.line(), *parser.fault());
  return table;
}

}  // namespace

std::vector<Action> read_action_file(const Network& network, const std::string& path,
                                     const std::string& encoding) {
  TextReader reader =
      path == "-" ? TextReader::standard_input({encoding}) : TextReader(path, {encoding});
  const std::string text = whole_text(reader);
  return front::read_action_table(network, reader.name(),
                                  [&](char delimiter) { return split_table(text, delimiter); });
}

}  // namespace fulldo::cli
