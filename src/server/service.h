#pragma once

#include <deque>
#include <mutex>
#include <stop_token>

#include "pipeline/enrolment.h"
#include "server/records.h"
#include "server/sighting_log.h"
#include "server/source_feed.h"

namespace facetally {

struct ServiceSettings {
  std::filesystem::path gallery;
  ServerOptions server;
  EnrolOptions enrol;
  TrainingOptions training;
};

// What the routes work with.
struct Service {
  Service(ServiceSettings given, const FaceModels& pack, GalleryWatch& watch,
          const std::vector<std::string>& source_names, GalleryWatch::Complaint complain)
      : settings(std::move(given)),
        models(pack),
        recogniser(watch.recogniser()),
        records(settings.gallery, watch),
        log(records, recogniser, settings.server, std::move(complain)) {
    for (const std::string& name : source_names) {
      sources.emplace_back(name, events, [this](const Visit& visit) { log.Note(visit); });
    }
  }

  const ServiceSettings settings;
  const FaceModels& models;
  const RecogniserSlot& recogniser;
  Records records;
  SightingLog log;
  EventFeed events;
  std::deque<SourceFeed> sources;
  std::mutex reading_upload;  // One at a time, so that the sources keep their share of the machine.
  std::stop_source closing;
};

}  // namespace facetally
