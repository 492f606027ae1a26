#pragma once

#include <string>

#include "lang/value/value.hpp"

namespace btlang {

// A constant as it is written in a spec: strings in quotes, lists in [ ], maps in { }.
std::string to_literal(const Value& value);

// What `str` gives: a string as it is, anything else as its literal.
std::string to_text(const Value& value);
void append_text(std::string& text, const Value& value);

// A key as JSON and CSV have it: a tuple's parts are joined by commas.
std::string key_text(const Value& key);

// Appends a short form for messages, with pairs and triples in ( ) and long values cut off.
// `name_symbol` writes what depends on variables.
using SymbolNamer = std::function<void(std::string&, const Symbol&)>;
void append_brief(std::string& text, const Value& value, const SymbolNamer& name_symbol = {});
std::string brief(const Value& value);

// For messages: "the number 3", "the string \"a\"", "a list", "a condition on variables".
std::string describe(const Value& value);

}  // namespace btlang
