#include "compiler/src/export/c_interface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/ir/magnitudes.hpp"
#include "circuits/support/names.hpp"
#include "compiler/src/export/program.hpp"
#include "fulldo/error.hpp"

namespace fulldo::compiler {
namespace {

/// C99 tells external names apart by only 31 characters, and the longest suffix that matters is 7.
constexpr std::size_t kMaxPrefixLength = 24;
/// C99 promises string literals and lines of only 4095 characters, and an escape takes four.
constexpr std::size_t kMaxLiteralBytes = 1000;

constexpr std::string_view kHeader =
    R"(/* Exact inference in one Bayesian network. Written by `fulldo export`.
 *
 * The functions use no heap and change no static data, so any number of threads may call them.
 * `findings` has a state or @_NONE for each variable, in the order of $_variables.{}
 */
#ifndef @_EXPORTED_H
#define @_EXPORTED_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define @_VARIABLE_COUNT {}
#define @_MARGINAL_COUNT {}
#define @_SWEEP_COUNT {}
#define @_NONE (-1)

typedef enum {{
  @_ANSWERED = 0,
  /* A state does not exist, or the query is not one that the code was exported for. Nothing is
   * written. */
  @_REFUSED = 1,
  /* Some answer is positive, but too small to be computed in doubles. All are set to -1. */
  @_UNDERFLOW = 2,
  /* P(e) is exactly 0, so there are no marginals. They are set to -1. */
  @_IMPOSSIBLE = 3
}} $_status;

/* UTF-8. It ends in a NUL, which `length` does not count. */
typedef struct {{
  const char* text;
  size_t length;
}} $_name;

typedef struct {{
  $_name name;
  int32_t state_count;
  const $_name* states;
  /* Where its states start among the answers, or @_NONE if it is left out of them. */
  int32_t marginal_offset;
  int32_t sweep_offset;
}} $_variable;

extern const $_variable $_variables[@_VARIABLE_COUNT];

/* Both give @_UNKNOWN for a name that does not exist. As a state, that is refused. */
#define @_UNKNOWN (-2)
int32_t $_find_variable(const char* name);
int32_t $_find_state(int32_t variable, const char* name);

/* Each of these writes P(e) to `evidence`, unless that is NULL. */
{};

/* Writes P(x | e) to the @_MARGINAL_COUNT entries of `out`. */
{};

/* Writes P(e | do(x)) to the @_SWEEP_COUNT entries of `out`. */
{};

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::string_view kRequirements = R"(
#include <float.h>

#if DBL_MANT_DIG < 53 || DBL_MIN_10_EXP > -307
#error "this file needs a 64-bit double"
#endif
#ifdef __FAST_MATH__
#error "compile this file without -ffast-math or -Ofast, which can hide underflow"
#endif

)";

constexpr std::string_view kLookUp =
    R"(static int $_is_named(const $_name* name, const char* text) {
  for (size_t i = 0; i < name->length; ++i) {
    if (text[i] == 0 || text[i] != name->text[i]) return 0;
  }
  return text[name->length] == 0;
}

int32_t $_find_variable(const char* name) {
  for (int32_t i = 0; i < @_VARIABLE_COUNT; ++i) {
    if ($_is_named(&$_variables[i].name, name)) return i;
  }
  return @_UNKNOWN;
}

int32_t $_find_state(int32_t variable, const char* name) {
  if (variable < 0 || variable >= @_VARIABLE_COUNT) return @_UNKNOWN;
  for (int32_t i = 0; i < $_variables[variable].state_count; ++i) {
    if ($_is_named(&$_variables[variable].states[i], name)) return i;
  }
  return @_UNKNOWN;
}

static double $_capped(double probability) { return probability < 1 ? probability : 1; }

static void $_set_undefined(double* out, int32_t count) {
  for (int32_t i = 0; i < count; ++i) out[i] = -1;
}

)";

static_assert(ir::kLargestProduct == 0x1p1000);
constexpr std::string_view kTimes = R"(enum { $_raised = 1, $_overflowed = 2 };

/* A product that underflows is raised, so that only exact zeros are 0. */
static double $_times(double a, double b, int* lost) {
  const double product = a * b;
  if (product > 0x1p1000) *lost |= $_overflowed;
  if (product >= DBL_MIN || !(a > 0 && b > 0)) return product;
  *lost |= $_raised;
  return DBL_MIN;
}

/* Raised products are too small to move an answer of `trusted` or more. */
static int $_is_spoilt(int lost, double trusted, double evidence, const double* out, int32_t count) {
  int is_spoilt = (lost & $_overflowed) || (evidence > 0 && evidence < trusted);
  for (int32_t i = 0; i < count; ++i) is_spoilt |= out[i] > 0 && out[i] < trusted;
  return is_spoilt;
}

)";

constexpr std::string_view kNormalization = R"(  if (!(work[0] > 0)) {
    $_set_undefined(out, @_MARGINAL_COUNT);
    return @_IMPOSSIBLE;
  }
  /* Rounded up a little, so that what is certain comes out as exactly 1. */
  const double factor = (1 + DBL_EPSILON) / work[0];
  /* Compilers vectorise an even count more readily. */
  const int32_t even = @_MARGINAL_COUNT / 2 * 2;
  for (int32_t i = 0; i < even; ++i) out[i] = $_capped(out[i] * factor);
  if (even < @_MARGINAL_COUNT) out[even] = $_capped(out[even] * factor);
)";

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_word_character(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

/// An initializer for $_name. Only characters that mean nothing to C, or to with_prefix(), stay as
/// they are. An octal escape ends after three digits, whatever follows.
std::string name_initializer(std::string_view name) {
  const bool is_long = name.size() > kMaxLiteralBytes;
  std::string text;
  for (const char c : name) {
    const bool is_plain = is_word_character(c) ||
                          std::string_view(" .,:;+-=<>()[]").find(c) != std::string_view::npos;
    const std::string character =
        is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    text += is_long ? "'" + character + "',\n" : character;
  }
  return fmt::format("{{{}, {}}}", is_long ? "(const char[]){" + text + "0}" : '"' + text + '"',
                     name.size());
}

}  // namespace

void check_prefix(std::string_view prefix) {
  if (prefix.empty() || prefix.size() > kMaxPrefixLength || !is_letter(prefix.front()) ||
      !std::ranges::all_of(prefix, is_word_character) || prefix.ends_with('_') ||
      prefix.find("__") != std::string_view::npos) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the prefix {} cannot start a name in C; use up to {} letters and "
                            "digits, a letter first, with single underscores between them",
                            quote(prefix), kMaxPrefixLength));
  }
  if (equal_ignoring_case(prefix, "fulldo")) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the prefix {} is the runtime's own; choose another", quote(prefix)));
  }
}

std::string with_prefix(std::string_view text, std::string_view prefix) {
  std::string capitals(prefix);
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  std::string result;
  for (const char& c : text) {
    result += c == '$' ? prefix : c == '@' ? capitals : std::string_view(&c, 1);
  }
  return result;
}

std::string_view function_name(Question question) {
  if (question == Question::kProbability) return "$_probability";
  return question == Question::kMarginals ? "$_marginals" : "$_sweep";
}

std::string CInterface::header() const {
  return fmt::format(kHeader,
                     takes_interventions_
                         ? "\n * So has `interventions`, which may be NULL if there are none."
                         : "",
                     network_.size(), answer_count(Question::kMarginals),
                     answer_count(Question::kSweep), signature(Question::kProbability),
                     signature(Question::kMarginals), signature(Question::kSweep));
}

std::string CInterface::preamble(bool has_checked_products) const {
  return fmt::format("{}{}{}{}{}", kRequirements, names(), kLookUp, validation(),
                     has_checked_products ? kTimes : "");
}

std::string CInterface::function(Question question, const CArithmetic& arithmetic) const {
  std::string text = fmt::format("{}{} {{\n  double work[{}];\n", arithmetic.definitions,
                                 signature(question), arithmetic.work_entries);
  if (question == Question::kProbability) text += "  double* const out = NULL;\n";
  if (arithmetic.is_checked) text += "  int lost = 0;\n";
  text += takes_interventions_ ? "  if (!interventions) interventions = $_no_interventions;\n"
                               : "  const int32_t* const interventions = NULL;\n";
  text += "  if ($_is_refused(findings, interventions)) return @_REFUSED;\n" + arithmetic.calls;
  if (arithmetic.is_checked) {
    text += fmt::format(
        "  if (lost && $_is_spoilt(lost, {0}, work[0], out, {1})) {{\n"
        "    if (evidence) *evidence = -1;\n    $_set_undefined(out, {1});\n"
        "    return @_UNDERFLOW;\n  }}\n",
        arithmetic.smallest_trusted, answer_count(question));
  }
  text += "  if (evidence) *evidence = work[0];\n";
  if (question == Question::kMarginals) text += kNormalization;
  return text + "  return @_ANSWERED;\n}\n\n";
}

std::string CInterface::signature(Question question) const {
  return fmt::format("$_status {}(const int32_t* findings, {}{}double* evidence)",
                     function_name(question),
                     takes_interventions_ ? "const int32_t* interventions, " : "",
                     question == Question::kProbability ? "" : "double* out, ");
}

std::size_t CInterface::answer_count(Question question) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < network_.size(); ++i) {
    if (is_answered(scope_[i], question)) count += network_.variables()[i].states.size();
  }
  return count;
}

std::string CInterface::names() const {
  std::string states = "static const $_name $_states[] = {\n";
  std::string variables = "const $_variable $_variables[@_VARIABLE_COUNT] = {\n";
  std::size_t marginals = 0;
  std::size_t sweeps = 0;
  for (std::uint32_t i = 0; i < network_.size(); ++i) {
    const Variable& variable = network_.variables()[i];
    const auto take_offset = [&](Question question, std::size_t& next) {
      if (!is_answered(scope_[i], question)) return std::string("@_NONE");
      next += variable.states.size();
      return std::to_string(next - variable.states.size());
    };
    for (const std::string& state : variable.states) {
      states += "  " + name_initializer(state) + ",\n";
    }
    variables += fmt::format(
        "  {{{}, {}, $_states + {}, {}, {}}},\n", name_initializer(variable.name),
        variable.states.size(), network_.state_offset(VariableId{i}),
        take_offset(Question::kMarginals, marginals), take_offset(Question::kSweep, sweeps));
  }
  return states + "};\n\n" + variables + "};\n\n";
}

std::string CInterface::validation() const {
  std::string checks;
  // Absent is -1, which has every bit set, so one AND tests many variables.
  const auto add_check = [&](std::string_view array, std::size_t i, bool may_be_state,
                             bool may_be_absent) {
    const std::size_t states = network_.variables()[i].states.size();
    checks += !may_be_state
                  ? fmt::format("  absent &= {}[{}];\n", array, i)
                  : fmt::format("  is_bad |= (uint32_t){}[{}]{} >= {}u;\n", array, i,
                                may_be_absent ? " + 1u" : "", states + (may_be_absent ? 1 : 0));
  };
  std::string no_interventions = "static const int32_t $_no_interventions[] = {\n";
  for (std::size_t i = 0; i < network_.size(); ++i) {
    const VariableScope& entry = scope_[i];
    if (entry.finding == FindingUse::kFixed) {
      checks += fmt::format("  is_bad |= findings[{}] != {};\n", i, entry.fixed_state);
    } else {
      add_check("findings", i, entry.finding != FindingUse::kNever, !entry.is_always_observed());
    }
    if (takes_interventions_) add_check("interventions", i, entry.takes_interventions(), true);
    no_interventions += "  @_NONE,\n";
  }
  return fmt::format(
      "{}static int $_is_refused(const int32_t* findings, const int32_t* interventions) {{\n"
      "  int is_bad = 0;\n  int32_t absent = @_NONE;\n{}  (void)interventions;\n"
      "  return is_bad | (absent != @_NONE);\n}}\n\n",
      takes_interventions_ ? no_interventions + "};\n\n" : "", checks);
}

}  // namespace fulldo::compiler
