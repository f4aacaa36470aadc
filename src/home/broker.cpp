#include "home/broker.h"

#include "home/mqtt/sweep.h"

namespace facetally {

void ClearBroker(const Workspace& workspace, PersonId person, const std::string& former_name) {
  const MqttOptions& broker = workspace.config().mqtt;
  if (broker.url.empty()) return;
  std::optional<std::string> trouble;
  const std::optional<Error> failure = FailureOf([&] {
    Sweep sweep{.people = {}, .former = {{person, former_name}}};
    for (const Person& other : workspace.gallery().Read(std::mem_fn(&Gallery::People)))
      sweep.people[other.id] = other.name;
    trouble = SweepBroker(broker, sweep);
  });
  if (failure) trouble = failure->what();
  if (!trouble) return;
  workspace.Warn({WarningKind::kOther,
                  fmt::format("{}. What it retains of this person is put right at the next "
                              "connection to it",
                              workspace.config().unset_variable.value_or(*trouble))});
}

}  // namespace facetally
