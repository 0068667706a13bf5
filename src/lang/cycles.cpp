#include "lang/cycles.hpp"

#include <algorithm>
#include <cstdlib>

namespace hop8 {
namespace {

constexpr int kInstruction = 2;
constexpr int kCallCycles = 4;
constexpr int kLargeBranch = 64;
// An empty loop must still reach the runaway limit within seconds.
constexpr int kLeastTurn = 6;

int cycles_of_all(std::span<Expression* const> expressions) {
  int cycles = 0;
  for (const Expression* expression : expressions) cycles += expression != nullptr ? expression->cycles : 0;
  return cycles;
}

struct Price {
  int cycles = 0;  // owed up front by whatever holds this code
  bool may_break = false;
  bool may_leave = false;  // by return or goto
};

Price price_of(const Block& block);

// What a stretch that may not run owes up front. A large one is charged when it starts instead.
int branch_share(int cycles, Statement& first) {
  if (cycles < kLargeBranch) return cycles / 2;
  first.cycles_before += cycles;
  return 0;
}

Price price_of_if(Statement& branch) {
  Price price;
  for (size_t clause = branch.blocks.size(); clause-- > 0;) {
    const Block& block = branch.blocks[clause];
    const Price body = price_of(block);
    const int share = block.empty() ? 0 : branch_share(body.cycles, *block.front());
    const bool is_else = clause == branch.values.size();
    price.cycles =
        is_else ? 2 * share : branch.values[clause]->cycles + kInstruction + share + price.cycles / 2;
    price.may_break |= body.may_break;
    price.may_leave |= body.may_leave;
  }
  return price;
}

Price price_of_loop(Statement& loop) {
  const Price body = price_of(loop.blocks[0]);
  const int header = cycles_of_all(loop.values);
  const bool is_for = loop.kind == Statement::Kind::kNumericFor || loop.kind == Statement::Kind::kGenericFor;
  const int step = loop.kind == Statement::Kind::kGenericFor ? 4 * kCallCycles : kInstruction;
  loop.cycles_per_turn = std::max(body.cycles + step + (is_for ? 0 : header), kLeastTurn);
  if (loop.kind == Statement::Kind::kNumericFor && !body.may_break && !body.may_leave && !loop.names_pacing) {
    const Expression& stride = *loop.values[2];
    const Expression& literal = stride.kind == Expression::Kind::kUnary ? *stride.right : stride;
    loop.is_prepaid =
        stride.is_constant && literal.kind == Expression::Kind::kNumber && std::abs(stride.facts.low) >= 1;
  }
  return {is_for ? header + 2 * kInstruction : 0, false, body.may_leave};
}

Price price_of(Statement& statement) {
  using enum Statement::Kind;
  const int values = cycles_of_all(statement.values);
  switch (statement.kind) {
    case kIf:
      return price_of_if(statement);
    case kDo:
      return price_of(statement.blocks[0]);
    case kWhile:
    case kRepeat:
    case kNumericFor:
    case kGenericFor:
      return price_of_loop(statement);
    case kBreak:
      return {kInstruction, true, false};
    case kGoto:
      return {kInstruction, false, true};
    case kReturn:
      return {values + kInstruction * static_cast<int>(statement.values.size()), false, true};
    case kLabel:
      return {};
    default:
      return {std::max(values + cycles_of_all(statement.targets), 1)};
  }
}

Price price_of(const Block& block) {
  Price rest;
  for (size_t index = block.size(); index-- > 0;) {
    Statement& statement = *block[index];
    if (statement.kind == Statement::Kind::kLabel && statement.label->is_loop) {
      statement.cycles_per_turn = std::max(rest.cycles, kLeastTurn);
      rest.cycles = 0;
    }
    const Price own = price_of(statement);
    if ((own.may_break || own.may_leave) && index + 1 < block.size())
      rest.cycles = branch_share(rest.cycles, *block[index + 1]);
    rest = {rest.cycles + own.cycles, rest.may_break || own.may_break, rest.may_leave || own.may_leave};
  }
  return rest;
}

}  // namespace

int cycles_of(const Expression& expression) {
  using enum Expression::Kind;
  const int left = expression.left != nullptr ? expression.left->cycles : 0;
  const int right = expression.right != nullptr ? expression.right->cycles : 0;
  const int parts = left + right + cycles_of_all(expression.list);
  const int items = static_cast<int>(expression.list.size());
  switch (expression.kind) {
    case kLiteral:
    case kNumber:
    case kString:
    case kParen:
      return parts;
    case kVariable:
      return expression.variable->scope == Variable::Scope::kGlobal ? kInstruction : 0;
    case kAnd:
    case kOr:
      return left + kInstruction / 2 + right / 2;
    case kCall:
    case kMethodCall:
      return parts + kCallCycles + items;
    case kTable:
    case kConcat:
      return parts + kInstruction + items;
    case kArithmetic: {
      const bool is_cheap = expression.operation <= Arithmetic::kSubtract || is_bitwise(expression.operation);
      return parts + (is_cheap ? 1 : kInstruction);
    }
    default:
      return parts + kInstruction;
  }
}

void place_charges(Function& function) { function.cycles = price_of(function.body).cycles + kInstruction; }

}  // namespace hop8
