#include <fmt/ranges.h>

#include "store/gallery.h"

namespace facetally {

std::vector<MeanFace> Gallery::MeanFaces() const {
  std::vector<MeanFace> centres;
  sql::Statement row = database().Query(
      "SELECT id, name, centre FROM models JOIN people ON id = person_id ORDER BY id");
  while (row.Step()) centres.push_back({row.Integer(0), row.Text(1), row.Floats(2)});
  return centres;
}

// A row's xmin is the transaction that last wrote it. Whatever changes samples also refits a model.
std::vector<ModelVersion> Gallery::ModelVersions() const {
  std::vector<ModelVersion> versions;
  sql::Statement row = database().Query(database().Either(
      "SELECT person_id, '' FROM models ORDER BY 1",
      "SELECT id, concat_ws(' ', p.xmin, m.xmin, rejected)"
      " FROM people p JOIN models m ON person_id = id LEFT JOIN"
      " (SELECT person_id, string_agg(concat(id, ':', xmin), ' ' ORDER BY id) AS rejected"
      "  FROM rejections GROUP BY 1) r USING (person_id) ORDER BY 1"));
  while (row.Step()) versions.push_back({row.Integer(0), row.Text(1)});
  return versions;
}

void Gallery::ForEachModel(std::span<const PersonId> people,
                           const std::function<void(StoredModel)>& visit) const {
  sql::ForEachBatch(people, [&](std::span<const PersonId> batch) {
    const std::string among = fmt::format("person_id IN ({})", fmt::join(batch, ", "));
    std::map<PersonId, std::vector<Embedding>> rejected;
    if (connection_->has_rejections()) {
      sql::Statement row =
          database().Query("SELECT person_id, feature FROM rejections WHERE " + among);
      while (row.Step()) rejected[row.Integer(0)].push_back(row.Floats(1));
    }
    sql::Statement row = database().Query(
        fmt::format("SELECT person_id, name, centre, delm, "
                    " (SELECT max(quality) FROM {} WHERE o.person_id = people.id)"
                    " FROM models JOIN people ON id = person_id WHERE {} ORDER BY person_id",
                    OriginsWithSamples(), among));
    while (row.Step()) {
      visit({{row.Integer(0), row.Text(1), row.Floats(2)},
             row.Unsealed(3),
             static_cast<float>(row.Real(4)),
             std::move(rejected[row.Integer(0)])});
    }
  });
}

void Gallery::SetModel(PersonId person, const Embedding& centre, const std::string& delm) {
  database().Execute(
      "INSERT INTO models VALUES (?, ?, ?)"
      " ON CONFLICT (person_id) DO UPDATE SET centre = excluded.centre, delm = excluded.delm",
      person, sql::AsBlob(centre), sql::Blob{delm});
}

void Gallery::RemoveModel(PersonId person) {
  database().Execute("DELETE FROM models WHERE person_id = ?", person);
}

}  // namespace facetally
