#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "filters/core/network/network_builder.hpp"

namespace reelay {

/// A table of a FlatBuffer, read by the numbers of its fields. Each access is verified first, so no schema is
/// needed. An absent table has only absent fields.
class FlatTable {
 public:
  /// The verifier must cover the bytes, and outlive every table.
  static FlatTable root(flatbuffers::Verifier& verifier, const std::uint8_t* bytes) {
    verified(verifier.VerifyOffset(0) != 0);
    return {verifier, flatbuffers::GetRoot<flatbuffers::Table>(bytes)};
  }

  template <class T>
  T number(int field, T fallback = 0) const {
    if (table_ == nullptr) return fallback;
    verified(table_->VerifyField<T>(*verifier_, slot(field), sizeof(T)));
    return table_->GetField<T>(slot(field), fallback);
  }

  template <class T>
  std::vector<T> numbers(int field) const {
    const auto* found = vector<T>(field);
    return found != nullptr ? std::vector<T>(found->data(), found->data() + found->size()) : std::vector<T>();
  }

  /// Of a string, or a vector of bytes.
  std::string_view bytes(int field) const {
    const auto* found = vector<char>(field);
    return found != nullptr ? std::string_view(found->data(), found->size()) : std::string_view();
  }

  FlatTable table(int field) const { return {*verifier_, pointer<flatbuffers::Table>(field)}; }

  /// Of a vector of tables.
  std::size_t count(int field) const {
    const auto* found = vector<TableOffset>(field);
    return found != nullptr ? found->size() : 0;
  }
  FlatTable element(int field, std::int64_t index) const {
    verified(index >= 0 && std::cmp_less(index, count(field)));
    return {*verifier_, vector<TableOffset>(field)->Get(static_cast<flatbuffers::uoffset_t>(index))};
  }

 private:
  using TableOffset = flatbuffers::Offset<flatbuffers::Table>;

  FlatTable(flatbuffers::Verifier& verifier, const flatbuffers::Table* table)
      : verifier_(&verifier), table_(table) {
    verified(table == nullptr || (table->VerifyTableStart(verifier) && verifier.EndTable()));
  }

  static void verified(bool holds) {
    if (!holds) refuse_network("it is cut short, or its structure is damaged");
  }
  static flatbuffers::voffset_t slot(int field) {
    return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field));
  }

  template <class T>
  const T* pointer(int field) const {
    if (table_ == nullptr) return nullptr;
    verified(table_->VerifyOffset(*verifier_, slot(field)));
    return table_->GetPointer<const T*>(slot(field));
  }

  template <class T>
  const flatbuffers::Vector<T>* vector(int field) const {
    const auto* found = pointer<flatbuffers::Vector<T>>(field);
    verified(verifier_->VerifyVector(found));
    return found;
  }

  flatbuffers::Verifier* verifier_;
  const flatbuffers::Table* table_;
};

}  // namespace reelay
