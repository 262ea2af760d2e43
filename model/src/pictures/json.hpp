#pragma once

// JSON for a page's script, built from pieces that are JSON already. Numbers are as fmt writes
// them.

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>

namespace fulldo::pictures {

template <class Items, class ToJson = std::identity>
[[nodiscard]] std::string json_list(const Items& items, const ToJson& to_json = {}) {
  std::string members;
  for (const auto& item : items) {
    members.append(members.empty() ? "" : ",") += fmt::to_string(std::invoke(to_json, item));
  }
  return '[' + members + ']';
}

class JsonObject {
 public:
  template <class Json>
  JsonObject& add(std::string_view key, const Json& value) {
    members_ += fmt::format(R"({}"{}":{})", members_.empty() ? "" : ",", key, value);
    return *this;
  }

  [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

}  // namespace fulldo::pictures
