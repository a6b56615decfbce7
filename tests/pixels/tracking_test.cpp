// The routines that keep lists and states, on faces that the tests place themselves.

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "filters/background/judge_presence_routine.hpp"
#include "filters/faces/track_faces_routine.hpp"
#include "filters/follow/aim_camera_routine.hpp"
#include "pipeline/cpu/lone_team.hpp"

namespace reelay::routines {
namespace {

constexpr float period = 0.04F;

Face face_at(float x, float score = 0.9F, float height = 0.2F) {
  return {x, 0.4F, height / 2, height, score, 0};
}

FaceList list_of(const std::vector<Face>& faces) {
  FaceList list{static_cast<int>(faces.size())};
  std::ranges::copy(faces, list.faces.begin());
  return list;
}

PlaneView view_of(auto& record) { return {reinterpret_cast<std::byte*>(&record)}; }

RoutineViews views_of(FaceList& list) { return {{view_of(list)}}; }

/// Runs a routine frame after frame, and gives it its state back.
template <class Code, class State>
class Remembering {
 public:
  explicit Remembering(const Code& code) : code_(code) {}

  const State& next(RoutineViews views, int frames = 1) {
    for (int i = 0; i < frames; ++i) {
      auto state = std::make_unique<State>();
      views.output = view_of(*state);
      views.earlier = state_ ? view_of(*state_) : PlaneView{};
      views.elapsed = period;
      views.sighted = &sighted;
      typename Code::Shared shared;
      const LoneTeam team;
      code_.run(views, team, shared);
      state_ = std::move(state);
    }
    return *state_;
  }

  const State& next(const std::vector<Face>& faces, int frames = 1) {
    FaceList list = list_of(faces);
    return next(views_of(list), frames);
  }

  int sighted = -1;

 private:
  Code code_;
  std::unique_ptr<State> state_;
};

const std::vector<Face> nobody;

TEST(Tracking, HoldsAFaceForItsTimeAndNoLonger) {
  Remembering<TrackFaces, FaceList> tracker({.threshold = 0.3F, .hold = 0.5F});
  EXPECT_EQ(tracker.next({face_at(0.2F), face_at(0.7F, 0.29F)}).count, 1);
  EXPECT_EQ(tracker.sighted, 1);
  EXPECT_EQ(tracker.next(nobody, 12).count, 1);
  EXPECT_EQ(tracker.sighted, 0);
  EXPECT_EQ(tracker.next(nobody).count, 0);
}

TEST(Tracking, AFaintFaceIsHeldOnlyIfItHasBeenClearer) {
  Remembering<TrackFaces, FaceList> tracker({.threshold = 0.15F, .hold = 0.5F});
  tracker.next({face_at(0.2F, 0.25F)});
  EXPECT_EQ(tracker.next({face_at(0.2F, 0.16F), face_at(0.7F, 0.16F)}).count, 2);
  EXPECT_EQ(tracker.next(nobody).count, 1);
}

TEST(Tracking, AMovingFaceLeavesNoTrailAndAStillOneDoesNotJitter) {
  Remembering<TrackFaces, FaceList> tracker({.threshold = 0.3F, .hold = 0.5F});
  for (int i = 0; i < 20; ++i)
    EXPECT_EQ(tracker.next({face_at(0.2F + 0.02F * static_cast<float>(i))}).count, 1);
  const float resting = tracker.next({face_at(0.59F)}).faces[0].x;
  for (const float x : {0.588F, 0.59F, 0.586F}) EXPECT_EQ(tracker.next({face_at(x)}).faces[0].x, resting);
}

TEST(Tracking, AFaceThatWillBeSeenIsHiddenAlready) {
  Remembering<TrackFaces, FaceList> tracker({.threshold = 0.3F, .frames_ahead = 2});
  FaceList none{};
  FaceList one = list_of({face_at(0.2F)});
  EXPECT_EQ(tracker.next(RoutineViews{{view_of(none), view_of(one), view_of(one)}}).count, 1);
  EXPECT_EQ(tracker.sighted, 0);
}

TEST(Tracking, TooManyFacesHideTheWholePicture) {
  Remembering<TrackFaces, FaceList> tracker({.threshold = 0.3F, .hold = 1});
  std::vector<Face> crowd;
  for (int i = 0; i < FaceList::capacity; ++i)
    crowd.push_back(face_at(0.001F * static_cast<float>(i), 0.9F, 0.001F));
  EXPECT_EQ(tracker.next(crowd).count, FaceList::capacity);
  const FaceList& list = tracker.next({face_at(0.9F)});
  EXPECT_EQ(list.count, 1);
  EXPECT_EQ(list.faces[0].width * list.faces[0].height, 1);
}

constexpr AimCamera upright_from_wide{0.316F, 1, 0.5F};

TEST(Aiming, StaysStillWhileThePersonDoes) {
  Remembering<AimCamera, Camera> camera(upright_from_wide);
  const Shot first = camera.next({face_at(0.3F)}).shown;
  EXPECT_FLOAT_EQ(first.x, 0.3F);
  for (int i = 0; i < 100; ++i) {
    const std::vector swaying{face_at(i % 2 == 0 ? 0.29F : 0.31F, 0.9F, i % 3 == 0 ? 0.21F : 0.19F),
                              face_at(0.9F, 0.65F, 0.4F)};
    const Shot shot = camera.next(i % 10 == 0 ? nobody : swaying).shown;
    ASSERT_TRUE(shot.x == first.x && shot.y == first.y && shot.size == first.size) << i;
  }
}

TEST(Aiming, EasesToTheNewPlaceAndStopsAtTheEdge) {
  Remembering<AimCamera, Camera> camera(upright_from_wide);
  float x = camera.next({face_at(0.3F)}).shown.x;
  float speed = 0;
  for (int i = 0; i < 150; ++i) {
    const Shot shot = camera.next({face_at(0.98F)}).shown;
    ASSERT_GE(shot.x, x);
    ASSERT_NEAR(shot.x - x, speed, 0.01) << i;
    ASSERT_LE(shot.x + shot.size * upright_from_wide.widest_width / 2, 1.00001F);
    speed = shot.x - std::exchange(x, shot.x);
  }
  EXPECT_GT(x, 0.88F);
  EXPECT_EQ(speed, 0);
}

TEST(Aiming, GoesWideWhenNobodyIsThere) {
  Remembering<AimCamera, Camera> camera(upright_from_wide);
  const float close = camera.next({face_at(0.3F)}).shown.size;
  EXPECT_LT(close, 0.7F);
  EXPECT_EQ(camera.next(nobody, 40).shown.size, close);
  const Shot wide = camera.next(nobody, 150).shown;
  EXPECT_TRUE(wide.size == 1 && wide.x == 0.5F && wide.y == 0.5F);
}

TEST(Aiming, FramesAGroupThatFitsAndOtherwiseOneOfIt) {
  const std::vector pair{face_at(0.2F), face_at(0.7F, 0.9F, 0.15F)};
  EXPECT_NEAR((Remembering<AimCamera, Camera>({1, 1, 0.5F}).next(pair).shown.x), 0.44, 0.01);
  EXPECT_NEAR((Remembering<AimCamera, Camera>(upright_from_wide).next(pair).shown.x), 0.2, 0.01);
}

class Judging : public testing::Test {
 protected:
  /// The mask marks a column of the picture, which has that shade on a room of 0.5.
  bool anybody(int left, int right, float shade, const std::vector<Face>& faces, int frames = 1) {
    constexpr Size size{256, 144};
    std::vector<float> mask(size.area());
    std::vector<float> color(size.area());
    for (int i = 0; i < size.area(); ++i) {
      const bool marked = i % size.width >= left && i % size.width < right;
      mask[i] = marked ? 1 : 0;
      color[i] = marked ? shade : 0.5F;
    }
    const auto plane = [&](std::vector<float>& values) {
      return PlaneView{reinterpret_cast<std::byte*>(values.data()), 4, 4 * size.width, size, Sample::f32};
    };
    FaceList list = list_of(faces);
    return judge_
        .next(RoutineViews{{plane(mask), plane(color), plane(color), plane(color), view_of(list)}}, frames)
        .anybody;
  }

 private:
  Remembering<JudgePresence, Presence> judge_{{0.5F}};
};

TEST_F(Judging, AMaskAloneIsNobodyAndNeitherIsAFaceBesideIt) {
  EXPECT_FALSE(anybody(40, 120, 0.2F, nobody, 5));
  EXPECT_FALSE(anybody(40, 120, 0.2F, {face_at(0.8F)}));
  EXPECT_TRUE(anybody(40, 120, 0.2F, {face_at(0.3F)}));
}

TEST_F(Judging, SomebodyWhoTurnsAwayStaysWhetherStillOrWalking) {
  anybody(40, 120, 0.2F, {face_at(0.3F)});
  EXPECT_TRUE(anybody(40, 120, 0.2F, nobody, 100));
  for (int left = 40; left < 170; ++left) ASSERT_TRUE(anybody(left, left + 80, 0.2F, nobody)) << left;
}

TEST_F(Judging, AChairThatTheMaskTakesForThePersonGoesWithinTwoSeconds) {
  anybody(40, 120, 0.2F, {face_at(0.3F)});
  EXPECT_FALSE(anybody(48, 112, 0.8F, nobody, 40));
  EXPECT_FALSE(anybody(48, 112, 0.7F, nobody));
}

}  // namespace
}  // namespace reelay::routines
