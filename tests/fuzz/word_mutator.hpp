#pragma once

#include <random>
#include <string>

namespace fulldo::testing {

/// Changes one number, word or line of a text that is not empty. Nearly every change of bytes makes
/// a text unreadable. These often leave it readable with another meaning, and so reach the checks
/// that come after the reader.
void mutate_words(std::string& text, std::minstd_rand& random);

}  // namespace fulldo::testing
