// What each section of a circuit file holds. docs/circuit-file.md specifies it.

#include "circuits/ir/encoding.hpp"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "circuits/src/details_section.hpp"
#include "circuits/src/formulas.hpp"
#include "circuits/src/sections.hpp"
#include "circuits/support/diagram.hpp"

namespace fulldo::inline support {
namespace {

constexpr std::size_t kMaxPlans = 16;
constexpr std::size_t kMaxTapes = 64;

struct VariableRecord {
  std::uint32_t mechanism;
  std::uint32_t states;
  std::uint32_t parents;
  std::uint32_t parameters;
};

constexpr std::uint8_t kMaximisedTarget = 2;

struct ScopeRecord {
  FindingUse finding;
  std::uint8_t lever;
  std::uint8_t target;
  std::uint8_t swept_only;
  State fixed_state;
};

SectionWriter write(const Network& network) {
  std::vector<VariableRecord> records;
  TextsWriter names;
  std::vector<VariableId> parents;
  std::vector<double> parameters;
  parameters.reserve(network.parameter_count());
  names.add(network.name());
  for (const Variable& variable : network.variables()) {
    records.push_back({static_cast<std::uint32_t>(variable.mechanism),
                       static_cast<std::uint32_t>(variable.states.size()),
                       static_cast<std::uint32_t>(variable.parents.size()),
                       static_cast<std::uint32_t>(variable.parameters.size())});
    names.add(variable.name);
    for (const std::string& state : variable.states) names.add(state);
    parents.insert(parents.end(), variable.parents.begin(), variable.parents.end());
    parameters.insert(parameters.end(), variable.parameters.begin(), variable.parameters.end());
  }
  SectionWriter section(SectionKind::kNetwork);
  section.put(records);
  names.put_into(section);
  section.put(parents);
  section.put(parameters);
  return section;
}

Network read_network_section(SectionReader section, const std::optional<SectionReader>& details,
                             const std::optional<SectionReader>& diagram,
                             const std::optional<SectionReader>& formulas) {
  const auto records = section.take<VariableRecord>();
  TextsReader names(section);
  auto parents = section.take<VariableId>();
  auto parameters = section.take<double>();
  std::string network_name = names.next();
  std::vector<Variable> variables;
  for (const VariableRecord& record : records) {
    require(record.mechanism <= static_cast<std::uint32_t>(Mechanism::kLogic),
            "a variable is of no known kind");
    Variable& variable = variables.emplace_back();
    variable.mechanism = static_cast<Mechanism>(record.mechanism);
    variable.name = names.next();
    for (std::uint32_t i = 0; i < record.states; ++i) variable.states.push_back(names.next());
    variable.parents = to_vector(take_front(parents, record.parents));
    variable.parameters = to_vector(take_front(parameters, record.parameters));
  }
  read_formulas(formulas, variables);
  Description description = details ? read_details(*details, variables) : Description();
  if (diagram) description.diagram = read_diagram(*diagram);
  return {std::move(network_name), std::move(variables), {}, std::move(description)};
}

SectionWriter write(const Scope& scope) {
  std::vector<ScopeRecord> records;
  for (const VariableScope& variable : scope) {
    records.push_back(
        {variable.finding, static_cast<std::uint8_t>(variable.lever),
         variable.maximised ? kMaximisedTarget : static_cast<std::uint8_t>(variable.target),
         static_cast<std::uint8_t>(variable.swept_only), variable.fixed_state});
  }
  SectionWriter section(SectionKind::kScope);
  section.put(records);
  return section;
}

Scope read_scope(SectionReader section) {
  Scope scope;
  for (const ScopeRecord& record : section.take<ScopeRecord>()) {
    scope.push_back({record.finding, record.fixed_state, record.lever != 0, record.target != 0,
                     record.swept_only != 0, record.target == kMaximisedTarget});
  }
  return scope;
}

SectionWriter write(const ir::Plan& plan) {
  SectionWriter section(plan.sliced.empty() ? SectionKind::kPlan : SectionKind::kSlicedPlan);
  section.put(plan.leaves);
  section.put(plan.layers);
  if (!plan.sliced.empty()) section.put(plan.sliced);
  return section;
}

ir::Plan read_plan(SectionReader section) {
  ir::Plan plan{to_vector(section.take<std::uint32_t>()), to_vector(section.take<ir::Layer>())};
  if (section.kind() == SectionKind::kSlicedPlan) {
    plan.sliced = to_vector(section.take<std::uint32_t>());
  }
  return plan;
}

SectionWriter write(const ir::Tape& tape) {
  SectionWriter section(SectionKind::kTape);
  section.put(
      std::array{static_cast<std::uint32_t>(tape.question), tape.slot_count, tape.evidence_slot});
  ir::for_each_array([&](const auto& array) { section.put(array); }, tape);
  return section;
}

ir::Tape read_tape(SectionReader section) {
  const auto head = section.take<std::uint32_t>();
  require(head.size() == 3 && head[0] <= static_cast<std::uint32_t>(Question::kSweep),
          "a tape answers no known question");
  ir::Tape tape{static_cast<Question>(head[0]), head[1], head[2]};
  ir::for_each_array([&]<class T>(std::span<const T>& array) { array = section.take<T>(); }, tape);
  return tape;
}

}  // namespace

std::vector<std::byte> encode(const ir::CircuitParts& parts) {
  std::vector<SectionWriter> sections;
  sections.push_back(write(parts.network));
  sections.push_back(write(parts.scope));
  if (!parts.state_classes.empty()) {
    sections.emplace_back(SectionKind::kStateClasses).put(parts.state_classes);
  }
  for (const ir::Plan& plan : parts.plans) sections.push_back(write(plan));
  for (const ir::Tape& tape : parts.tapes) sections.push_back(write(tape));
  if (auto details = write_details(parts.network)) sections.push_back(std::move(*details));
  if (!parts.network.diagram().empty()) sections.push_back(write_diagram(parts.network.diagram()));
  if (auto formulas = write_formulas(parts.network)) sections.push_back(std::move(*formulas));
  return join_sections(sections);
}

std::uint64_t decoded_bytes(std::span<const std::byte> image) {
  // Measured on a chain of 200,000 variables, on 2 million states, and on 4 million parameters.
  constexpr std::uint64_t kBytesForAVariable = 800;
  constexpr std::uint64_t kBytesForAName = 48;
  constexpr std::uint64_t kCopiesOfTheRest = 2;
  std::vector<SectionReader> sections = split_sections(image);
  if (sections.empty() || sections[0].kind() != SectionKind::kNetwork) return 0;
  const std::size_t variables = sections[0].take<VariableRecord>().size();
  const std::size_t names = sections[0].take<std::uint32_t>().size();
  return kBytesForAVariable * variables + kBytesForAName * names +
         kCopiesOfTheRest * sections[0].bytes_left();
}

ir::CircuitParts decode(std::span<const std::byte> image) {
  std::vector<SectionReader> sections = split_sections(image);
  const auto take_last = [&](SectionKind kind) {
    std::optional<SectionReader> last;
    if (!sections.empty() && sections.back().kind() == kind) {
      last = sections.back();
      sections.pop_back();
    }
    return last;
  };
  const std::optional<SectionReader> formulas = take_last(SectionKind::kFormulas);
  const std::optional<SectionReader> diagram = take_last(SectionKind::kDiagram);
  const std::optional<SectionReader> details = take_last(SectionKind::kDetails);
  require(sections.size() >= 2 && sections[0].kind() == SectionKind::kNetwork &&
              sections[1].kind() == SectionKind::kScope,
          "it does not start with a network and a scope");
  ir::CircuitParts parts{read_network_section(sections[0], details, diagram, formulas),
                         read_scope(sections[1]),
                         {},
                         {}};
  for (SectionReader& section : std::span(sections).subspan(2)) {
    if (section.kind() == SectionKind::kStateClasses && parts.state_classes.empty()) {
      parts.state_classes = to_vector(section.take<std::uint32_t>());
    } else if (section.kind() == SectionKind::kPlan || section.kind() == SectionKind::kSlicedPlan) {
      parts.plans.push_back(read_plan(section));
    } else {
      require(section.kind() == SectionKind::kTape, "its sections are out of order");
      parts.tapes.push_back(read_tape(section));
    }
  }
  require(parts.plans.size() <= kMaxPlans && parts.tapes.size() <= kMaxTapes,
          "it has too many sections");
  return parts;
}

}  // namespace fulldo::inline support
