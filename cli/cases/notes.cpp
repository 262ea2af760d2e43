#include "cli/cases/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "circuits/support/names.hpp"

namespace fulldo::cli {

void note_what_is_unused(const Resources& resources, const CaseFile& file, std::string_view fate,
                         std::optional<std::size_t> used) {
  if (file.header().records_to_skip > 1) {
    resources.note(file.place(file.header().line) +
                   ": this is the header; the rows above it are skipped");
  }
  std::vector<std::string> names;
  for (const std::size_t column : file.columns().copied) {
    if (column == used) continue;
    const std::string& heading = file.header().headings[column];
    names.push_back(heading.empty() ? fmt::format("column {}", column + 1) : quote(heading));
  }
  if (names.empty()) return;
  resources.note(fmt::format("{}: {}", fate, fmt::join(names, ", ")));
}

void note_short_row(const Resources& resources, const CaseFile& file, std::size_t line) {
  resources.note(
      file.place(line) +
      ": this is the first row with fewer cells than the header; missing cells count as empty");
}

}  // namespace fulldo::cli
