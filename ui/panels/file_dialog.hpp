#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ui/model/user_files.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

class Workspace;

/// Asks for a file to open or a name to save under.
class FileDialog {
 public:
  using Then = std::function<void(Workspace&, const std::string& path)>;

  /// Also takes `screen`, a sequence, and a URL once every mask in it has been replaced.
  static FileDialog to_open(std::string title, const std::filesystem::path& folder, Then then);
  static FileDialog to_complete(const std::string& url, const std::filesystem::path& folder, Then then);
  /// A name typed without an extension gets that of `suggested`. Replacing a file takes a second click.
  static FileDialog to_save(std::string title, const std::filesystem::path& suggested, Then then);
  static FileDialog to_choose_folder(std::string title, const std::filesystem::path& folder, Then then);

  /// False once it is done with.
  bool draw(Workspace& space);

 private:
  void enter(const std::filesystem::path& folder);
  void pick(const std::string& name);
  /// To the entry that many places after the picked one.
  void step_by(int step);
  void draw_places(Box box);
  /// True if a file was double-clicked.
  bool draw_entries(const Box& box);
  /// True if that ends the dialog.
  bool accept(Workspace& space);

  std::string title_;
  Then then_;
  bool saving_ = false;
  bool wants_folder_ = false;
  bool reveals_picked_ = false;
  std::string extension_;
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string picked_;  ///< Exactly, which the field's text may not be.
  std::string name_;
  std::string warning_;
  std::string name_to_replace_;
  bool focus_ = true;
};

}  // namespace reelay::ui
