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
  // A value as it was written: a text, or a list of values.
  struct Value {
    std::optional<std::string> text;
    std::vector<Value> items;

    std::optional<double> Number() const;
  };
  // False if the value breaks its rule.
  using Store = std::function<bool(const Value&)>;
  // Declares the keys of one entry, which has that name, or its number in a list. It may throw.
  using Declare = std::function<void(const std::string& name, YamlFields& entry)>;

  void Add(const std::string& key, bool& value);
  void Add(const std::string& key, std::optional<bool>& value);
  void Add(const std::string& key, int& value, int min, int max);
  void Add(const std::string& key, std::optional<int>& value, int min, int max);
  void Add(const std::string& key, double& value, double min, double max);
  void Add(const std::string& key, std::optional<double>& value, double min, double max);
  void Add(const std::string& key, std::vector<float>& values);  // With spaces between them.
  // Any text, or one of `choices` if there are some.
  void Add(const std::string& key, std::string& value, std::vector<std::string> choices = {});
  // A list of the same, or just one.
  void Add(const std::string& key, std::vector<std::string>& values,
           const std::vector<std::string>& choices = {});
  // The same for texts that fit a pattern. They are added to those that `values` has.
  void AddMatching(const std::string& key, std::vector<std::string>& values, std::string rule,
                   const char* pattern);
  // `rule` completes "KEY must be ...".
  void Add(const std::string& key, std::string rule, Store store);
  // A text that no message repeats, in which ${NAME} stands for that environment variable. With a
  // pattern, it must fit that.
  void AddSecret(const std::string& key, std::string& value, std::string rule = "text",
                 const char* pattern = "");
  // Any text. One that `is_address` is a secret whose variables must be set.
  void AddPathOrAddress(const std::string& key, std::string& value,
                        bool (*is_address)(const std::string&));

  // Entries under names of the user's, or in a list. They are read last, so that they can start
  // from the other keys' values. An entry that is just a text gives that to its key `main`, which
  // no entry may lack; if that is "", every entry is just a text.
  void AddNamed(const std::string& key, std::string main, Declare declare);
  void AddListed(const std::string& key, std::string main, Declare declare);

  // `origin` names the document in messages. They return a complaint about the first environment
  // variable that is not set, since that matters only to whoever needs the value.
  std::optional<std::string> Parse(const std::string& text, const std::string& origin) const;
  std::optional<std::string> ParseFile(const std::filesystem::path& file) const;
  // For JSON from a program, which may not read the environment. An error's subject is its key.
  void ParseJson(const std::string& text) const { Parse(text, ""); }

  struct Field {
    std::string rule;
    Store try_store{};
    bool secret = false;
    bool (*is_address)(const std::string&) = nullptr;
    Declare declare{};
    bool listed = false;
    std::string main{};
  };
  const std::map<std::string, Field>& fields() const { return fields_; }

 private:
  std::map<std::string, Field> fields_;
};

}  // namespace facetally
