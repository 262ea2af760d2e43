#include "cli/jobs.hpp"

#include <algorithm>
#include <initializer_list>

namespace fulldo::cli {

std::vector<Job> commands_by_job() {
  std::vector<const Command*> left;
  for (const Command& command : all_commands()) left.push_back(&command);

  std::vector<Job> jobs;
  const auto add = [&](std::string_view heading, std::initializer_list<std::string_view> names) {
    Job& job = jobs.emplace_back(Job{heading, {}});
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(left, name, &Command::name);
      if (found == left.end()) continue;
      job.commands.push_back(*found);
      left.erase(found);
    }
  };
  add("Find out what to do", {"effects", "decide", "importance", "policy", "counterfactual"});
  add("Ask what is likely", {"marginals", "prob", "mpe", "joint", "information"});
  add("Look at a model, or show it to others", {"info", "explore", "report", "draw"});
  add("Fit a model to data", {"learn", "score", "sample"});
  add("Check what an answer rests on", {"sensitivity", "adjust", "dsep"});
  add("Take a model to other programs", {"compile", "convert", "export", "sweep", "derivatives"});
  jobs.push_back({"Other commands", left});
  return jobs;
}

}  // namespace fulldo::cli
