#pragma once

#include <string_view>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/paint.hpp"

/// Scopes that controls are drawn in. Each lasts as long as its object.
namespace reelay::ui {

class Scope {
 public:
  Scope() = default;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
};

/// Keeps the controls inside apart from others of the same name.
class Named : Scope {
 public:
  explicit Named(int id) { ImGui::PushID(id); }
  ~Named() { ImGui::PopID(); }
};

/// A part of the window with no background. It clips what is drawn in it.
class Region : Scope {
 public:
  enum class Layer : std::uint8_t { base, floating };
  Region(const char* id, const Box& box, Layer layer = Layer::base);
  ~Region() { ImGui::End(); }
};

/// A column that scrolls once its rows outgrow the box.
class Scroller : Scope {
 public:
  Scroller(const char* id, const Box& box);
  ~Scroller();
  /// The next row, less the scroll bar.
  Box row(float height, float gap = 0);
  /// After the last row.
  void scroll_to_end() const;

 private:
  Box rest_;
};

/// A list that drops from a control once `open_menu` has named it. Test it before adding items.
class Menu : Scope {
 public:
  struct Item {
    std::string_view label;
    std::string_view detail;  ///< At the right: a key, or a few words.
    Icon icon;
    bool enabled = true;
  };

  Menu(const char* id, const Box& anchor, float width);
  ~Menu();
  explicit operator bool() const { return open_; }

  /// True when chosen, which closes the menu.
  bool item(const Item& item);
  /// With a sentence under the label.
  bool described_item(std::string_view label, std::string_view description);
  void heading(std::string_view text) const;
  void note(std::string_view text) const;
  void separator() const;

 private:
  Box row(float height) const;
  bool chosen(const Box& box);

  float width_;
  bool open_;
  int items_ = 0;
};

void open_menu(const char* id);
bool any_menu_open();
void dismiss_menus();
/// Call it while no dialog is shown, or the last one would go on blocking the mouse.
void dismiss_dialog();

/// A dialog in the middle of the dimmed window, shown in every frame in which it is constructed.
class Dialog : Scope {
 public:
  Dialog(const char* id, std::string_view title, Vec size);
  ~Dialog();

  Box body;
  bool close_clicked = false;

 private:
  bool open_;
};

/// The whole window.
Box screen_box();

}  // namespace reelay::ui
