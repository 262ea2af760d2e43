// Findings as one JSON object. It is read event by event, because a parsed document has no lines
// and silently keeps only one of two equal keys.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_set>

#include "circuits/support/names.hpp"
#include "compiler/src/formats/finding_list.hpp"

namespace fulldo::formats {
namespace {

class JsonReader final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonReader(FindingList& findings)
      : findings_(findings), stream_(std::string(findings.source().text())) {}

  void read() { nlohmann::json::sax_parse(stream_, this); }

  bool start_object(std::size_t /*size*/) override {
    if (inside_ == Inside::kNothing) {
      inside_ = Inside::kFindings;
      return true;
    }
    return open(Inside::kLikelihoods, kUnset);
  }

  bool start_array(std::size_t /*size*/) override { return open(Inside::kStateList, 0); }

  bool end_object() override { return inside_ == Inside::kFindings || close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (inside_ == Inside::kLikelihoods) {
      state_ = findings_.state(id_, {name, position()});
      if (weights_[state_] != kUnset) fail(quote(name) + " is given twice; keep one");
    } else {
      id_ = findings_.id({name, position()});
      if (!seen_.insert(id_).second) fail(quote(name) + " is given twice; keep one");
    }
    return true;
  }

  bool string(std::string& name) override {
    if (inside_ == Inside::kLikelihoods) fail_value();
    const std::size_t state = findings_.state(id_, {name, position()});
    if (inside_ == Inside::kStateList) {
      weights_[state] = 1;
    } else {
      findings_.observe(position(), id_, state);
    }
    return true;
  }

  bool null() override {
    if (inside_ != Inside::kFindings) fail_value();
    return true;
  }

  bool boolean(bool value) override {
    if (inside_ != Inside::kFindings) fail_value();
    std::string name = value ? "true" : "false";
    return string(name);
  }

  bool number_integer(std::int64_t value) override { return number(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return number(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override {
    // The parser has put the host's decimal point into the text.
    std::string plain = text;
    if (const std::size_t point = plain.find_first_not_of("0123456789+-eE"); point < plain.size()) {
      plain[point] = '.';
    }
    return number(plain);
  }
  bool binary(binary_t& /*bytes*/) override { fail_value(); }

  bool parse_error(std::size_t offset, const std::string& last_token,
                   const nlohmann::json::exception& /*error*/) override {
    findings_.source().fail(offset, fmt::format("the JSON is not well formed at {}; write it as "
                                                "{{\"Variable\": \"state\"}}",
                                                quote(last_token)));
  }

 private:
  enum class Inside : std::uint8_t { kNothing, kFindings, kStateList, kLikelihoods };
  static constexpr double kUnset = -1;

  [[nodiscard]] const Variable& variable() const { return findings_.network()[id_]; }

  /// The last character read.
  Position position() {
    return static_cast<Position>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) - 1;
  }

  [[noreturn]] void fail(const std::string& message) {
    findings_.source().fail(position(), message);
  }

  [[noreturn]] void fail_value() {
    if (inside_ == Inside::kNothing) fail("expected one object, such as {\"Variable\": \"state\"}");
    fail("the finding on " + quote(variable().name) +
         " must be a state, a list of states in double quotes, or an object that gives each state "
         "a likelihood of 0 or more");
  }

  bool open(Inside container, double initial_weight) {
    if (inside_ != Inside::kFindings) fail_value();
    inside_ = container;
    weights_.assign(variable().states.size(), initial_weight);
    return true;
  }

  bool close() {
    if (const auto unset = std::ranges::find(weights_, kUnset); unset != weights_.end()) {
      fail(fmt::format("the likelihoods of {} leave out {}; give one for every state",
                       quote(variable().name), quote(variable().states[unset - weights_.begin()])));
    }
    findings_.add_weights(position(), id_, weights_);
    inside_ = Inside::kFindings;
    return true;
  }

  /// By itself a number names a state. In a list it could also be a likelihood, so it is refused.
  bool number(std::string text) {
    const std::optional<double> value = parse_number(text);
    if (inside_ == Inside::kFindings) {
      if (value && std::ranges::count(variable().states, text) == 0)
        text = fmt::format("{}", *value);
      return string(text);
    }
    if (inside_ != Inside::kLikelihoods || !value || *value < 0) fail_value();
    weights_[state_] = *value;
    return true;
  }

  FindingList& findings_;
  std::istringstream stream_;
  Inside inside_ = Inside::kNothing;
  std::unordered_set<VariableId> seen_;
  VariableId id_{};
  std::size_t state_ = 0;
  std::vector<double> weights_;
};

}  // namespace

void read_json_evidence(FindingList& findings) {
  // The stream copies a copy.
  findings.source().borrow(0, 2 * findings.source().text().size());
  JsonReader(findings).read();
}

}  // namespace fulldo::formats
