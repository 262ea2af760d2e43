#pragma once

#include <filesystem>

#include "bench/timing/feature_timer.hpp"

namespace fulldo::bench {

/// The features that take a model, since they compile circuits of their own or fit tables. Saves a
/// fitted circuit at `fitted_file`, for the other interfaces.
void time_model_features(const Circuit& circuit, const FeatureCases& cases,
                         const std::filesystem::path& fitted_file, FeatureTimer& timer);

void time_diagram(const Network& diagram, FeatureTimer& timer);

}  // namespace fulldo::bench
