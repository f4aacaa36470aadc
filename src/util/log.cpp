#include "util/log.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>

#include <mutex>

#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn};

spdlog::level::level_enum LevelOf(LogLevel level) {
  return kLevels.at(static_cast<std::size_t>(level));
}

class HandlerSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void Set(LogHandler handler) {
    const std::scoped_lock lock(mutex_);
    handler_ = std::move(handler);
  }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (!handler_) return;
    const auto level = std::ranges::find(kLevels, message.level) - kLevels.begin();
    handler_(static_cast<LogLevel>(level), {message.payload.data(), message.payload.size()});
  }
  void flush_() override {}

 private:
  LogHandler handler_;
};

struct Logger {
  Logger() { logger.set_level(spdlog::level::off); }

  std::shared_ptr<HandlerSink> sink = std::make_shared<HandlerSink>();
  spdlog::logger logger{"facetally", sink};
};

// Never destroyed, since a host may exit while one of our threads is logging.
Logger& TheLogger() {
  static auto* const kLogger = new Logger;
  return *kLogger;
}

}  // namespace

void SetLogHandler(LogHandler handler, LogLevel least) {
  TheLogger().logger.set_level(handler ? LevelOf(least) : spdlog::level::off);
  TheLogger().sink->Set(std::move(handler));
}

bool log::Wants(LogLevel level) { return TheLogger().logger.should_log(LevelOf(level)); }

void log::Write(LogLevel level, std::string_view line) {
  if (!Wants(level)) return;
  std::string text = Replaced(Replaced(std::string(line), "\r", ""), "\n", " ");
  text.erase(text.find_last_not_of(' ') + 1);
  TheLogger().logger.log(LevelOf(level), WithoutUrlSecrets(Printable(text)));
}

}  // namespace facetally
