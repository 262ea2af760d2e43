#pragma once

#include "cli/command.hpp"
#include "fulldo/question.hpp"

namespace fulldo::cli {

[[nodiscard]] Command question_command(const QuestionDefinition& question);

[[nodiscard]] Command compile_command();
[[nodiscard]] Command convert_command();
[[nodiscard]] Command draw_command();
[[nodiscard]] Command explore_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command info_command();
[[nodiscard]] Command learn_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command sample_command();
[[nodiscard]] Command score_command();

}  // namespace fulldo::cli
