#include "store/gallery.h"
#include "store/schema.h"

namespace facetally {

std::vector<Rejection> Gallery::Rejections() const {
  std::vector<Rejection> rejections;
  if (!HasRejections(database())) return rejections;
  sqlite::Statement row =
      database().Query("SELECT id, person_id, feature FROM rejections ORDER BY id");
  while (row.Step()) rejections.push_back({row.Integer(0), row.Integer(1), row.Floats(2)});
  return rejections;
}

std::string Gallery::RejectionCrop(RejectionId rejection) const {
  if (!HasRejections(database())) return "";
  sqlite::Statement row = database().Query("SELECT jpeg FROM rejections WHERE id = ?", rejection);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

void Gallery::AddRejection(PersonId person, const Feature& feature, const std::string& jpeg) {
  database().Execute("INSERT INTO rejections VALUES (NULL, ?, ?, ?)", person,
                     sqlite::AsBlob(feature), sqlite::Blob{jpeg});
}

void Gallery::SetRejectionFeature(RejectionId rejection, const Feature& feature) {
  database().Execute("UPDATE rejections SET feature = ? WHERE id = ?", sqlite::AsBlob(feature),
                     rejection);
}

void Gallery::RemoveRejection(RejectionId rejection) {
  database().Execute("DELETE FROM rejections WHERE id = ?", rejection);
}

}  // namespace facetally
