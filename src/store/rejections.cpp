#include "store/gallery.h"

namespace facetally {

std::vector<Rejection> Gallery::Rejections() const {
  std::vector<Rejection> rejections;
  if (!connection_->has_rejections()) return rejections;
  sql::Statement row =
      database().Query("SELECT id, person_id, feature FROM rejections ORDER BY id");
  while (row.Step()) rejections.push_back({row.Integer(0), row.Integer(1), row.Floats(2)});
  return rejections;
}

std::string Gallery::RejectionCrop(RejectionId rejection) const {
  if (!connection_->has_rejections()) return "";
  sql::Statement row = database().Query("SELECT jpeg FROM rejections WHERE id = ?", rejection);
  return row.Step() ? std::string(row.Unsealed(0)) : "";
}

void Gallery::AddRejection(PersonId person, const Embedding& embedding, const std::string& jpeg) {
  database().Execute("INSERT INTO rejections (person_id, feature, jpeg) VALUES (?, ?, ?)", person,
                     sql::AsBlob(embedding), sql::Blob{jpeg});
}

void Gallery::SetRejectionEmbedding(RejectionId rejection, const Embedding& embedding) {
  database().Execute("UPDATE rejections SET feature = ? WHERE id = ?", sql::AsBlob(embedding),
                     rejection);
}

void Gallery::RemoveRejection(RejectionId rejection) {
  database().Execute("DELETE FROM rejections WHERE id = ?", rejection);
}

}  // namespace facetally
