// The C API's prepared queries.

#include <algorithm>
#include <vector>

#include "fulldo/prepared_query.hpp"
#include "runtime/src/c/call.hpp"

struct fulldo_prepared {  // NOLINT(readability-identifier-naming)
  fulldo::PreparedQuery query;
};

using namespace fulldo;
using namespace fulldo::c;

namespace {

static_assert(Question{FULLDO_MARGINALS} == Question::kMarginals &&
              Question{FULLDO_SWEEP} == Question::kSweep);

std::vector<VariableId> variables_of(const uint32_t* first, size_t count, std::string_view name) {
  std::vector<VariableId> variables;
  for (const uint32_t variable : array(first, count, name))
    variables.push_back(VariableId{variable});
  return variables;
}

}  // namespace

fulldo_status fulldo_prepare(const fulldo_circuit* circuit, const fulldo_query_form* form,
                             fulldo_prepared** prepared) {
  return create(prepared, [&] {
    const fulldo_query_form& given = required(form, "'form'");
    return PreparedQuery(
        required(circuit, "'circuit'").circuit,
        {static_cast<Question>(std::min<unsigned>(given.question, FULLDO_SWEEP + 1)),
         variables_of(given.observed, given.observed_count, "'observed'"),
         variables_of(given.forced, given.forced_count, "'forced'"),
         variables_of(given.asked, given.asked_count, "'asked'")});
  });
}

fulldo_status fulldo_prepared_run(fulldo_prepared* prepared, const int32_t* states,
                                  size_t state_count, fulldo_scale scale, double* out,
                                  size_t out_count, double* evidence) {
  return guarded([&] {
    const Wide found = required(prepared, "'prepared'")
                           .query.run(array(states, state_count, "'states'"),
                                      array(out, out_count, "'out'"), scale_of(scale));
    if (evidence != nullptr) *evidence = converted(found, scale);
  });
}

void fulldo_prepared_free(fulldo_prepared* prepared) { delete prepared; }
