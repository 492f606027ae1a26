#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

#include "lang/error.hpp"
#include "lang/syntax/ast.hpp"
#include "lang/value/distinct_values.hpp"

namespace btlang {

// The tables and JSON that a spec has loaded, kept to find cells that would change its answer unseen.
// The checks throw Error for a near miss: a word from the data that differs from what it is compared with
// only in letter case, or in spaces or a full stop at its ends. A spelling that the spec or a domain names is
// meant.
class LoadedData {
 public:
  explicit LoadedData(const std::deque<Node>& trees) : trees_(&trees) {}

  // Gives the contents back.
  Value add_file(std::string file, Value contents);
  void add_domain(const Alphabet& alphabet);
  // The parts that are cut out of a string come from where it does.
  void add_parts(const Value& whole, const Value& parts);

  // For two strings that differ.
  void check_unequal(const Value& left, const Value& right);
  // For a constant that is looked for in a list of constants.
  void check_among(const Value& item, const Value& list) {
    if (!files_.empty()) check_strings_among(item, list);
  }
  // For a string that is no substring of the text.
  void check_inside(const Value& word, const Value& text);

  // For a number that Value::is_spelt_twice, and that is used as a key.
  [[nodiscard]] Error spelt_twice_error(const Value& number) const;

 private:
  struct File {
    std::string name;
    Value contents;
  };

  struct Spelling {
    Value text;
    std::uint64_t files = 0;  // A bit for each that holds it. Files from the last bit on share that one.
    bool is_named = false;
  };

  void update_index();
  void index_literals(const Node& node);
  void index_strings(const Value& value, const Spelling& source);
  // Spellings that are near misses of each other have one group.
  std::vector<Spelling>& group_of(const Value& string);
  Spelling spelling_of(const Value& string);
  void check_strings_among(const Value& item, const Value& list);
  void check_near_miss(const Value& left, const Value& right);

  const std::deque<Node>* trees_;
  std::vector<File> files_;
  std::unordered_set<const Alphabet*> domains_;

  // The index is made when a comparison first needs it, so that a spec which compares no strings pays
  // nothing.
  std::size_t indexed_trees_ = 0;
  std::size_t indexed_files_ = 0;
  std::vector<Value> unindexed_domains_;
  const void* last_keys_ = nullptr;  // The rows of a table share their keys.
  DistinctValues folded_words_;
  std::vector<std::vector<Spelling>> groups_;
};

}  // namespace btlang
