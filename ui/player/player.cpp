#include "ui/player/player.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "filters/people/models.hpp"
#include "filters/subtitles/subtitles.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay::ui {

std::vector<const ModelFile*> unready_models(const Chain& chain) {
  std::vector<const ModelFile*> unready;
  for (const Step& step : chain) {
    for (const ModelFile* model : step.filter->models) {
      if (std::ranges::count(unready, model) == 0 && state_of(*model) != ModelState::ready)
        unready.push_back(model);
    }
  }
  return unready;
}

Player::Player(std::shared_ptr<Backend> backend, Settings settings, ScreenOptions screen, Messages& messages)
    : backend_(std::move(backend)),
      settings_(std::move(settings)),
      screen_options_(std::move(screen)),
      messages_(messages) {}

void Player::load(const Input& input, bool paused, const std::stop_token& stop) {
  std::unique_ptr<Feed> feed = open_feed(input, backend_, messages_.notifier(), stop, AbsentCamera::await);
  awaited_models_ = unready_models(settings_.chain);
  settings_.pictures = open_pictures(settings_.chain, backend_,
                                     {.notify = messages_.notifier(), .stop = stop, .input = input.name});
  const std::optional<FrameFormat> format = feed->facts().format;
  input_ = input;
  transport_ = std::make_shared<Transport>(std::move(feed), paused, messages_);
  build_pipeline();
  if (format) output_of(running_settings().chain, chain_input(*format));
}

void Player::start() { pipeline_->start(); }

void Player::open(const Input& input) {
  next_input_ = input;
  // A camera that changes its mode is busy until this player has let go of it.
  const bool is_held = input.name.is(InputName::Kind::camera) &&
                       (input.name == input_.name || std::ranges::count(input_.further, input.name) > 0);
  opening_.emplace(
      [input, is_held, backend = backend_, notify = messages_.notifier()](const std::stop_token& stop) {
        return open_feed(input, backend, notify, stop, is_held ? AbsentCamera::await : AbsentCamera::refuse);
      });
}

bool Player::poll() {
  std::erase_if(finishing_, [](const auto& pipeline) { return pipeline->wait_for({}); });
  if (!failure_ && pipeline_->wait_for({})) notice_failure();
  follow_plan();
  if (!opening_ || !opening_->done()) return false;

  std::unique_ptr<Feed> feed;
  const bool is_usable = messages_.attempt([&] {
    feed = opening_->take();
    try_chain_on(*feed);
  });
  opening_.reset();
  if (!is_usable) return false;
  retire_pipeline();
  transport_->close();
  earlier_drops_ = earlier_drops_ + transport_->status().drops;
  input_ = next_input_;
  reopen_subtitles();
  transport_ = std::make_shared<Transport>(std::move(feed), /*paused=*/false, messages_);
  build_pipeline();
  start();
  return true;
}

void Player::try_chain_on(const Feed& feed) const {
  const FeedFacts facts = feed.facts();
  if (!facts.format || failure_) return;
  ChainInput input = chain_input(*facts.format);
  input.first.reset();
  input.span = feed.span();
  try {
    output_of(running_settings().chain, input);
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("the filters do not fit {}: {}", facts.title, error.what()));
  }
}

/// Those in a track belong to the earlier input.
void Player::reopen_subtitles() {
  for (const CueRequest& request : cue_requests(settings_.chain)) settings_.pictures.erase(request.name());
  messages_.attempt([&] {
    settings_.pictures = open_pictures(
        settings_.chain, backend_,
        {.notify = messages_.notifier(), .already_open = settings_.pictures, .input = input_.name});
  });
}

void Player::finish() {
  opening_.reset();
  pipeline_->stop_reading();
  constexpr std::chrono::hours patience(1);  // An encoder may have many frames left.
  pipeline_->wait_for(patience);
  for (const auto& pipeline : finishing_) pipeline->wait_for(patience);
}

void Player::notice_failure() {
  try {
    pipeline_->wait();
  } catch (const Error& error) {
    failure_ = error;
  } catch (const std::exception& error) {
    failure_.emplace(Fault::runtime, error.what());
  }
  if (!failure_) return;
  messages_.complain(failure_->what());
  transport_->set_paused(true);
}

ChainInput Player::chain_input(const FrameFormat& format) const {
  ChainInput input(format);
  input.first = pipeline_->stats().first_format;
  input.span = transport_->span();
  input.may_look_ahead = transport_->overflow() == Overflow::block;
  input.slates = slates_;
  input.pictures = facts_of(settings_.pictures);
  return input;
}

void Player::follow_plan() {
  const std::optional<FrameFormat> format = transport_->status().format;
  if (!format) return;
  const ChainInput input = chain_input(*format);
  const Chain chain = running_settings().chain;
  if (planned_ && planned_->first == chain && planned_->second == input) return;
  // A live picture's first frame changes even a paused one.
  if (planned_ && planned_->second.pictures != input.pictures) transport_->repeat();
  planned_.emplace(chain, input);
  try {
    const auto plan = make_plan(chain, input);
    output_format_ = plan->outputs[0];
    transport_->set_filters_look_ahead(plan->look_ahead() > 0);
  } catch (const Error&) {  // The pipeline meets the same, and reports it.
    output_format_.reset();
  }
}

void Player::build_pipeline() {
  const FeedFacts feed = transport_->status().feed;
  slates_ = feed.slates.empty() ? std::vector{Slate{feed.title, feed.frame_rate}} : feed.slates;
  planned_.reset();
  before_.reset();
  before_sink_.reset();
  failure_.reset();
  screen_ = std::make_shared<Screen>(screen_options_, transport_->overflow() == Overflow::drop_oldest);
  pipeline_ = std::make_unique<Pipeline>(backend_, transport_, running_settings(), messages_.notifier());
  attach(screen_->make_sink(/*filtered=*/true));
}

void Player::retire_pipeline() {
  earlier_drops_ = earlier_drops_ + pipeline_drops();
  pipeline_->stop_reading();
  finishing_.push_back(std::move(pipeline_));
}

void Player::apply(Settings settings) {
  settings.pictures = open_pictures(settings.chain, backend_,
                                    {.notify = messages_.notifier(),
                                     .already_open = settings_.pictures,
                                     .waits_for_live = false,
                                     .input = input_.name});
  if (settings == settings_) return;
  std::vector<const ModelFile*> awaited = unready_models(settings.chain);
  // After a failure every edit is taken, since mending the chain may need several.
  if (const auto format = transport_->status().format;
      format && !failure_ && awaited.empty() && settings.chain != settings_.chain) {
    ChainInput input = chain_input(*format);
    input.pictures = facts_of(settings.pictures);
    output_of(settings.chain, input);
  }
  settings_ = std::move(settings);
  awaited_models_ = std::move(awaited);
  run_settings();
}

bool Player::look_for_models() {
  if (awaited_models_.empty()) return false;
  const auto before = std::exchange(awaited_models_, unready_models(settings_.chain));
  if (awaited_models_.empty()) run_settings();
  return awaited_models_ != before;
}

Settings Player::running_settings() const {
  Settings running = settings_;
  running.slates = slates_;
  if (!awaited_models_.empty()) {
    // Leaving the filter out would show what it is there to hide.
    running.chain = parse_chain(fmt::format("redact=0:0:{0}:{0}:fill=black", max_side));
    running.pictures.clear();
  }
  return running;
}

void Player::run_settings() {
  if (failure_) {
    retire_pipeline();
    build_pipeline();
    start();
  }
  pipeline_->apply(running_settings());
  transport_->repeat();
}

void Player::set_before(const std::optional<Chain>& chain) {
  if (chain == before_ || failure_) return;
  before_ = chain;
  if (before_sink_) detach(*std::exchange(before_sink_, nullptr));
  screen_->set_comparing(chain.has_value());
  if (chain) {
    before_sink_ = screen_->make_sink(/*filtered=*/false, *chain);
    pipeline_->attach(before_sink_);
  }
  transport_->repeat();
}

std::shared_future<void> Player::attach(std::shared_ptr<Sink> sink) {
  std::shared_future<void> finished = pipeline_->attach(std::move(sink));
  transport_->repeat();
  return finished;
}

Drops Player::pipeline_drops() const {
  return {.pipeline = pipeline_->stats().dropped, .display = screen_->dropped()};
}

Drops Player::drops() const { return earlier_drops_ + transport_->status().drops + pipeline_drops(); }

}  // namespace reelay::ui
