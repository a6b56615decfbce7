#include "base/whole_file.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/text_file.hpp"

namespace reelay {
namespace {

namespace fs = std::filesystem;

class WholeFile : public testing::Test {
 public:
  WholeFile() {
    if (::mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  ~WholeFile() override { fs::remove_all(folder_); }

 protected:
  fs::path path(const char* name) const { return fs::path(folder_) / name; }
  std::string contents(const char* name) const { return read_small_file(path(name), 100); }
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder_), {}); }

 private:
  std::string folder_ = testing::TempDir() + "reelay-XXXXXX";
};

TEST_F(WholeFile, LinksAndPermissionsStay) {
  fs::create_symlink("new/file", path("link"));
  replace_file(path("link"), "first");
  for (const auto permissions : {fs::perms(0600), fs::perms(0666)}) {
    fs::permissions(path("new/file"), permissions);
    replace_file(path("link"), "second");
    EXPECT_EQ(fs::status(path("new/file")).permissions(), permissions);
  }
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(contents("new/file"), "second");
}

TEST_F(WholeFile, ANameThatIsTakenMeanwhileIsLeftAlone) {
  EXPECT_THROW(DraftFile(path("a")).commit(IfTaken::refuse, [&] { replace_file(path("a"), "theirs"); }),
               std::system_error);
  EXPECT_EQ(contents("a"), "theirs");
  EXPECT_EQ(files(), 1);
}

TEST_F(WholeFile, ADraftThatIsCalledOffLeavesTheOldFile) {
  replace_file(path("a"), "old");
  EXPECT_THROW(DraftFile(path("a")).commit(IfTaken::replace, [] { throw Error(Fault::runtime, "stop"); }),
               Error);
  EXPECT_EQ(contents("a"), "old");
  EXPECT_EQ(files(), 1);
}

TEST_F(WholeFile, NeitherAFolderNorAnotherWritersDraftIsReplaced) {
  replace_file(path("folder/a.new"), "theirs");
  EXPECT_THROW(replace_file(path("folder"), "mine"), Error);
  EXPECT_THROW(replace_file(path("folder/a"), "mine", "a.new"), Error);
  EXPECT_EQ(contents("folder/a.new"), "theirs");
}

}  // namespace
}  // namespace reelay
