#include "core/yaml_fields.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <set>
#include <utility>

#include <iterator>
#include <sstream>

#include "core/error.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxBytes = 1 << 20;

using Fields = std::map<std::string, YamlFields::Field>;

template <typename Number, typename Target>
YamlFields::Field NumberField(const char* kind, Target& target, Number min, Number max) {
  return {fmt::format("{} from {} to {}", kind, min, max),
          [&target, min, max](const std::string& text) {
            // Not yaml-cpp's conversion, which reads 010 as eight.
            Number value{};
            const char* end = text.data() + text.size();
            const auto parsed =
                std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
            const bool good =
                parsed.ec == std::errc() && parsed.ptr == end && value >= min && value <= max;
            if (good) target = value;
            return good;
          }};
}

// The keys directly under `prefix`, which is empty or ends in a dot.
std::set<std::string> KeysUnder(const Fields& fields, const std::string& prefix) {
  std::set<std::string> keys;
  for (const auto& [key, field] : fields) {
    if (key.starts_with(prefix)) {
      keys.insert(key.substr(prefix.size(), key.find('.', prefix.size()) - prefix.size()));
    }
  }
  return keys;
}

class Reader {
 public:
  Reader(const Fields& fields, const std::string& origin) : fields_(fields), origin_(origin) {}

  // Recurses only into declared sections, so no document can make it go deep.
  void ReadSection(const YAML::Node& section, const std::string& prefix) {
    if (section.IsNull()) return;
    const std::set<std::string> allowed = KeysUnder(fields_, prefix);
    if (!section.IsMap()) {
      Refuse(section, fmt::format("expected 'key: value' lines here; the keys are {}",
                                  fmt::join(allowed, ", ")));
    }
    for (const auto& entry : section) {
      const std::string key = prefix + entry.first.Scalar();
      if (!allowed.contains(entry.first.Scalar())) {
        Refuse(entry.first, fmt::format("unknown key '{}'; the keys here are {}", key,
                                        fmt::join(allowed, ", ")));
      }
      if (!seen_.insert(key).second) Refuse(entry.first, key + " is given twice; keep one");
      const auto field = fields_.find(key);
      if (field == fields_.end()) {
        ReadSection(entry.second, key + ".");
      } else if (!entry.second.IsScalar()) {
        Refuse(entry.first, fmt::format("{} must be {}", key, field->second.rule));
      } else if (!field->second.try_store(entry.second.Scalar())) {
        Refuse(entry.first, fmt::format("{} must be {}, not '{}'", key, field->second.rule,
                                        entry.second.Scalar()));
      }
    }
  }

 private:
  [[noreturn]] void Refuse(const YAML::Node& at, const std::string& why) const {
    throw BadInput("{}:{}: {}", origin_, at.Mark().line + 1, why);
  }

  const Fields& fields_;
  const std::string& origin_;
  std::set<std::string> seen_;
};

}  // namespace

void YamlFields::Add(const std::string& key, std::vector<float>& values) {
  fields_[key] = {"numbers with spaces between them", [&values](const std::string& text) {
                    std::istringstream numbers(text);
                    numbers.imbue(std::locale::classic());
                    values.assign(std::istream_iterator<float>(numbers), {});
                    return numbers.eof();
                  }};
}

void YamlFields::Add(const std::string& key, bool& value) {
  fields_[key] = {"true or false", [&value](const std::string& text) {
                    return YAML::convert<bool>::decode(YAML::Node(text), value);
                  }};
}

void YamlFields::Add(const std::string& key, int& value, int min, int max) {
  fields_[key] = NumberField("a whole number", value, min, max);
}

void YamlFields::Add(const std::string& key, double& value, double min, double max) {
  fields_[key] = NumberField("a number", value, min, max);
}

void YamlFields::Add(const std::string& key, std::optional<double>& value, double min, double max) {
  fields_[key] = NumberField("a number", value, min, max);
}

void YamlFields::Add(const std::string& key, std::string& value, std::vector<std::string> choices) {
  std::string rule = choices.empty() ? "text" : fmt::format("one of {}", fmt::join(choices, ", "));
  fields_[key] = {std::move(rule), [&value, choices = std::move(choices)](const std::string& text) {
                    const bool good = choices.empty() || std::ranges::count(choices, text) > 0;
                    if (good) value = text;
                    return good;
                  }};
}

void YamlFields::Parse(const std::string& text, const std::string& origin) const {
  try {
    Reader reader(fields_, origin);
    for (const YAML::Node& document : YAML::LoadAll(text)) reader.ReadSection(document, "");
  } catch (const YAML::Exception& error) {
    throw BadInput("{}:{}: not valid YAML ({}); indent with spaces and write 'key: value'", origin,
                   error.mark.line + 1, error.msg);
  }
}

void YamlFields::ParseFile(const std::filesystem::path& file) const {
  std::ifstream in(file, std::ios::binary);
  std::string text(kMaxBytes + 1, '\0');
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxBytes) throw BadInput("{} is over the limit of 1 MiB", file.string());
  if (!in.eof()) {
    throw MakeError(errno == ENOENT ? ErrorKind::kMissingFile : ErrorKind::kBadInput,
                    "cannot read {}: {}; check the path", file.string(), std::strerror(errno));
  }
  Parse(text, file.string());
}

}  // namespace facetally
