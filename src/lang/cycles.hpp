// The virtual CPU's price for cart code. It is read off the cart's own syntax, so no optimisation
// changes stat(1).
//
// Charging every branch as it is taken would cost more than the code itself. So a function or a turn
// of a loop pays up front for its straight path and for half of each small branch, and only a large
// branch has a charge of its own.
#pragma once

#include "lang/ast.hpp"

namespace hop8 {

// For an expression whose parts have their cycles already.
int cycles_of(const Expression& expression);

// Fills in the charges of a function and its statements. Needs the tree's constants.
void place_charges(Function& function);

}  // namespace hop8
