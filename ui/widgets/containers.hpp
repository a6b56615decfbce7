#pragma once

#include <string_view>

#include "ui/widgets/controls.hpp"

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
  /// The mouse goes through a `passive` one.
  enum class Layer : std::uint8_t { base, floating, passive };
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
  /// Wrapped, as the next row.
  void paragraph(std::string_view text, TextStyle style, float gap = 0);
  /// Lets the scroll bar have the focus, for a column with more to read than controls to reach it by.
  void scroll_by_keys() const;
  /// Brings as much as it can of a row into sight.
  void reveal(const Box& row) const;

 private:
  Box box_;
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
  bool chosen(const Box& box, std::string_view label);

  float width_;
  bool open_;
  int items_ = 0;
};

void open_menu(const char* id);
/// False if none is open.
bool dismiss_menu();
bool is_dialog_open();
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

/// The next row of a dialog, less its label.
Box cut_form_row(Box& body, std::string_view label);

enum class Answer : std::uint8_t { none, accepted, cancelled };

/// The two buttons that end a dialog, at the right of `row`, which loses their width. `warning` stands beside
/// them.
Answer draw_answers(Box& row, Button accept, std::string_view warning, std::string_view cancel = "Cancel");

/// The whole window.
Box screen_box();

}  // namespace reelay::ui
