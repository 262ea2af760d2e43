#include "compiler/src/open_psa/common_causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>

#include "circuits/support/names.hpp"

namespace fulldo::open_psa {
namespace {

constexpr double kMaxEventsOfAGroup = 10'000;

Element part_named(const Element& group, std::string_view tag) {
  return {group.xml.child(tag), group.source, group.scope};
}

double sets_of(std::size_t size, std::size_t among) {
  double count = 1;
  for (std::size_t i = 0; i < size; ++i) {
    count = count * static_cast<double>(among - i) / static_cast<double>(i + 1);
  }
  return count;
}

/// By level, from 0 to one past `size`. One that is not given is 0.
std::vector<double> factors_of(const Element& group, std::size_t first_level, std::size_t size,
                               Expressions& expressions) {
  std::vector<Element> listed;
  for (const Element& part : group.parts()) {
    if (part.is("factor")) {
      listed.push_back(part);
    } else if (part.is("factors")) {
      std::ranges::copy(part.parts(), std::back_inserter(listed));
    } else if (!part.is_one_of({"members", "distribution"})) {
      part.refuse("<members>, <distribution> or <factors>");
    }
  }
  if (listed.empty())
    group.fail(fmt::format("the group {} has no <factor>; add one", quote(group.name())));
  std::vector<double> factors(size + 2);
  std::vector<bool> is_given(size + 1);
  std::size_t level = first_level - 1;
  for (const Element& factor : listed) {
    if (!factor.is("factor")) factor.refuse("<factor>");
    level = factor.xml.find_attribute("level") ? factor.whole_number("level") : level + 1;
    if (level < first_level || level > size || is_given[level]) {
      factor.fail(
          fmt::format("the group {} has a factor of level {}; give each level from {} to {} "
                      "at most once",
                      quote(group.name()), level, first_level, size));
    }
    is_given[level] = true;
    factors[level] = expressions.probability(factor.only_part(), "a factor of", group.name());
  }
  return factors;
}

/// By k, the share of a member's failures in which exactly k members fail.
std::vector<double> shares_of(const Element& group, std::size_t size, Expressions& expressions) {
  const std::string model = group.xml.attribute("model").text;
  const auto is = [&](std::string_view name) { return equal_ignoring_case(model, name); };
  std::vector<double> shares(size + 2);
  if (is("beta-factor")) {
    // Files give the one factor the level 2, or that of the whole group.
    const std::vector<double> factors = factors_of(group, 2, size, expressions);
    if (std::ranges::count(factors, 0) + 1 < std::ssize(factors)) {
      group.fail(fmt::format("the beta-factor group {} has several factors; keep one, or use MGL",
                             quote(group.name())));
    }
    shares[size] = std::ranges::max(factors);
    shares[1] = 1 - shares[size];
  } else if (is("MGL")) {
    const std::vector<double> factors = factors_of(group, 2, size, expressions);
    double reached = 1;
    for (std::size_t k = 1; k <= size; reached *= factors[++k]) {
      shares[k] = reached * (1 - factors[k + 1]);
    }
  } else if (is("alpha-factor") || is("phi-factor")) {
    shares = factors_of(group, 1, size, expressions);
    for (std::size_t k = 1; is("alpha-factor") && k <= size; ++k)
      shares[k] *= static_cast<double>(k);
    const double total = std::reduce(shares.begin(), shares.end());
    constexpr double kRounding = 1e-4;
    if (total == 0 || (is("phi-factor") && std::abs(total - 1) > kRounding)) {
      group.fail(fmt::format("the factors of the group {} sum to {}; they must sum to 1",
                             quote(group.name()), total));
    }
    for (double& share : shares) share /= is("alpha-factor") ? total : 1;
  } else {
    group.fail(
        fmt::format("the group {} has the model {}; choose from beta-factor, MGL, "
                    "alpha-factor and phi-factor",
                    quote(group.name()), quote(model)));
  }
  return shares;
}

}  // namespace

std::vector<Element> members_of(const Element& group) {
  std::vector<Element> members = part_named(group, "members").parts(2, kAnyNumber);
  for (const Element& member : members) {
    if (!member.is_one_of({"basic-event", "event"})) member.refuse("a basic event");
  }
  return members;
}

double apply_common_causes(const Element& group, std::span<const std::uint32_t> members,
                           Expressions& expressions, Events& events) {
  const std::size_t size = members.size();
  const std::string group_name = group.name();
  const std::vector<Element> named = members_of(group);
  const double total = expressions.probability(part_named(group, "distribution").only_part(),
                                               "the probability of the group", group_name);
  const std::vector<double> shares = shares_of(group, size, expressions);
  // A phi factor is that of each set, and the others are shared among the sets that hold a member.
  const bool is_per_set = equal_ignoring_case(group.xml.attribute("model").text, "phi-factor");
  std::vector<std::vector<Formula>> causes(size);
  double count = 0;
  for (std::size_t k = 1; k <= size; ++k) {
    if (shares[k] == 0 && k > 1) continue;
    count += sets_of(std::min(k, size - k), size);
    if (count > kMaxEventsOfAGroup) {
      group.fail(fmt::format("the group {} has more than {} sets that can fail together; give it "
                             "fewer members or levels, or use the beta-factor model",
                             quote(group_name), kMaxEventsOfAGroup),
                 Errc::kTooLarge);
    }
    const double sets = is_per_set ? 1 : sets_of(std::min(k - 1, size - k), size - 1);
    std::vector<bool> is_in(size);
    std::fill_n(is_in.begin(), k, true);
    do {
      std::string name = group_name + '.';
      for (std::size_t i = 0; i < size; ++i) {
        if (is_in[i]) name += named[i].name() + '+';
      }
      name.pop_back();
      const std::uint32_t event = events.add(group, name);
      events.set_probability(event, std::min(total * shares[k] / sets, 1.0));
      for (std::size_t i = 0; i < size; ++i) {
        if (is_in[i]) causes[i].push_back(Formula::is(event));
      }
    } while (std::prev_permutation(is_in.begin(), is_in.end()));
  }
  for (std::size_t i = 0; i < size; ++i) {
    events.set_formula(members[i], Formula::of(Connective::kOr, std::move(causes[i])));
  }
  return total;
}

}  // namespace fulldo::open_psa
