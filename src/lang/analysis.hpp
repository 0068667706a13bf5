// Whole-program analysis: what the cart can do to the language, and what each value can be.
#pragma once

#include "lang/ast.hpp"

namespace hop8 {

// Fills in the tree's findings and the facts of every variable and expression.
void analyse(Tree& tree);

// Whether an expression at the end of a list is sure to add exactly one value to it.
bool yields_one_value(const Tree& tree, const Expression& expression);

// Whether the cart's own code mentions a frame callback or flip.
bool names_frames(const Tree& tree);

// Whether the expression on these lines is sure to change nothing, a metamethod's doings aside.
bool is_pure(const Tree& tree, int first_line, int last_line);

}  // namespace hop8
