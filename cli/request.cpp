#include "cli/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <system_error>
#include <utility>

#include "circuits/support/names.hpp"
#include "cli/cases/action_file.hpp"
#include "cli/signals.hpp"
#include "fulldo/evidence_file.hpp"
#include "model/front/syntax.hpp"

namespace fulldo::cli {
namespace {

/// Every text that could name a file to be read.
std::vector<std::string> possible_inputs(const Arguments& arguments) {
  std::vector<std::string> inputs;
  for (const auto& [definition, group, letter, needs] : arguments.command->options) {
    const auto given = arguments.texts.find(definition.name);
    if (given == arguments.texts.end() || definition.name == "output") continue;
    const bool is_file = definition.placeholder == "FILE" || definition.kind == SettingKind::kPath;
    for (const std::string& text : given->second) {
      if (is_file) inputs.push_back(text == "-" ? "/dev/stdin" : text);
      if (const std::size_t at = text.find('@'); at != std::string::npos) {
        inputs.push_back(text.substr(at + 1));
      }
    }
  }
  return inputs;
}

void check_output_is_no_input(const Arguments& arguments, const std::string& output) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(output, missing)) return;
  for (const std::string& input : possible_inputs(arguments)) {
    if (!std::filesystem::equivalent(input, output, missing)) continue;
    throw Error(Errc::kInvalidArgument,
                fmt::format("-o would overwrite the input {}; choose another name", quote(output)));
  }
}

/// Adds the settings that name variables if there is a network, and otherwise the others.
void add_settings(Settings& settings, const Arguments& arguments, const Network* network) {
  for (const Option& option : arguments.command->options) {
    const SettingDefinition& definition = option.setting;
    const auto given = arguments.texts.find(definition.name);
    if (given != arguments.texts.end() &&
        names_variables(definition.kind) == (network != nullptr)) {
      settings.set(definition.name, definition.kind == SettingKind::kActionFile
                                        ? read_action_file(*network, given->second.front(),
                                                           settings.text("encoding"))
                                        : read_setting(definition, given->second, network));
    }
  }
}

std::vector<Policy> policies_of(const Settings& settings, const Network& network) {
  std::vector<Policy> policies;
  for (const std::string& text : settings.texts("soft")) {
    policies.push_back(front::parse_soft_intervention(network, text));
  }
  for (const std::string& text : settings.texts("policy")) {
    policies.push_back(front::parse_policy(network, text));
  }
  return policies;
}

}  // namespace

Request::Request(const Arguments& arguments) : arguments_(arguments) {
  add_settings(settings_, arguments, nullptr);
  check_output_is_no_input(arguments, settings_.text("output"));
  resources_.note = print_note;
  resources_.progress = [this](std::string_view stage, double fraction_done) {
    DeferredSignals::unwind_if_waiting();
    progress_.show(stage, std::isnan(fraction_done) ? std::nullopt : std::optional(fraction_done));
  };
}

const Settings& Request::settings() {
  static_cast<void>(model());
  return settings_;
}

std::uint64_t Request::max_memory_bytes() const {
  return settings_.count("max_memory").value_or(default_max_memory_bytes());
}

double Request::max_work() const { return settings_.number("max_work").value_or(kDefaultMaxWork); }

Output& Request::output() {
  if (output_) return *output_;
  if (settings_.text("output").ends_with(".gz")) {
    throw UsageError("only networks are written compressed; pipe this answer through gzip");
  }
  return output_.emplace(settings_.text("output"));
}

void Request::commit() {
  if (output_) output_->commit();
}

ReadOptions Request::read_options() const {
  ReadOptions options;
  options.normalize = settings_.flag("normalize");
  options.note = print_note;
  options.max_memory_bytes = max_memory_bytes();
  options.check_stop = [this] { resources_.progress("reading the model", std::nan("")); };
  options.tables_optional = allows_graph_;
  options.encoding = settings_.has("model_encoding") ? settings_.text("model_encoding")
                                                     : encoding_of_other_files();
  const std::string& format = settings_.text(arguments_.command->format_setting);
  if (!format.empty()) options.format = format_named(format);
  const std::vector<std::string>& further = settings_.texts("with_file");
  options.with_files.assign(further.begin(), further.end());
  options.mission_time = settings_.number("mission_time");
  if (settings_.has("uai_order")) {
    options.uai_order =
        settings_.text("uai_order") == "agrum" ? UaiOrder::kAgrum : UaiOrder::kStandard;
  }
  return options;
}

void Request::use_model(Model model) {
  CompiledModel natural(std::move(model), max_memory_bytes(), max_work());
  if (settings_.has("recall")) {
    natural =
        natural.with_recall(settings_.text("recall") == "all" ? Recall::kAll : Recall::kLinks);
  }
  model_ = natural.with_policies(policies_of(settings_, natural.network()));
  add_settings(settings_, arguments_, &model_->network());
}

const CompiledModel& Request::model() {
  if (model_) return *model_;
  std::optional<Model> read;
  try {
    read = read_model(settings_.text("model"), read_options());
  } catch (const Error& error) {
    // Two of the model's settings have other names where the plain ones mean something else.
    throw Error(error.code(), error.message([&](const Setting& named) {
      std::string_view name = named.name;
      if (name == "encoding" && settings_.has("cases")) name = "model_encoding";
      if (name == "format") name = arguments_.command->format_setting;
      return setting(name, named.value);
    }));
  }
  use_model(*std::move(read));
  return *model_;
}

const Query& Request::query() {
  if (query_) return *query_;
  Query query(network());
  for (const std::string& path : settings_.texts("evidence_file")) {
    for (const FileFinding& finding :
         read_evidence(path, network(), encoding_of_other_files(), max_memory_bytes())) {
      front::add_finding(query, finding.variable, finding.weights);
    }
  }
  for (const std::string& text : settings_.texts("evidence")) front::add_finding(query, text);
  for (const std::string& text : settings_.texts("do")) front::add_intervention(query, text);
  for (const VariableId id : model().under_policy()) {
    if (query.intervention(id) == kNone) continue;
    throw Error(Errc::kInvalidArgument, fmt::format("{} has both --do and a new table; keep one",
                                                    quote(network()[id].name)));
  }
  return query_.emplace(std::move(query));
}

std::string Request::encoding_of_other_files() const {
  return settings_.has("cases") ? "" : settings_.text("encoding");
}

}  // namespace fulldo::cli
