// The commands that take in a whole table of cases: learn and score.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "circuits/support/names.hpp"
#include "cli/answers/json_answer.hpp"
#include "cli/cases/collect.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/network_output.hpp"
#include "cli/request.hpp"
#include "fulldo/determined_scope.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/score.hpp"
#include "model/front/numbers.hpp"

namespace fulldo::cli {
namespace {

/// Counts different rows by their hashes, since most of them are not kept.
class DistinctRows {
 public:
  void add(const Batch& batch, std::span<const double> weights) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      if (!weights.empty() && weights[row] == 0) continue;
      const auto hash_of = [&](std::span<const State> cells) {
        const std::size_t bytes = cells.size_bytes() / batch.rows;
        return std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(cells.data()) + row * bytes, bytes});
      };
      hashes_.push_back(3 * hash_of(batch.findings) + hash_of(batch.interventions));
    }
    if (hashes_.size() > 2 * sorted_) count();
  }

  std::size_t count() {
    std::ranges::sort(hashes_);
    hashes_.erase(std::ranges::unique(hashes_).begin(), hashes_.end());
    return sorted_ = hashes_.size();
  }

 private:
  std::vector<std::size_t> hashes_;
  std::size_t sorted_ = 0;
};

FitOptions fit_options(const Settings& settings, bool needs_inference) {
  FitOptions options{.prior = settings.number("prior"), .tolerance = settings.number("tolerance")};
  options.max_iterations = settings.count("iterations").value_or(options.max_iterations);
  options.start = settings.flag("random_start") ? Start::kRandom : Start::kGiven;
  options.seed = settings.count("seed").value_or(options.seed);
  if (!needs_inference) return options;
  options.progress = [](std::size_t iteration, double log_likelihood) {
    // Hundreds of lines would bury the notes above them.
    constexpr std::size_t kAllShown = 10;
    constexpr std::size_t kThenEvery = 50;
    if (iteration > kAllShown && iteration % kThenEvery != 0) return;
    print_note(fmt::format("iteration {}: log-likelihood {:.6f}", iteration, log_likelihood));
  };
  return options;
}

std::optional<VariableId> target_of(const Settings& settings) {
  return settings.has("target") ? std::optional(settings.variable("target")) : std::nullopt;
}

bool writes_circuit(const Settings& settings) {
  const std::string extension = std::filesystem::path(settings.text("output")).extension().string();
  return !settings.has("to") && equal_ignoring_case(extension, ".fdc");
}

void write_fitted(Request& request, const Network& network) {
  if (!writes_circuit(request.settings())) return write_network_output(request.settings(), network);
  const Circuit circuit = compile_with(
      request.resources(), network,
      {.scope = determined_scope(request.model().with({network}), {}, request.resources()),
       .max_memory_bytes = request.max_memory_bytes(),
       .max_work = request.model().max_work()});
  write_circuit(request.output(), circuit);
}

void write_report(Output& output, const Learned& learned, double weight, std::size_t distinct_cases,
                  const std::optional<Score>& held_out) {
  JsonWriter json(output);
  json.key("converged").boolean(learned.converged);
  json.key("weight").number(weight);
  json.key("distinct_cases").integer(static_cast<double>(distinct_cases));
  json.key("log_likelihoods").begin_array();
  for (const double log_likelihood : learned.log_likelihoods) json.number(log_likelihood);
  json.end();
  if (held_out) {
    write_fields(json.key("holdout").begin_object(), learned.network,
                 answer_of(learned.network, *held_out));
  }
  json.finish();
}

std::string summary_of(const Learned& learned, const CaseTally& tally,
                       const std::optional<Score>& held_out) {
  using front::format_count;
  const auto variables = static_cast<double>(learned.network.size());
  const auto iterations = static_cast<double>(learned.log_likelihoods.size() - 1);
  std::string text = fmt::format("fitted {} to {}", format_count(variables, "variable"),
                                 format_count(tally.weight(), "case"));
  if (tally.kept() > 0) text += fmt::format(" in {} of EM", format_count(iterations, "iteration"));
  if (held_out) text += fmt::format(", with {} set aside", format_count(held_out->cases, "case"));
  return text;
}

void run_learn(Request& request) {
  request.allow_graph();
  const Settings& settings = request.plain_settings();
  const Resources& resources = request.resources();
  for (const std::string_view report : {"json", "holdout"}) {
    if (!settings.has(report) || settings.text("output") != "-") continue;
    throw UsageError(fmt::format(
        "--{} and -o - would share standard output; give -o the name of a file", report));
  }
  if (writes_circuit(settings)) {
    request.output();
  } else if (is_bare_graph(request.network())) {
    // A graph's placeholders are not what will be written.
    const Variable any{"any", {"any"}, {}, {1}};
    check_network_output(settings, Network("graph", {any}));
  } else {
    check_network_output(settings, request.network());
  }

  CompiledModel model = request.model();
  WeightedCases cases(model, settings, resources);
  if (is_bare_graph(model.network()) || settings.has("bins"))
    model = model.with({with_states(model, cases.values(), settings.texts("bins"), resources)});

  CaseTally tally(model, resources.threads);
  std::optional<Holdout> holdout;
  if (settings.has("holdout"))
    holdout.emplace(model, *settings.number("holdout"), settings.count("seed").value_or(0));
  DistinctRows distinct;
  cases.read(model.network(), [&](const Batch& batch, std::span<const double> weights) {
    std::vector<double> left;
    if (holdout) weights = left = holdout->take_from(batch, weights);
    tally.add(batch, weights);
    if (settings.flag("json")) distinct.add(batch, weights);
  });
  const Learned learned = fit(tally, fit_options(settings, tally.kept() > 0), resources);
  std::optional<Score> held_out;
  if (holdout)
    held_out = holdout->score(model.with({learned.network}), target_of(settings), resources);
  write_fitted(request, learned.network);

  Output output("-");
  if (settings.flag("json")) {
    write_report(output, learned, tally.weight(), distinct.count(), held_out);
  } else if (held_out) {
    output.write(page_of(learned.network, *held_out));
  }
  output.commit();
  print_summary(summary_of(learned, tally, held_out));
}

void run_score(Request& request) {
  Output& output = request.output();
  const Network& network = request.network();
  Scorer scorer(request.model(), target_of(request.settings()), request.resources());
  WeightedCases cases(request.model(), request.settings(), request.resources());
  cases.read(network, [&](const Batch& batch, std::span<const double> weights) {
    scorer.add(batch, weights);
  });
  const Score score = scorer.score();
  if (request.settings().flag("json"))
    return write_json(output, network, answer_of(network, score));
  output.write(page_of(network, score));
}

Command with_cases(Command command) {
  return command
      .add({"cases", SettingKind::kPath, "FILE", "A CSV file (- is standard input)", true})
      .add({"weights", SettingKind::kText, "COLUMN",
            "Holds each row's weight, or count. Default: NumCases, if there is one"})
      .add({"keep", SettingKind::kTexts, "COLUMN",
            "Set a column aside, though it looks like a variable or a count"});
}

SettingDefinition target_setting() {
  return {"target", SettingKind::kVariable, "V", "Also score its prediction from the other cells"};
}

}  // namespace

Command learn_command() {
  Command command =
      with_cases({"learn", "Fit a graph or a network to a file of cases",
                  "shop.dot --cases customers.csv -o fitted.bif", run_learn})
          .add_output("The network to write, or a .fdc circuit; .gz compresses a network", true)
          .add({"to", SettingKind::kText, "NAME", "Default: by the file's extension"})
          .add({"bins", SettingKind::kTexts, "N",
                "Cut numeric columns: N, V=N or V=x,y,... Default: 5 or more, past 12 values"})
          .add({"prior", SettingKind::kAmount, "X",
                "Add X to every count, in place of shrinking thin rows. 0 is plain counting"})
          .add({"holdout", SettingKind::kFraction, "SHARE",
                "Set this share of the cases aside, and score the fit on them"});
  command.options.push_back({.setting = target_setting(), .needs = "holdout"});
  command.remarks =
      "MODEL may be a graph: DOT, dagitty, a CSV of arcs, or a network without tables.\n\n";
  return command.add({"iterations", SettingKind::kCount, "N", "Of EM, at most. Default: 500"})
      .add({"tolerance", SettingKind::kAmount, "X",
            "Stop at this gain for each case. Default: 1e-6, or less with hidden variables"})
      .add({.name = "random_start", .help = "Ignore the model's own tables"})
      .add({"seed", SettingKind::kWhole, "N", "Of the start and the holdout. Default: 0"})
      .add({.name = "json", .help = "Report with one JSON object"})
      .add_resources();
}

Command score_command() {
  return with_cases({"score", "Measure how well the model predicts a file of cases",
                     "fitted.bif --cases fresh.csv --target Cancels", run_score})
      .add(target_setting())
      .add_answer()
      .add_resources();
}

}  // namespace fulldo::cli
