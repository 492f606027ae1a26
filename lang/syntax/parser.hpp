#pragma once

#include "lang/source.hpp"
#include "lang/syntax/ast.hpp"

namespace btlang {

// All three throw Error. The source must outlive the nodes.

// A Block of all the statements.
Node parse_file(const Source& source);
// The whole source as one expression.
Node parse_expression(const Source& source);
// The one statement that starts at this byte.
Node parse_statement_at(const Source& source, std::size_t offset);

}  // namespace btlang
