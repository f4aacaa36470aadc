#include "home/webhook.h"

#include <curl/curl.h>

#include "core/liveness.h"
#include "core/name.h"
#include "util/curl_trust.h"
#include "util/sleep.h"
#include "util/stopwatch.h"
#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr std::size_t kMostPostsWaiting = 100;
constexpr double kLastPostsS = 1;  // After a stop, for the departures that it brings.

bool Admits(const std::vector<std::string>& filter, const std::string& value) {
  return filter.empty() ||
         (!value.empty() && std::ranges::count(filter, NameKey(value), NameKey) > 0);
}

std::string FilledIn(const std::string& pattern, const VisitEvent& event) {
  const Visit& visit = event.visit;
  std::string name = visit.person != 0 ? visit.name : "A stranger";
  if (visit.is_picture()) name = visit.person != 0 ? "A picture of " + name : "A picture";
  if (event.is_of_source()) name = event.kind == VisitEventKind::kTest ? "A test" : "The camera";
  const std::map<std::string, std::string> values{{"{name}", name},
                                                  {"{source}", event.visit.source},
                                                  {"{liveness}", NameOf(visit.liveness)},
                                                  {"{event}", event.name()}};
  std::string text;
  for (std::size_t at = 0; at < pattern.size();) {
    const auto value = values.find(pattern.substr(at, pattern.find('}', at) + 1 - at));
    text += value == values.end() ? pattern.substr(at, 1) : value->second;
    at += value == values.end() ? 1 : value->first.size();
  }
  return Printable(text);  // Which leaves no line break.
}

struct PostFailure {
  std::string reason;
  bool may_pass = true;
};

std::optional<PostFailure> PostOnce(const WebhookOptions& options, const VisitEvent& event,
                                    const std::function<bool()>& give_up) {
  std::shared_ptr<const std::string> picture =
      options.body == "face" ? event.visit.face : event.visit.scene;
  if (options.body == "json") picture.reset();
  const std::string body = picture ? *picture : VisitEventJson(event);
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  std::map<std::string, std::string> lines{
      {"content-type", picture ? "image/jpeg" : "application/json"}, {"expect", ""}};
  for (const auto& [name, pattern] : options.headers) lines[Lower(name)] = FilledIn(pattern, event);
  for (const auto& [name, value] : lines)
    headers.reset(curl_slist_append(headers.release(), fmt::format("{}: {}", name, value).c_str()));

  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* curl = owner.get();
  curl_easy_setopt(curl, CURLOPT_URL, MendedUrl(options.url).c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  TrustAuthorities(curl);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "facetally");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, std::lround(1000 * options.timeout_s));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(
      curl, CURLOPT_WRITEFUNCTION,
      +[](char* /*data*/, std::size_t /*size*/, std::size_t count, void* /*user*/) {
        return count;
      });
  curl_easy_setopt(
      curl, CURLOPT_XFERINFOFUNCTION,
      +[](void* ask, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return (*static_cast<const std::function<bool()>*>(ask))() ? 1 : 0;
      });
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &give_up);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
    return PostFailure{curl_easy_strerror(result)};
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2) return std::nullopt;
  return PostFailure{fmt::format("HTTP {}", status),
                     status == 408 || status == 429 || status >= 500};
}

std::string NotTold(const WebhookOptions& options, const PostFailure& failure) {
  return fmt::format("the webhook at {} was not told: {}", UrlWithoutPath(options.url),
                     failure.reason);
}

}  // namespace

Webhook::Webhook(WebhookOptions options, std::function<void(const std::string&)> on_trouble)
    : options_(std::move(options)),
      on_trouble_(std::move(on_trouble)),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

bool Webhook::Wants(const VisitEvent& event) const {
  const Visit& visit = event.visit;
  const std::string state = visit.is_known() ? "known" : "unknown";
  // A hook that waits for somebody may open a door, so it hears of pictures only if it asks to.
  if (visit.is_picture() && options_.events.empty() && !options_.people.empty()) return false;
  return Admits(options_.events, event.name()) &&
         (options_.sources.empty() || std::ranges::count(options_.sources, visit.source) > 0) &&
         Admits(options_.people, visit.name) &&
         Admits(options_.liveness, event.is_of_source() ? "" : NameOf(visit.liveness)) &&
         Admits(options_.states, event.is_of_source() ? "" : state);
}

void Webhook::Post(const VisitEvent& event) {
  if (!Wants(event)) return;
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(event);
  for (; waiting_.size() > kMostPostsWaiting; ++dropped_) waiting_.pop_front();
  filled_.notify_one();
}

void Webhook::Withdraw(PersonId person) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(waiting_, [&](const VisitEvent& event) { return event.visit.person == person; });
}

void Webhook::Work(const std::stop_token& stop) {
  std::optional<Stopwatch> stopped;
  const auto give_up = [&] {
    if (stop.stop_requested() && !stopped) stopped.emplace();
    return stopped && stopped->seconds() > kLastPostsS;
  };
  for (bool failing = false; !give_up();) {
    std::unique_lock lock(mutex_);
    if (!filled_.wait(lock, stop, [&] { return !waiting_.empty(); })) return;
    const VisitEvent event = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    std::optional<PostFailure> failure = PostOnce(options_, event, give_up);
    for (int retry = 0;
         failure && failure->may_pass && retry < options_.retries && SleepFor(1 << retry, stop);
         ++retry)
      failure = PostOnce(options_, event, give_up);
    dropped_ += failure ? 1 : 0;
    if (!std::exchange(failing, failure.has_value()) && failure)
      on_trouble_(NotTold(options_, *failure));
  }
}

std::optional<std::string> TryWebhook(const WebhookOptions& options, const std::stop_token& stop) {
  const VisitEvent test{VisitEventKind::kTest, std::chrono::system_clock::now(), {0, "facetally"}};
  const std::optional<PostFailure> failure =
      PostOnce(options, test, [&] { return stop.stop_requested(); });
  return failure ? std::optional(NotTold(options, *failure)) : std::nullopt;
}

}  // namespace facetally
