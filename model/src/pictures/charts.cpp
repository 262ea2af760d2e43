#include "model/src/pictures/charts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/front/markup.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"

namespace fulldo::pictures {

using namespace front;

namespace {

std::string bar_between(const ChartAxis& axis, Quantity from, Quantity to, std::string_view kind) {
  if (!from.is_defined() || !to.is_defined()) return "";
  const double start = axis.position(from);
  const double end = axis.position(to);
  return fmt::format(R"(<i class="bar {}" style="left:{:.2f}%;width:{:.2f}%"></i>)", kind,
                     std::min(start, end), std::abs(end - start));
}

std::string mark_at(const ChartAxis& axis, Quantity number, std::string_view kind) {
  if (!number.is_defined()) return "";
  return fmt::format(R"(<i class="{}" style="left:{:.2f}%"></i>)", kind, axis.position(number));
}

std::string plot_cell(const std::string& marks) {
  return R"(<td class="plot"><div>)" + marks + "</div></td>";
}

std::string plot_heading(const ChartAxis& axis, Quantity baseline) {
  return fmt::format(R"(<th class="plot"><div><span style="--at:{:.2f}%">{}</span></div></th>)",
                     axis.position(baseline), format_quantity(baseline));
}

/// Keeps the order of signed numbers, however small they are.
std::string sort_key(Quantity number) {
  if (!number.is_defined()) return "";
  const double size = number.log() < 0 ? 1 / (1 - number.log()) : 1 + number.log();
  return fmt::to_string(number.is_negative() ? -size : size);
}

std::string number_cell(Quantity number, const std::string& text) {
  return fmt::format(R"(<td data-key="{}">{}</td>)", sort_key(number), text);
}

std::string signed_text(Quantity change, Quantity baseline) {
  if (!change.is_defined()) return "-";
  return change_or_dash(Change{change.size(), change.is_negative()}, baseline.size());
}

std::string remark_for(const Advice& advice, const AdvisedPlan& plan) {
  if (!plan.unranked.empty()) return std::string(plan.unranked);
  std::vector<std::string_view> remarks;
  if (plan.change_interval.is_thin) remarks.push_back(kThinRemark);
  if (!plan.is_determined) remarks.emplace_back("rests on an assumption");
  if (plan.is_determined && advice.is_moved(plan.seeing)) {
    if (!advice.is_moved(plan.doing)) {
      remarks.emplace_back("a sign, not a cause");
    } else if (difference(advice.baseline, plan.seeing).is_negative() !=
               plan.change.is_negative()) {
      remarks.emplace_back("seeing points the wrong way");
    }
  }
  return fmt::to_string(fmt::join(remarks, "; "));
}

/// Opens a row, and gives its name.
std::string begin_row(const PlanTables& tables, const AdvisedPlan& plan) {
  std::vector<std::string> nodes;
  std::vector<std::string> names;
  for (const auto& [lever, state, cost] : plan.actions) {
    nodes.push_back(fmt::format("v{}", index(lever)));
    names.push_back(html_text(called(tables.network, lever)) + "=<wbr>" +
                    html_text(tables.network[lever].states[static_cast<std::size_t>(state)]));
  }
  const std::string remark = remark_for(tables.advice, plan);
  return fmt::format(
      R"(<tr data-nodes="{}"><th scope="row"><button type="button">{}</button>{}</th>)",
      fmt::join(nodes, " "), fmt::join(names, ", "),
      remark.empty() ? "" : " <small>" + remark + "</small>");
}

std::vector<std::string_view> number_headings(const PlanTables& tables) {
  std::vector<std::string_view> headings = {"Doing", "Seeing", "Change"};
  if (tables.advice.has_costs) headings.emplace_back("Cost");
  if (tables.advice.nets_costs) headings.emplace_back("Gain");
  return headings;
}

std::string end_row(const PlanTables& tables, const AdvisedPlan& plan) {
  const Advice& advice = tables.advice;
  std::string doing = format_quantity(plan.doing);
  if (plan.otherwise.is_defined()) {
    doing += " <small>or " + format_quantity(plan.otherwise) + "</small>";
  }
  std::string change = signed_text(plan.change, advice.baseline);
  if (const Interval ends = plan.change_interval; ends.low < ends.high) {
    change += fmt::format(" <small>({} to {})</small>", signed_text(ends.low, advice.baseline),
                          signed_text(ends.high, advice.baseline));
  }
  std::string cells = number_cell(plan.doing, doing) +
                      number_cell(plan.seeing, format_quantity(plan.seeing)) +
                      number_cell(plan.change, change);
  if (advice.has_costs) cells += number_cell(plan.cost, fmt::format("{:.10g}", plan.cost));
  if (advice.nets_costs) {
    const double sign = advice.directions.front() == Direction::kRaise ? 1 : -1;
    const double gain = sign * plan.change.value() - plan.cost;
    cells += number_cell(gain, signed_text(gain, advice.baseline));
  }
  return cells + "</tr>\n";
}

}  // namespace

void ChartAxis::include(Quantity number) {
  if (difference(low_, number).is_negative()) low_ = number;
  if (difference(number, high_).is_negative()) high_ = number;
}

void ChartAxis::include(std::span<const AdvisedPlan> plans) {
  for (const AdvisedPlan& plan : plans) {
    for (const Quantity number : {plan.doing, plan.seeing, plan.otherwise}) include(number);
    include(plan.doing_interval.low);
    include(plan.doing_interval.high);
  }
}

double ChartAxis::position(Quantity number) const {
  const Quantity length = difference(low_, high_);
  if (!length.is_defined() || !is_real({length.size()}, high_.size())) return 50;
  return 100 * (difference(low_, number).size() / length.size()).value();
}

std::string PlanTables::chart(std::span<const AdvisedPlan> plans, const ChartAxis& axis) const {
  std::string html = fmt::format(
      R"(<table class="chart"><thead><tr><th>Action</th>{}<th>{}</th></tr></thead><tbody>)",
      plot_heading(axis, advice.baseline), fmt::join(number_headings(*this), "</th><th>"));
  for (const AdvisedPlan& plan : plans) {
    const std::string way = plan.change.is_negative() ? "falls" : "rises";
    const std::string marks =
        mark_at(axis, advice.baseline, "baseline") +
        bar_between(axis, advice.baseline, plan.doing, way) +
        bar_between(axis, plan.doing, plan.otherwise, way + " assumed") +
        bar_between(axis, plan.doing_interval.low, plan.doing_interval.high, "interval") +
        mark_at(axis, plan.seeing, "seen");
    html += begin_row(*this, plan) + plot_cell(marks) + end_row(*this, plan);
  }
  return html + "</tbody></table>\n";
}

std::string PlanTables::sortable_headings() const {
  std::vector<std::string_view> headings = number_headings(*this);
  headings.insert(headings.begin(), "Action");
  std::string html;
  for (const std::string_view heading : headings) {
    html += fmt::format(R"(<th><button type="button">{}</button></th>)", heading);
  }
  return html;
}

std::string PlanTables::sortable_rows() const {
  std::string html;
  for (const AdvisedPlan& plan : advice.singles) {
    html += begin_row(*this, plan) + end_row(*this, plan);
  }
  return html;
}

std::string tornado_chart(const Network& network, const Gauge& gauge, Wide baseline,
                          std::span<const Sensitivity> parameters) {
  const Quantity middle = gauge.level(baseline);
  ChartAxis axis(middle);
  for (const Sensitivity& range : parameters) {
    axis.include(gauge.level(range.low));
    axis.include(gauge.level(range.high));
  }
  std::string html = R"(<table class="chart tornado"><thead><tr><th>Parameter</th>)" +
                     plot_heading(axis, middle) +
                     "<th>Value</th><th>Low</th><th>High</th></tr></thead><tbody>\n";
  for (const auto& [parameter, derivative, low, high] : parameters) {
    const std::string marks =
        mark_at(axis, middle, "baseline") +
        bar_between(axis, middle, gauge.level(derivative.falls ? high : low), "lowered") +
        bar_between(axis, middle, gauge.level(derivative.falls ? low : high), "raised");
    html += fmt::format("<tr><th scope=\"row\">{}</th>{}<td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        html_text(describe_parameter(network, parameter)), plot_cell(marks),
                        format_number({parameter.value}),
                        gauge.level_text(gauge.is_reversed() ? high : low),
                        gauge.level_text(gauge.is_reversed() ? low : high));
  }
  return html + "</tbody></table>\n";
}

}  // namespace fulldo::pictures
