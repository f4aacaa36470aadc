#include "util/yaml_fields.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <charconv>
#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "util/error.h"
#include "util/text.h"
#include "util/url.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxBytes = 1 << 20;
constexpr std::size_t kMaxEntries = 256;  // Of a list, at each of its levels.
constexpr int kMaxListDepth = 3;
constexpr std::size_t kMaxValues = 100'000;  // Aliases can make a short text stand for many.

using Fields = std::map<std::string, YamlFields::Field>;
using Value = YamlFields::Value;

// Not yaml-cpp's conversion, which reads 010 as eight.
template <typename Number>
std::optional<Number> NumberIn(const Value& value) {
  const std::string text = value.text.value_or("");
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

template <typename Number, typename Target>
YamlFields::Field NumberField(const char* kind, Target& target, Number min, Number max) {
  return {fmt::format("{} from {} to {}", kind, min, max), [&target, min, max](const Value& value) {
            const std::optional<Number> number = NumberIn<Number>(value);
            if (!number || !(*number >= min && *number <= max)) return false;
            target = Number{*number};
            return true;
          }};
}

bool IsChoice(const Value& value, const std::vector<std::string>& choices) {
  return value.text && (choices.empty() || std::ranges::count(choices, *value.text) > 0);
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

// What all the readers of one text share.
struct Document {
  std::string origin;  // Empty for values that a program gave.
  std::optional<std::string> unset{};
  std::size_t values = 0;

  std::string Say(const YAML::Node& at, const std::string& why) const {
    if (origin.empty()) return WithoutUrlSecrets(why);
    return fmt::format("{}:{}: {}", origin, at.Mark().line + 1, WithoutUrlSecrets(why));
  }
  [[noreturn]] void Refuse(const YAML::Node& at, const std::string& why,
                           const std::string& key = "") const {
    throw Error(ErrorKind::kBadInput, Say(at, why), {key});
  }
};

class Reader {
 public:
  // `path` leads to these fields, in messages.
  Reader(const Fields& fields, Document& document, std::string path = "")
      : fields_(fields), document_(document), path_(std::move(path)) {}

  // Recurses only into declared sections, so no document can make it go deep.
  void ReadSection(const YAML::Node& section, const std::string& prefix) {
    if (section.IsNull()) return;
    const std::set<std::string> allowed = KeysUnder(fields_, prefix);
    if (!section.IsMap()) {
      document_.Refuse(section, fmt::format("expected 'key: value' lines here; the keys are {}",
                                            fmt::join(allowed, ", ")));
    }
    for (const auto& entry : section) {
      const std::string& name = entry.first.Scalar();
      const std::string key = prefix + name;
      if (!allowed.contains(name)) RefuseKey(entry.first, prefix, allowed);
      if (!seen_.insert(key).second)
        document_.Refuse(entry.first, path_ + key + " is given twice; keep one");
      const auto field = fields_.find(key);
      if (field == fields_.end()) {
        ReadSection(entry.second, key + ".");
      } else if (field->second.declare) {
        entries_.emplace_back(key, entry.second);
      } else {
        ReadValue(key, entry.first, entry.second);
      }
    }
  }

  void ReadEntries() {
    for (const auto& [key, node] : entries_) {
      const YamlFields::Field& field = fields_.at(key);
      if (node.IsNull()) continue;
      if (!(field.listed ? node.IsSequence() : node.IsMap()) || node.size() > kMaxEntries)
        document_.Refuse(
            node, fmt::format("{}{} must be at most {} {}", path_, key, kMaxEntries, field.rule));
      std::set<std::string> names;
      for (const auto& entry : node) {
        const YAML::Node& at = field.listed ? static_cast<const YAML::Node&>(entry) : entry.first;
        const std::string name = field.listed ? std::to_string(names.size() + 1) : at.Scalar();
        if (!names.insert(name).second)
          document_.Refuse(at, fmt::format("{}{}.{} is given twice; keep one", path_, key, name));
        ReadEntry(field, fmt::format("{}{}.{}", path_, key, name), name, at,
                  field.listed ? at : entry.second);
      }
    }
  }

 private:
  // What follows a colon without a space is read as a part of the key, and may be a password.
  [[noreturn]] void RefuseKey(const YAML::Node& at, const std::string& prefix,
                              const std::set<std::string>& allowed) const {
    const std::size_t colon = at.Scalar().find(':');
    const std::string key = path_ + prefix + at.Scalar().substr(0, colon);
    if (colon != std::string::npos)
      document_.Refuse(at, fmt::format("put a space after the colon of '{}'", key));
    document_.Refuse(
        at, fmt::format("unknown key '{}'; the keys here are {}", key, fmt::join(allowed, ", ")));
  }

  void ReadEntry(const YamlFields::Field& field, const std::string& path, const std::string& name,
                 const YAML::Node& at, const YAML::Node& body) {
    YamlFields own;
    if (const std::optional<Error> failure = FailureOf([&] { field.declare(name, own); }))
      document_.Refuse(at, failure->what(), path);
    Reader reader(own.fields(), document_, field.main.empty() ? path : path + ".");
    if (body.IsScalar() || field.main.empty()) return reader.ReadValue(field.main, at, body);
    reader.ReadSection(body, "");
    if (!reader.seen_.contains(field.main))
      document_.Refuse(at, fmt::format("{} needs a {}", path, field.main));
    reader.ReadEntries();
  }

  void ReadValue(const std::string& key, const YAML::Node& at, const YAML::Node& node) {
    const YamlFields::Field& field = fields_.at(key);
    std::optional<Value> value = ValueOf(node, 0);
    if (value && value->text && !document_.origin.empty()) {
      const bool is_address = field.is_address != nullptr && field.is_address(*value->text);
      if ((field.secret || is_address) && !Expand(*value->text, at, is_address)) return;
    }
    if (value && field.try_store(*value)) return;
    const bool shown = node.IsScalar() && !field.secret;
    document_.Refuse(at,
                     fmt::format("{}{} must be {}{}", path_, key, field.rule,
                                 shown ? ", not '" + node.Scalar() + "'" : ""),
                     path_ + key);
  }

  std::optional<Value> ValueOf(const YAML::Node& node, int depth) {
    if (++document_.values > kMaxValues)
      document_.Refuse(node, fmt::format("there are over {} values", kMaxValues));
    if (node.IsScalar()) return Value{node.Scalar(), {}};
    if (!node.IsSequence() || depth == kMaxListDepth || node.size() > kMaxEntries)
      return std::nullopt;
    Value list;
    for (const YAML::Node& item : node) {
      std::optional<Value> value = ValueOf(item, depth + 1);
      if (!value) return std::nullopt;
      list.items.push_back(std::move(*value));
    }
    return list;
  }

  // False if a variable is not set.
  bool Expand(std::string& text, const YAML::Node& at, bool required) {
    for (std::size_t open = 0, close = 0; (open = text.find("${", open)) != std::string::npos &&
                                          (close = text.find('}', open)) != std::string::npos;) {
      const std::string name = text.substr(open + 2, close - open - 2);
      const char* value = std::getenv(name.c_str());
      if (value == nullptr) {
        const std::string complaint = fmt::format("the environment variable {} is not set", name);
        if (required) document_.Refuse(at, complaint);
        document_.unset = document_.unset.value_or(document_.Say(at, complaint));
        return false;
      }
      text.replace(open, close + 1 - open, value);
      open += std::strlen(value);
    }
    return true;
  }

  const Fields& fields_;
  Document& document_;
  const std::string path_;
  std::set<std::string> seen_;
  std::vector<std::pair<std::string, YAML::Node>> entries_;
};

// The parser's own words do not tell of what cannot be seen, or came along with a paste.
std::string SyntaxAdvice(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("```")) return "take out the lines of backticks";
  if (has("\n\t")) return "indent with spaces, not tabs";
  if (has("\u00A0")) return "replace the no-break spaces with plain ones";
  if (has("\r") && !has("\n")) return "save it with LF or CRLF line ends, not CR";
  return std::string("indent with spaces and write 'key: value'") +
         (has("${") ? ", with quotes round a value that holds ${...}" : "");
}

}  // namespace

std::optional<double> YamlFields::Value::Number() const { return NumberIn<double>(*this); }

void YamlFields::Add(const std::string& key, std::string rule, Store store) {
  fields_[key] = {std::move(rule), std::move(store)};
}

void YamlFields::Add(const std::string& key, std::vector<float>& values) {
  Add(key, "numbers with spaces between them", [&values](const Value& value) {
    std::istringstream numbers(value.text.value_or("none"));
    numbers.imbue(std::locale::classic());
    values.assign(std::istream_iterator<float>(numbers), {});
    return numbers.eof();
  });
}

void YamlFields::Add(const std::string& key, bool& value) {
  Add(key, "true or false", [&value](const Value& given) {
    return YAML::convert<bool>::decode(YAML::Node(given.text.value_or("")), value);
  });
}

void YamlFields::Add(const std::string& key, std::optional<bool>& value) {
  Add(key, "true or false", [&value](const Value& given) {
    return YAML::convert<bool>::decode(YAML::Node(given.text.value_or("")), value.emplace());
  });
}

void YamlFields::Add(const std::string& key, int& value, int min, int max) {
  fields_[key] = NumberField("a whole number", value, min, max);
}

void YamlFields::Add(const std::string& key, std::optional<int>& value, int min, int max) {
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
  Add(key, std::move(rule), [&value, choices = std::move(choices)](const Value& given) {
    value = given.text.value_or("");
    return IsChoice(given, choices);
  });
}

void YamlFields::Add(const std::string& key, std::vector<std::string>& values,
                     const std::vector<std::string>& choices) {
  Add(key,
      choices.empty() ? "a list of texts"
                      : fmt::format("a list of some of {}", fmt::join(choices, ", ")),
      [&values, choices](const Value& given) {
        values.clear();
        return std::ranges::all_of(given.text ? std::vector{given} : given.items,
                                   [&](const Value& item) {
                                     values.push_back(item.text.value_or(""));
                                     return IsChoice(item, choices);
                                   });
      });
}

void YamlFields::AddMatching(const std::string& key, std::vector<std::string>& values,
                             std::string rule, const char* pattern) {
  Add(key, std::move(rule), [&values, pattern](const Value& given) {
    return std::ranges::all_of(
        given.text ? std::vector{given} : given.items, [&](const Value& item) {
          return FitsPattern(pattern, values.emplace_back(item.text.value_or("")));
        });
  });
}

void YamlFields::AddSecret(const std::string& key, std::string& value, std::string rule,
                           const char* pattern) {
  Add(key, std::move(rule), [&value, pattern](const Value& given) {
    value = given.text.value_or("");
    return given.text && FitsPattern(pattern, value);
  });
  fields_[key].secret = true;
}

void YamlFields::AddPathOrAddress(const std::string& key, std::string& value,
                                  bool (*is_address)(const std::string&)) {
  Add(key, value);
  fields_[key].is_address = is_address;
}

void YamlFields::AddNamed(const std::string& key, std::string main, Declare declare) {
  fields_[key] = {
      .rule = "lines like 'name: ...'", .declare = std::move(declare), .main = std::move(main)};
}

void YamlFields::AddListed(const std::string& key, std::string main, Declare declare) {
  fields_[key] = {.rule = fmt::format("lines like '- {}: ...'", main),
                  .declare = std::move(declare),
                  .listed = true,
                  .main = std::move(main)};
}

std::optional<std::string> YamlFields::Parse(const std::string& text,
                                             const std::string& origin) const {
  Document document{origin};
  try {
    Reader reader(fields_, document);
    for (const YAML::Node& part : YAML::LoadAll(text)) reader.ReadSection(part, "");
    reader.ReadEntries();
  } catch (const YAML::Exception& error) {
    throw BadInput("{}:{}: not valid YAML ({}); {}", origin, error.mark.line + 1, error.msg,
                   SyntaxAdvice(text));
  }
  return document.unset;
}

std::optional<std::string> YamlFields::ParseFile(const std::filesystem::path& file) const {
  std::ifstream in(file, std::ios::binary);
  std::string text(kMaxBytes + 1, '\0');
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxBytes) throw BadInput("{} is over the limit of 1 MiB", file.string());
  if (!in.eof()) {
    throw MakeError(errno == ENOENT ? ErrorKind::kMissingFile : ErrorKind::kBadInput,
                    "cannot read {}: {}; check the path", file.string(), std::strerror(errno));
  }
  return Parse(text, file.string());
}

}  // namespace facetally
