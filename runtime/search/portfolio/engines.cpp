#include "runtime/search/portfolio/engines.hpp"

namespace btlang {

const Presolved& Engines::presolved(const StopFlag* stop) {
  return presolved_ ? *presolved_ : presolved_.emplace(*model_, parameters_, stop);
}

const Problem& Engines::plain_form(const StopFlag* stop) {
  if (!plain_form_) plain_form_ = compile(presolved(stop), Form::Plain, stop);
  return *plain_form_;
}

Search* Engines::plain(const StopFlag* stop) {
  const StopScope scope(stop);
  if (!plain_ && !plain_form(stop).impossible) plain_ = make_packed_search(plain_form(stop), tuning_.plain);
  return plain_.get();
}

Counter* Engines::counter(const StopFlag* stop) {
  if (!counter_ && !plain_form(stop).impossible)
    counter_ = std::make_unique<Counter>(plain_form(stop), tuning_.plain);
  return counter_.get();
}

void Engines::prepare_learning(unsigned lanes, const StopFlag* stop) {
  if (!learning_form_) learning_form_ = compile(presolved(stop), Form::Learning, stop);
  if (learning_.size() < lanes) learning_.resize(lanes);
}

LearningSearch* Engines::learning(unsigned lane) {
  if (!learning_[lane] && learning_form_ && !learning_form_->impossible) {
    learning_[lane] = std::make_unique<LearningSearch>(*learning_form_, tuning_.learning, lane);
  }
  return learning_[lane].get();
}

}  // namespace btlang
