#include "runtime/local_search/routing/residual.hpp"

#include <algorithm>
#include <array>

#include "runtime/model/meaning.hpp"

namespace btlang::local {
namespace {

constexpr Wide kLargest = Wide{1} << 52U;
// Shared terms are walked once for each use, so the walk is cut short.
constexpr int kMostVisits = 200;

struct Affine {
  struct Part {
    VariableId variable;
    Int coefficient;
  };

  Int constant = 0;
  std::size_t size = 0;
  std::array<Part, 3> parts{};

  // False if the result has too many parts, or too large ones.
  bool add(const Affine& other, Int factor) {
    const Wide sum = constant + (Wide{factor} * other.constant);
    constant = static_cast<Int>(sum);
    for (const auto [variable, coefficient] : std::span(other.parts).first(other.size)) {
      std::size_t at = 0;
      while (at < size && parts[at].variable != variable) ++at;
      if (at == parts.size() || magnitude(Wide{factor} * coefficient) > kLargest) return false;
      if (at == size) parts[size++] = {variable, 0};
      parts[at].coefficient += factor * coefficient;
      if (parts[at].coefficient == 0) parts[at] = parts[--size];
    }
    return magnitude(sum) <= kLargest;
  }
};

// The greatest of a few affine forms.
struct Maximum {
  std::size_t size = 1;
  std::array<Affine, 2> pieces{};

  [[nodiscard]] std::optional<Int> constant() const {
    return size == 1 && pieces[0].size == 0 ? std::optional(pieces[0].constant) : std::nullopt;
  }
};

Maximum constant_form(Int value) { return {1, {Affine{value}}}; }

class Reducer {
 public:
  Reducer(const LocalModel& model, VariableId variable, Int value, std::vector<Difference>& differences)
      : model_(&model),
        terms_(&model.terms),
        variable_(variable),
        value_(value),
        differences_(&differences) {}

  Residual condition(Term term) {
    if (--visits_left_ < 0) return Residual::Unknown;
    const Op op = terms_->op(term);
    if (op == Op::And || op == Op::Or) return junction(term, op == Op::Or);
    if (op == Op::AtMost || op == Op::IsZero) return comparison(term, op == Op::IsZero);
    const auto form = number(term);
    if (!form || !form->constant()) return Residual::Unknown;
    return form->constant() != 0 ? Residual::Holds : Residual::Fails;
  }

 private:
  Residual junction(Term term, bool is_or) {
    const Residual deciding = is_or ? Residual::Holds : Residual::Fails;
    const std::size_t before = differences_->size();
    Residual result = is_or ? Residual::Fails : Residual::Holds;
    for (const Term operand : terms_->operands(term)) {
      const Residual part = condition(operand);
      if (part == deciding) {
        differences_->resize(before);
        return deciding;
      }
      const bool is_second_option = is_or && part == Residual::Differences && result == Residual::Differences;
      if (part == Residual::Unknown || is_second_option) result = Residual::Unknown;
      if (part == Residual::Differences && result != Residual::Unknown) result = part;
    }
    return result;
  }

  // The form as `lower + gap - upper`.
  static std::optional<Difference> as_difference(const Affine& form) {
    Difference difference{.gap = form.constant};
    for (const auto [variable, coefficient] : std::span(form.parts).first(form.size)) {
      VariableId& side = coefficient > 0 ? difference.lower : difference.upper;
      if (magnitude(coefficient) != 1 || side != kNone) return std::nullopt;
      side = variable;
    }
    return difference;
  }

  Residual comparison(Term term, bool is_equation) {
    std::optional<Maximum> form = sum(term, 1);
    if (!form && is_equation) form = sum(term, -1);
    if (!form) return Residual::Unknown;
    if (const auto value = form->constant())
      return (is_equation ? value == 0 : value <= 0) ? Residual::Holds : Residual::Fails;
    if (is_equation) return equation(*form);
    Residual result = Residual::Holds;
    for (const Affine& piece : std::span(form->pieces).first(form->size)) {
      const auto difference = as_difference(piece);
      if (!difference) return Residual::Unknown;
      const Int most_lower = difference->lower == kNone ? 0 : model_->domains[difference->lower].max();
      const Int least_upper = difference->upper == kNone ? 0 : model_->domains[difference->upper].min();
      if (least_upper >= most_lower + difference->gap) continue;
      if (piece.size == 0) return Residual::Fails;
      differences_->push_back(*difference);
      result = Residual::Differences;
    }
    return result;
  }

  Residual equation(Maximum form) {
    if (form.size == 2 && form.pieces[0].size < form.pieces[1].size)
      std::swap(form.pieces[0], form.pieces[1]);
    std::optional<Difference> difference = as_difference(form.pieces[0]);
    if (!difference) return Residual::Unknown;
    difference->is_equation = true;
    if (form.size == 2) {
      const auto floor = as_difference(form.pieces[1]);
      if (!floor || floor->lower != kNone || floor->upper != difference->upper || floor->upper == kNone)
        return Residual::Unknown;
      difference->floor = floor->gap;
    }
    differences_->push_back(*difference);
    return Residual::Differences;
  }

  static bool add(Maximum& total, const Maximum& addend, Int factor) {
    if (addend.size == 2 && (factor < 0 || total.size == 2)) return false;
    if (addend.size == 2) total = {2, {total.pieces[0], total.pieces[0]}};
    for (std::size_t at = 0; at < total.size; ++at) {
      if (!total.pieces[at].add(addend.pieces[std::min(at, addend.size - 1)], factor)) return false;
    }
    return true;
  }

  std::optional<Maximum> sum(Term term, Int sign) {
    const auto numbers = terms_->numbers(term);
    Maximum total = constant_form(sign * numbers.back());
    for (std::size_t at = 0; const Term operand : terms_->operands(term)) {
      const auto addend = number(operand);
      if (!addend || !add(total, *addend, sign * numbers[at++])) return std::nullopt;
    }
    return total;
  }

  std::optional<Maximum> of_two(Term term) {
    const auto operands = terms_->operands(term);
    auto first = number(operands[0]);
    auto second = number(operands.back());
    if (!first || !second) return std::nullopt;
    const Op op = terms_->op(term);
    if (first->constant() && second->constant()) {
      const std::array values{*first->constant(), *second->constant()};
      return constant_form(
          meaning(*terms_, op, std::span(values).first(operands.size()), terms_->numbers(term)));
    }
    if (op == Op::Max && first->size == 1 && second->size == 1)
      return Maximum{2, {first->pieces[0], second->pieces[0]}};
    if (second->constant()) std::swap(first, second);
    Maximum product;
    if (op == Op::Product && first->constant() && add(product, *second, *first->constant())) return product;
    return std::nullopt;
  }

  std::optional<Maximum> number(Term term) {
    if (--visits_left_ < 0) return std::nullopt;
    const Op op = terms_->op(term);
    const auto operands = terms_->operands(term);
    if (op == Op::Constant) return constant_form(terms_->bounds(term).min);
    if (const auto variable = model_->as_variable(term))
      return variable == variable_ ? constant_form(value_) : Maximum{1, {Affine{0, 1, {{{*variable, 1}}}}}};
    if (op == Op::Sum) return sum(term, 1);
    if (op == Op::Choice || op == Op::Element) {
      const auto index = number(operands[0]);
      if (!index || !index->constant()) return std::nullopt;
      const Int key = op == Op::Choice ? 1 - *index->constant() : *index->constant();
      return number(operands[1 + std::clamp<Int>(key, 0, std::ssize(operands) - 2)]);
    }
    if (op != Op::And && op != Op::Or)
      return operands.size() <= 2 && !operands.empty() ? of_two(term) : std::nullopt;
    const Residual truth = condition(term);
    if (truth != Residual::Holds && truth != Residual::Fails) return std::nullopt;
    return constant_form(truth == Residual::Holds ? 1 : 0);
  }

  const LocalModel* model_;
  const Terms* terms_;
  VariableId variable_;
  Int value_;
  std::vector<Difference>* differences_;
  int visits_left_ = kMostVisits;
};

}  // namespace

Residual residual_of(const LocalModel& model, Term condition, VariableId variable, Int value,
                     std::vector<Difference>& differences) {
  differences.clear();
  return Reducer(model, variable, value, differences).condition(condition);
}

}  // namespace btlang::local
