// The runtime, for C99 and for any language that can call C.
//
// A function that can fail returns a status, and leaves a message for fulldo_last_error(). After a
// failure its outputs have no meaning, except that a handle is set to NULL. Every array comes with
// its count of elements, which must be exactly right. An array of none may be NULL.

#ifndef FULLDO_FULLDO_H
#define FULLDO_FULLDO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, performance-enum-size): C has its own conventions.

typedef enum fulldo_status {
  FULLDO_OK = 0,
  FULLDO_INVALID_ARGUMENT = 1,
  FULLDO_UNKNOWN_NAME = 2,
  FULLDO_INVALID_NETWORK = 3,
  FULLDO_INVALID_EVIDENCE = 4,
  FULLDO_INVALID_CIRCUIT = 5,
  /// The circuit was compiled for other queries.
  FULLDO_OUT_OF_SCOPE = 6,
  FULLDO_TOO_LARGE = 7,
  FULLDO_IMPOSSIBLE_EVIDENCE = 8,
  FULLDO_IO = 9,
  /// An answer is positive, but too small or too large for a double. Ask for FULLDO_LOG.
  FULLDO_OUT_OF_RANGE = 100,
  FULLDO_OUT_OF_MEMORY = 101,
  FULLDO_INTERNAL_ERROR = 102
} fulldo_status;

/// Logarithms are natural, and -infinity stands only for exactly zero.
typedef enum fulldo_scale { FULLDO_LINEAR, FULLDO_LOG } fulldo_scale;

/// The derivative in the parameters of a variable that cannot reach the evidence: 0, or P(u, e).
typedef enum fulldo_derivative { FULLDO_CAUSAL, FULLDO_POLYNOMIAL } fulldo_derivative;

/// What can stand in place of a state.
enum {
  /// No finding, or no intervention.
  FULLDO_NONE = -1,
  /// Among findings: use the variable's entries in `likelihoods`.
  FULLDO_LIKELIHOOD = -2,
  /// Among interventions: the full intervention, whose table is all ones.
  FULLDO_EVERY_STATE = -2
};

/// Immutable, and safe to share between threads.
typedef struct fulldo_circuit fulldo_circuit;
/// The working memory for queries. Use one for each calling thread.
typedef struct fulldo_evaluator fulldo_evaluator;
/// A query that is asked many times with other states. Use one for each calling thread.
typedef struct fulldo_prepared fulldo_prepared;

/// UTF-8 that lives as long as its circuit. It ends in a NUL, which `length` does not count.
typedef struct fulldo_name {
  const char* text;
  size_t length;
} fulldo_name;

typedef struct fulldo_circuit_info {
  fulldo_name name;
  size_t variable_count;
  /// Of all variables together.
  size_t state_count;
  size_t parameter_count;
  /// The most that one thread's passes can use.
  size_t workspace_bytes;
} fulldo_circuit_info;

typedef struct fulldo_variable_info {
  fulldo_name name;
  size_t state_count;
  size_t parent_count;
  /// Rows of `state_count`, the last parent fastest. They live as long as the circuit.
  const double* parameters;
  size_t parameter_count;
  /// Where the variable starts in an array of all states, or all parameters, of all variables.
  size_t state_offset;
  size_t parameter_offset;
  /// Then there is a row for each state of each parent, and one for the leak.
  int is_noisy_max;
  /// Then a formula decides its state, and it has no parameters.
  int is_logic;
} fulldo_variable_info;

/// One query, or a batch of them, in the caller's arrays. Leave at zero what is not used.
/// Findings describe the world after the interventions.
typedef struct fulldo_query {
  size_t rows;
  /// [rows, variables] of states.
  const int32_t* findings;
  size_t finding_count;
  /// The same, or none.
  const int32_t* interventions;
  size_t intervention_count;
  /// A weight for every state of every variable, shared by all rows; or none.
  const double* likelihoods;
  size_t likelihood_count;
  /// The variables to answer for, in the order of the answer. None means all.
  const uint32_t* asked;
  size_t asked_count;
} fulldo_query;

typedef enum fulldo_question { FULLDO_PROBABILITY, FULLDO_MARGINALS, FULLDO_SWEEP } fulldo_question;

/// What a prepared query is told once. Leave at zero what is not used.
typedef struct fulldo_query_form {
  fulldo_question question;
  /// Each call passes a state for each of these, in this order: the observed, and then the forced.
  const uint32_t* observed;
  size_t observed_count;
  const uint32_t* forced;
  size_t forced_count;
  /// As in a query. P(e) has none.
  const uint32_t* asked;
  size_t asked_count;
} fulldo_query_form;

/// What setting one lever to one state v does to the outcome y, in the context c.
typedef struct fulldo_effect {
  uint32_t lever;
  int32_t state;
  /// ln P(y | do(v), c). NaN if the intervention makes the context impossible.
  double log_doing;
  /// ln P(y | v, c). NaN if v cannot be seen in the context.
  double log_seeing;
  /// P(y | do(v), c) - P(y | c), to the nearest double. NaN if `log_doing` is.
  double change;
  /// The lever is a context variable or a cause of one, so it stands apart from the ranking.
  int reaches_context;
} fulldo_effect;

/// Which change comes first: the largest of either sign, the largest rise or the largest fall.
typedef enum fulldo_order { FULLDO_ABSOLUTE, FULLDO_RISE, FULLDO_FALL } fulldo_order;

/// What to rank, and where to put it. Leave at zero what is not used.
typedef struct fulldo_ranking {
  uint32_t outcome_variable;
  int32_t outcome_state;
  fulldo_order order;
  /// For each asked lever, the state that it may take or FULLDO_NONE for any; or none. With these,
  /// a lever may be asked several times, once for each state.
  const int32_t* lever_states;
  size_t lever_state_count;
  /// Receives the first `ranked_capacity` of the ranking.
  fulldo_effect* ranked;
  size_t ranked_capacity;
  /// Receives the first `apart_capacity` of the effects that reach the context.
  fulldo_effect* apart;
  size_t apart_capacity;
  /// These are set to how many there are in all, and to ln P(y | c).
  size_t ranked_count;
  size_t apart_count;
  double log_baseline;
} fulldo_ranking;

// NOLINTEND(readability-identifier-naming, performance-enum-size)

/// Why the calling thread's latest failure happened. Valid until that thread's next failure.
const char* fulldo_last_error(void);

/// Each of these verifies the circuit in full.
fulldo_status fulldo_circuit_load(const char* path, fulldo_circuit** circuit);
fulldo_status fulldo_circuit_copy_of(const void* image, size_t bytes, fulldo_circuit** circuit);
/// Uses `image` in place. It must be 8-byte aligned, and stay unchanged until the circuit and all
/// its evaluators are freed.
fulldo_status fulldo_circuit_view_of(const void* image, size_t bytes, fulldo_circuit** circuit);
/// A second circuit, with one variable's parameters replaced. The first is untouched.
fulldo_status fulldo_circuit_with_table(const fulldo_circuit* circuit, uint32_t variable,
                                        const double* parameters, size_t parameter_count,
                                        fulldo_circuit** changed);
/// Replaces the file whole or not at all.
fulldo_status fulldo_circuit_save(const fulldo_circuit* circuit, const char* path);
/// Takes NULL too. The circuit's evaluators stay valid.
void fulldo_circuit_free(fulldo_circuit* circuit);

/// Variables, states and parents are numbered from 0, in file order.
fulldo_status fulldo_describe_circuit(const fulldo_circuit* circuit, fulldo_circuit_info* info);
fulldo_status fulldo_describe_variable(const fulldo_circuit* circuit, uint32_t variable,
                                       fulldo_variable_info* info);
fulldo_status fulldo_parents(const fulldo_circuit* circuit, uint32_t variable, uint32_t* parents,
                             size_t parent_count);
fulldo_status fulldo_state_name(const fulldo_circuit* circuit, uint32_t variable, int32_t state,
                                fulldo_name* name);
fulldo_status fulldo_find_variable(const fulldo_circuit* circuit, const char* name,
                                   uint32_t* variable);
fulldo_status fulldo_find_state(const fulldo_circuit* circuit, uint32_t variable, const char* name,
                                int32_t* state);

/// With 1 thread it stays on the caller's and starts none. 0 uses every core.
fulldo_status fulldo_evaluator_new(const fulldo_circuit* circuit, unsigned threads,
                                   fulldo_evaluator** evaluator);
/// Takes NULL too.
void fulldo_evaluator_free(fulldo_evaluator* evaluator);

// Answers are laid out by row, then by asked variable, then by state. `log_evidence` receives each
// row's ln P(e), and may be NULL with a count of 0. Impossible evidence is a result, not a failure.

/// P(e), for each row.
fulldo_status fulldo_probability(fulldo_evaluator* evaluator, const fulldo_query* query,
                                 fulldo_scale scale, double* out, size_t out_count);
/// P(x | e), or NaN where the evidence is impossible.
fulldo_status fulldo_marginals(fulldo_evaluator* evaluator, const fulldo_query* query, double* out,
                               size_t out_count, double* log_evidence, size_t evidence_count);
/// P(x, e).
fulldo_status fulldo_joints(fulldo_evaluator* evaluator, const fulldo_query* query,
                            fulldo_scale scale, double* out, size_t out_count, double* log_evidence,
                            size_t evidence_count);
/// P(e | do(x)), in place of any intervention that the row has on that variable.
fulldo_status fulldo_sweep(fulldo_evaluator* evaluator, const fulldo_query* query,
                           fulldo_scale scale, double* out, size_t out_count, double* log_evidence,
                           size_t evidence_count);
/// The derivatives of P(e) in the asked variables' parameters, and in their states' indicators.
fulldo_status fulldo_derivatives(fulldo_evaluator* evaluator, const fulldo_query* query,
                                 fulldo_derivative kind, fulldo_scale scale, double* theta,
                                 size_t theta_count, double* lambda, size_t lambda_count);
/// [rows, variables]: 1 for a variable with a finding or a path to one, and otherwise 0.
fulldo_status fulldo_reaches_evidence(fulldo_evaluator* evaluator, const fulldo_query* query,
                                      uint8_t* out, size_t out_count);
/// [rows, variables]: the most probable assignment, or FULLDO_NONE where the evidence is
/// impossible. `log_probability` is the whole assignment's, and is optional as `log_evidence` is.
fulldo_status fulldo_most_probable(fulldo_evaluator* evaluator, const fulldo_query* query,
                                   int32_t* out, size_t out_count, double* log_probability,
                                   size_t probability_count);
/// [rows, asked]: the same for the asked variables alone, with all others summed out (the marginal
/// MAP). It searches, unless the circuit maximises exactly those variables. If `max_passes` for a
/// row do not prove one assignment best, the status is FULLDO_TOO_LARGE.
fulldo_status fulldo_marginal_map(fulldo_evaluator* evaluator, const fulldo_query* query,
                                  size_t max_passes, int32_t* out, size_t out_count,
                                  double* log_probability, size_t probability_count);
/// Adds each row's P(v, u | e), times its weight, to `counts`, which has an entry for every
/// parameter of the network. No weights means all 1.
fulldo_status fulldo_add_expected_counts(fulldo_evaluator* evaluator, const fulldo_query* query,
                                         const double* weights, size_t weight_count, double* counts,
                                         size_t parameter_count, double* log_evidence,
                                         size_t evidence_count);

// The rest take a query of one row.

/// Fills `out`, [samples, variables], with exact independent samples, or with FULLDO_NONE if the
/// evidence is impossible. Sample r depends only on `seed` and `first_sample + r`.
fulldo_status fulldo_sample(fulldo_evaluator* evaluator, const fulldo_query* query, uint64_t seed,
                            uint64_t first_sample, int32_t* out, size_t out_count);
/// Ranks the states of the asked levers by how far they move the outcome. If the context is
/// impossible, the status is FULLDO_IMPOSSIBLE_EVIDENCE.
fulldo_status fulldo_rank_effects(fulldo_evaluator* evaluator, const fulldo_query* context,
                                  fulldo_ranking* ranking);
/// The usual case of that: the ranking alone, of every state, the largest change first.
fulldo_status fulldo_effects(fulldo_evaluator* evaluator, const fulldo_query* context,
                             uint32_t outcome_variable, int32_t outcome_state, fulldo_effect* out,
                             size_t capacity, size_t* count, double* log_baseline);
/// Finds variables whose findings are impossible together, but possible without any one of them.
/// Writes the first `capacity` of them, and how many there are: none if the query is possible.
fulldo_status fulldo_minimal_conflict(fulldo_evaluator* evaluator, const fulldo_query* query,
                                      uint32_t* out, size_t capacity, size_t* count);

/// Does the checks and the routing once, and writes machine code where the host allows it.
fulldo_status fulldo_prepare(const fulldo_circuit* circuit, const fulldo_query_form* form,
                             fulldo_prepared** prepared);
/// Writes the marginals or the sweep to `out`, which for P(e) has no entries. `evidence` receives
/// P(e), and may be NULL. Both are on the same scale. A state may be FULLDO_NONE, which is slower.
fulldo_status fulldo_prepared_run(fulldo_prepared* prepared, const int32_t* states,
                                  size_t state_count, fulldo_scale scale, double* out,
                                  size_t out_count, double* evidence);
/// Takes NULL too.
void fulldo_prepared_free(fulldo_prepared* prepared);

#ifdef __cplusplus
}
#endif

#endif
