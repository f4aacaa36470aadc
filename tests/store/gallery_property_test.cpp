#include <doctest/doctest.h>

#include <map>
#include <set>

#include "support/made_up_people.h"
#include "support/store.h"
#include "util/error.h"

namespace facetally {
namespace {

// What a gallery should hold: each name's id and crops.
using Contents = std::map<std::string, std::pair<PersonId, std::multiset<std::string>>>;

Contents ContentsOf(const Gallery& gallery) {
  Contents contents;
  for (const Person& person : gallery.People()) {
    contents[person.name].first = person.id;
    for (const Sample& sample : gallery.Samples(person.id))
      contents[person.name].second.insert(gallery.Crop(sample.id));
  }
  return contents;
}

// Makes one random change to both.
void Change(Gallery& gallery, Contents& model, std::mt19937& chance) {
  const std::string name = fmt::format("P{}", chance() % 6);
  const std::string other = fmt::format("P{}", chance() % 6);
  const unsigned kind = chance() % 5;
  if (!model.contains(name) || kind < 2) {
    if (!model.contains(name)) {
      const PersonId last = gallery.LastId();
      model[name].first = gallery.AddPerson(name);
      CHECK(model[name].first > last);
    }
    const std::string crop = fmt::format("<{}>{:.<{}}", chance(), "", chance() % 6000);
    gallery.AddSamples(model[name].first, {},
                       std::vector<Sample>{{0, 1, test::Direction(1), crop}});
    model[name].second.insert(crop);
    return;
  }
  if (kind == 2 || name == other) {
    gallery.RemovePerson(model[name].first);
  } else if (model.contains(other)) {
    gallery.Merge(model[name].first, model[other].first);
    model[other].second.merge(model[name].second);
  } else {
    gallery.Rename(model[name].first, other);
    model[other] = model[name];
  }
  model.erase(name);
}

std::set<std::string> CropMarks(const Contents& contents) {
  std::set<std::string> marks;
  for (const auto& [name, person] : contents) {
    for (const std::string& crop : person.second) marks.insert(crop.substr(0, crop.find('>') + 1));
  }
  return marks;
}

}  // namespace

TEST_CASE("random changes, some abandoned, leave exactly what a plain map holds" *
          doctest::test_suite("store")) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    const test::Store store;
    std::mt19937 chance(seed);
    Gallery gallery = store.Open();
    Contents model;
    std::set<std::string> ever;
    for (int step = 0; step < 40; ++step) {
      Contents changed = model;
      const std::string outcome = test::ErrorOf([&] {
        gallery.Write([&] {
          for (unsigned left = 1 + chance() % 3; left > 0; --left) Change(gallery, changed, chance);
          if (chance() % 4 == 0) throw BadInput("abandoned");
        });
      });
      if (outcome != "abandoned") model = changed;
      ever.merge(CropMarks(changed));
      REQUIRE(ContentsOf(store.Open()) == model);
    }
    gallery.Scrub();
    const std::string file = store.Bytes();
    const std::set<std::string> kept = CropMarks(model);
    for (const std::string& mark : ever) CHECK((kept.contains(mark) || !test::Has(file, mark)));
    CHECK((kept.empty() ||
           std::ranges::any_of(kept, [&](const auto& mark) { return test::Has(file, mark); })));
  }
}

}  // namespace facetally
