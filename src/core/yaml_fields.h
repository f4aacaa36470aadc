#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace facetally {

// Reads a YAML document of nested keys into variables, strictly. Declare each key by its dotted
// path, then parse: an unknown or repeated key, or a bad value, throws with the file, the line and
// the rule. A key that the document leaves out keeps its variable's value.
class YamlFields {
 public:
  void Add(const std::string& key, bool& value);
  void Add(const std::string& key, int& value, int min, int max);
  void Add(const std::string& key, double& value, double min, double max);
  void Add(const std::string& key, std::optional<double>& value, double min, double max);
  void Add(const std::string& key, std::vector<float>& values);  // With spaces between them.
  // Any text, or one of `choices` if there are some.
  void Add(const std::string& key, std::string& value, std::vector<std::string> choices = {});

  // `origin` names the document in messages.
  void Parse(const std::string& text, const std::string& origin) const;
  void ParseFile(const std::filesystem::path& file) const;

  struct Field {
    std::string rule;                                   // Completes "KEY must be ...".
    std::function<bool(const std::string&)> try_store;  // False if the value breaks the rule.
  };

 private:
  std::map<std::string, Field> fields_;
};

}  // namespace facetally
