// The part of Translator for terms that are numbers.
#include <algorithm>

#include "runtime/compile/table_encoding.hpp"
#include "runtime/compile/translator.hpp"

namespace btlang {

View Translator::view_of(Term term, Target target) {
  const Op op = terms_->op(term);
  if (op == Op::Variable) return {Var::at(terms_->variable_index(term))};
  if (op == Op::Constant) return builder_->constant(terms_->numbers(term)[0]);
  if (is_logical(term)) return builder_->view_of(lit_of(term));
  if (!memos_[term.id].known) {
    const View view = define(term, target);
    memos_[term.id] = {static_cast<std::uint32_t>(views_.size()), kBothWays, true};
    views_.push_back(view);
  }
  return views_[memos_[term.id].lit_or_view];
}

std::vector<View> Translator::views_of(std::span<const Term> terms) {
  std::vector<View> views;
  views.reserve(terms.size());
  for (const Term term : terms) views.push_back(view_of(term));
  return views;
}

View Translator::define(Term term, Target target) {
  ProblemBuilder& builder = *builder_;
  const auto operands = terms_->operands(term);
  switch (terms_->op(term)) {
    case Op::Sum: {
      LinearForm form;
      add_sum(form, term, 1, kBothWays);
      return view_of_form(builder, std::move(form), terms_->bounds(term));
    }
    case Op::Max: return add_maximum(builder, views_of(operands), target);
    case Op::Min: {
      std::vector<View> items = views_of(operands);
      for (View& item : items) item = -item;
      return -add_maximum(builder, std::move(items), target ? Target(-*target) : target);
    }
    case Op::Choice: {
      const Lit chooser = lit_of(operands[0]);
      const std::vector<View> branches = views_of(operands.subspan(1));
      return add_choice(builder, chooser, branches[0], branches[1], target);
    }
    case Op::Element: {
      const View index = index_of(operands[0]);
      const auto items = operands.subspan(1);
      // Items that the index cannot reach are never translated.
      const auto key = [&](Int value) { return std::clamp<Int>(value, 0, std::ssize(items) - 1); };
      std::vector<View> views(items.size(), builder.constant(0));
      for (Int at = key(builder.min(index)), last = key(builder.max(index)); at <= last; ++at)
        views[at] = view_of(items[at]);
      return add_element(builder, index, std::move(views), target);
    }
    case Op::Lookup: {
      const ConstantTable& table = terms_->table(terms_->numbers(term));
      std::vector<Int> values(table.size());
      for (std::size_t key = 0; key < values.size(); ++key) values[key] = table[key];
      return add_lookup(builder, index_of(operands[0]), std::move(values), target);
    }
    case Op::Product:
    case Op::Quotient:
    case Op::Remainder:
    case Op::Power:
    case Op::Abs: return add_arithmetic(builder, term, views_of(operands), target);
    case Op::Constant:
    case Op::Variable:
    case BTLANG_CONDITION_OPS: break;
  }
  throw std::logic_error("this term needs no definition");
}

// A row and a column make an index by a sum, through which only bounds would pass. For learning, a table also
// ties each pair of them to the index.
View Translator::index_of(Term term) {
  const bool fresh = !memos_[term.id].known;
  const View index = view_of(term);
  const auto operands = terms_->operands(term);
  if (!builder_->learning() || !fresh || terms_->op(term) != Op::Sum || operands.size() != 2) return index;
  const auto numbers = terms_->numbers(term);
  const std::array items{view_of(operands[0]), view_of(operands[1]), index};
  const Wide cells = Wide{saturate(builder_->size(items[0]))} * saturate(builder_->size(items[1]));
  if (cells > builder_->parameters().rows_tabulated ||
      std::ranges::any_of(items, [&](View item) { return builder_->fixed(item); })) {
    return index;
  }
  std::vector<Int> rows;
  for (const Int row : builder_->domain(items[0]).values()) {
    for (const Int column : builder_->domain(items[1]).values()) {
      rows.insert(rows.end(),
                  {row, column, saturate(Wide{numbers[0]} * row + Wide{numbers[1]} * column + numbers[2])});
    }
  }
  add_table(*builder_, items, rows);
  return index;
}

void Translator::add_sum(LinearForm& form, Term sum, Int factor, Need need) {
  const auto operands = terms_->operands(sum);
  const auto numbers = terms_->numbers(sum);
  form.add(Wide{factor} * numbers.back());
  for (std::size_t at = 0; at < operands.size(); ++at) {
    add_term(form, operands[at], factor * numbers[at], need, is_private(operands[at]));
  }
}

void Translator::add_term(LinearForm& form, Term term, Int weight, Need need, bool open_sum) {
  // Small enough that weights can be multiplied, and later added up, without overflow.
  constexpr Wide kLargestOpenedWeight = Wide{1} << 40U;
  const auto scales = [&](Int number) { return magnitude(Wide{weight} * number) <= kLargestOpenedWeight; };
  if (is_logical(term)) {
    form.add(weight, lit_of(term, weight > 0 ? need : flipped(need)));
  } else if (open_sum && terms_->op(term) == Op::Sum && std::ranges::all_of(terms_->numbers(term), scales)) {
    add_sum(form, term, weight, need);
  } else {
    form.add(weight, view_of(term));
  }
}

Objective Translator::objective_of(Term term, bool maximize) {
  LinearForm form;
  add_term(form, term, maximize ? -1 : 1, kWhenLitFalse, true);
  const Interval bounds = terms_->bounds(term);
  const auto relation = builder_->learning() ? Linear::Relation::AtMost : Linear::Relation::Equal;
  Linear linear = form.normalised(*builder_);
  View value;
  if (memos_[term.id].known && !is_logical(term)) {
    value = maximize ? -view_of(term) : view_of(term);
  } else {
    value = view_of_form(*builder_, form, maximize ? Interval{-bounds.max, -bounds.min} : bounds, relation);
  }
  return {value, std::move(linear.sum), -linear.bound};
}

}  // namespace btlang
