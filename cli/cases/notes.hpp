#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "cli/cases/case_file.hpp"
#include "fulldo/compiled_model.hpp"

namespace fulldo::cli {

/// Notes any rows above the header, and the `fate` of the columns that name no variable.
void note_what_is_unused(const Resources& resources, const CaseFile& file, std::string_view fate,
                         std::optional<std::size_t> used = {});
void note_short_row(const Resources& resources, const CaseFile& file, std::size_t line);

}  // namespace fulldo::cli
