// What remains of a constraint on a graph: how the decided part joins the places where it can still grow.
// Which way it takes between them does not matter, so a narrow graph has few different subproblems.
#pragma once

#include "runtime/search/count/key.hpp"
#include "runtime/store/packed/domains.hpp"

namespace btlang {

// For a Circuit that skips no node.
void add_remainder_of(const Circuit& circuit, const Domains& domains, Key& key);
void add_remainder_of(const Connected& connected, const Domains& domains, Key& key);
void add_remainder_of(const SingleLoop& loop, const Domains& domains, Key& key);

}  // namespace btlang
