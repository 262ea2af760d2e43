// The Open-PSA Model Exchange Format. Any file may use what another defines, so all definitions
// are listed before any is read. Basic events become variables without parents, and gates, house
// events, members of common-cause groups and sequences become logic gates.

#include "compiler/src/open_psa/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "circuits/support/names.hpp"
#include "compiler/src/open_psa/common_causes.hpp"
#include "compiler/src/open_psa/event_trees.hpp"

namespace fulldo::open_psa {
namespace {

struct Group {
  Element element;
  bool is_private = false;
  std::vector<std::uint32_t> members;
};

class Reader {
 public:
  explicit Reader(const ReadOptions& options) : options_(options) {}

  /// `source` must outlive the reader.
  void list_definitions(const formats::Source& source) {
    const std::initializer_list<std::string_view> root_tags = {"opsa-mef", "open-psa"};
    const Element root{documents_.emplace_back(source, root_tags).root(), &source, {}};
    if (const auto name = root.xml.find_attribute("name"); name && name_.empty())
      name_ = name->text;
    list_parts(root, false);
  }

  Network finish(const formats::Source& first) && {
    std::vector<bool> is_member = declare_members();
    const std::uint32_t declared = events_.names().size();
    Expressions expressions(parameters_, options_.mission_time.value_or(kDefaultMissionTime));
    for (std::uint32_t event = 0; event < declared; ++event) {
      if (!is_member[event]) define(event, expressions);
    }
    for (const Group& group : groups_) apply(group, expressions);
    add_sequences(event_trees_, expressions, events_);
    if (events_.names().size() == 0) first.fail(0, "the model has no events; add a fault tree");
    if (expressions.use_of_time() && !options_.mission_time) {
      note(*expressions.use_of_time(),
           fmt::format("the mission time is taken to be {} hours; {} sets it", kDefaultMissionTime,
                       setting("mission_time")));
    }
    const auto place = [&](VariableId id, std::optional<std::size_t> /*row*/) {
      return events_.names()[index(id)].element.place();
    };
    return {repaired_utf8(name_), events_.finish(), {.place = place}};
  }

 private:
  void note(const Element& at, const std::string& remark) const {
    if (options_.note) options_.note(at.place() + ": " + remark);
  }

  static bool is_private(const Element& element, bool by_default) {
    const auto role = element.xml.find_attribute("role");
    if (!role) return by_default;
    if (equal_ignoring_case(role->text, "private")) return true;
    if (equal_ignoring_case(role->text, "public")) return false;
    element.fail(fmt::format("the role is {}; write public or private", quote(role->text)));
  }

  void list_parts(const Element& container, bool is_closed) {
    for (Element& part : container.parts()) {
      if (part.is_one_of({"define-gate", "define-basic-event", "define-house-event"})) {
        events_.declare(part, part.name(), is_private(part, is_closed));
      } else if (part.is("define-parameter")) {
        parameters_.define(part, part.name(), is_private(part, is_closed));
      } else if (part.is("define-CCF-group")) {
        groups_.push_back({part, is_private(part, is_closed), {}});
      } else if (part.is_one_of({"define-fault-tree", "define-component"})) {
        if (name_.empty()) name_ = part.name();
        part.scope = scopes_.emplace_back(std::string(part.scope) + part.name() + '.');
        list_parts(part, is_private(part, is_closed));
      } else if (part.is("model-data")) {
        list_parts(part, is_closed);
      } else if (part.is("define-event-tree")) {
        if (name_.empty()) name_ = part.name();
        event_trees_.trees.define(part, part.name(), false);
      } else if (part.is("define-rule")) {
        event_trees_.rules.define(part, part.name(), false);
      } else if (part.is("define-initiating-event")) {
        event_trees_.initiating_events.push_back(part);
      } else {
        part.refuse("a definition");
      }
    }
  }

  /// Returns, for each event, whether it is in a group. A member may have a definition too.
  std::vector<bool> declare_members() {
    std::vector<bool> is_member(events_.names().size());
    for (Group& group : groups_) {
      for (const Element& member : members_of(group.element)) {
        std::optional<std::uint32_t> event = events_.names().find(member.scope, member.name());
        // A private group's member is its own, whatever is public under that name.
        if (event && group.is_private && events_.names()[*event].element.scope != member.scope) {
          event.reset();
        }
        if (!event) {
          event = events_.declare(member, member.name(), group.is_private);
          is_member.push_back(false);
        } else if (is_member[*event] || !events_.names()[*event].element.is("define-basic-event")) {
          member.fail(fmt::format("{} is {}; a member must be a basic event of one group",
                                  quote(member.name()),
                                  is_member[*event] ? "already in a group" : "not a basic event"));
        }
        is_member[*event] = true;
        group.members.push_back(*event);
      }
    }
    return is_member;
  }

  void define(std::uint32_t event, Expressions& expressions) {
    const auto& [element, name] = events_.names()[event];
    if (element.is("define-gate")) {
      return events_.set_formula(event, events_.formula_of(element.only_part()));
    }
    const std::vector<Element> parts = element.parts(0, 1);
    if (element.is("define-house-event")) {
      if (!parts.empty() && !parts[0].is_one_of({"constant", "bool"}))
        parts[0].refuse("<constant>");
      events_[event].details.state_captions = {"false", "true"};
      return events_.set_formula(event, constant_formula(!parts.empty() && parts[0].truth()));
    }
    if (parts.empty() && !options_.tables_optional) {
      element.fail(
          fmt::format("the basic event {} has no probability; give it one, such as <float "
                      "value=\"0.001\"/>",
                      quote(name)));
    }
    events_.set_probability(
        event, parts.empty() ? 0.5 : expressions.probability(parts[0], "the probability of", name));
  }

  void apply(const Group& group, Expressions& expressions) {
    const double total = apply_common_causes(group.element, group.members, expressions, events_);
    for (const std::uint32_t member : group.members) {
      const auto& [element, name] = events_.names()[member];
      const std::vector<Element> own = element.parts(0, 1);
      constexpr double kRounding = 1e-9;
      if (own.empty() || std::abs(expressions.value(own[0]) - total) <= kRounding * total) continue;
      element.fail(
          fmt::format("{} has the probability {} here and {} in the group {}; remove it "
                      "here, or make them equal",
                      quote(name), expressions.value(own[0]), total, quote(group.element.name())));
    }
  }

  const ReadOptions& options_;
  /// Elements point into both.
  std::deque<formats::XmlDocument> documents_;
  std::deque<std::string> scopes_;
  std::string name_;
  Events events_;
  NameTable parameters_{"parameter"};
  std::vector<Group> groups_;
  EventTrees event_trees_;
};

}  // namespace

void check_no_options(const std::string& name, const ReadOptions& options) {
  if (!options.mission_time && options.with_files.empty()) return;
  throw Error(
      Errc::kInvalidArgument,
      fmt::format("{} is only for Open-PSA files, and {} is not one; leave it out, or name "
                  "the model's own XML file",
                  setting(options.mission_time ? "mission_time" : "with_file"), quote(name)));
}

Network read_model(const formats::Source& source, const ReadOptions& options) {
  if (options.mission_time &&
      !(std::isfinite(*options.mission_time) && *options.mission_time >= 0)) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("{} is {}; it must be a number of hours from 0",
                            setting("mission_time"), *options.mission_time));
  }
  std::deque<formats::Source> further;
  Reader reader(options);
  reader.list_definitions(source);
  for (const std::filesystem::path& path : options.with_files) {
    reader.list_definitions(further.emplace_back(formats::Source::of_file(
        path, options.encoding, Errc::kInvalidNetwork, source.allowance())));
  }
  return std::move(reader).finish(source);
}

}  // namespace fulldo::open_psa
