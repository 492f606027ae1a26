// Each of these turns a node as the grammar gathers it into the form that ast.hpp describes.
#pragma once

#include "lang/syntax/ast.hpp"

namespace btlang {

// literals.cpp
Node shape_word(Node node);
Node shape_number(Node node);
Node shape_constant(Node node);
Node shape_string(Node node);
Node shape_field_format(Node node);

// precedence.cpp
Node shape_operation(Node node);

// shaping.cpp
Node shape_tuple(Node node);
Node shape_parentheses(Node node);
Node shape_collection(Node node);
Node shape_generator(Node node);
Node shape_slice(Node node);
Node shape_postfixes(Node node);
Node shape_conditional(Node node);
Node shape_declarations(Node node);

}  // namespace btlang
