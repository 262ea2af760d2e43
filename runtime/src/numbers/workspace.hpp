#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace fulldo::runtime {

/// Zeroed, page-aligned doubles. Pages take up memory only once they are touched.
class Pages {
 public:
  /// Throws Error if the system refuses.
  explicit Pages(std::size_t entries);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] double* data() const { return data_; }

 private:
  std::size_t bytes_;
  double* data_;
};

/// Zeroed doubles, aligned for any vector. They are Pages, unless they are few.
class Workspace {
 public:
  explicit Workspace(std::size_t entries);

  [[nodiscard]] double* data() const { return data_; }

 private:
  struct alignas(64) Line {
    std::array<double, 8> entries;
  };

  std::vector<Line> lines_;
  std::optional<Pages> pages_;
  double* data_;
};

}  // namespace fulldo::runtime
