#include "base/url_secrets.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/text.hpp"

namespace reelay {
namespace {

constexpr std::string_view secret_mask = "***";
constexpr std::string_view scheme_end = "://";
constexpr std::size_t nowhere = std::string_view::npos;

bool is_in_scheme(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '+'; }

/// A URL in order, with its two secret parts.
struct UrlParts {
  std::string_view scheme;  ///< With its `://`.
  std::string_view login;   ///< Without its `@`.
  std::string_view place;
  std::string_view tail;
};

/// In `host/path?query`.
std::size_t start_of_tail(std::string_view scheme, std::string_view address) {
  const std::size_t mark = address.find_first_of("?#");
  std::size_t start = mark == nowhere ? address.size() : mark + 1;
  const std::string_view bare = address.substr(0, mark);
  // Some cameras take `/user=admin&password=...` as a path, and a proxy may take another URL.
  if (const std::size_t sign = std::min(bare.find('='), bare.find(scheme_end)); sign != nowhere)
    start = bare.rfind('/', sign) + 1;  // 0 without a slash.
  if (const std::size_t path = bare.find('/'); path != nowhere && lower_case(scheme).starts_with("rtmp")) {
    // The key follows the application's name, if there is one.
    const std::size_t application_end = bare.find('/', path + 1);
    start = std::min(start, (application_end == nowhere ? path : application_end) + 1);
  }
  return start;
}

UrlParts parts_of(std::string_view url) {
  UrlParts parts{.scheme = url.substr(0, url.find(scheme_end) + scheme_end.size())};
  std::string_view rest = url.substr(parts.scheme.size());
  // People do not escape their passwords, so after a colon any `@` may end one.
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  const std::size_t at = (authority.find(':') == nowhere ? authority : rest).rfind('@');
  if (at != nowhere) {
    // If that `@` may as well lie in a secret tail, no part is known to be safe.
    if (at > authority.size() && start_of_tail(parts.scheme, rest) <= at) return {parts.scheme, "", "", rest};
    parts.login = rest.substr(0, at);
    if (at > 0) rest.remove_prefix(at + 1);  // `udp://@:1234` has no login.
  }
  parts.place = rest.substr(0, start_of_tail(parts.scheme, rest));
  parts.tail = rest.substr(parts.place.size());
  return parts;
}

/// Of the URL that `text` begins with. As in chain text, a doubled quote stands for itself.
std::size_t quoted_length(std::string_view text, char quote) {
  for (std::size_t end = text.find(quote); end != nowhere; end = text.find(quote, end + 2)) {
    if (end + 1 == text.size() || std::string_view(" \n,:;.)]").find(text[end + 1]) != nowhere) return end;
  }
  return text.size();
}

std::size_t bare_length(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \n"));
  return std::max(word.find_last_not_of(",:;.)]'\"") + 1, word.find(scheme_end) + scheme_end.size());
}

}  // namespace

bool begins_as_url(std::string_view text) {
  const std::size_t end = text.find(scheme_end);
  return end != nowhere && end > 0 && std::ranges::all_of(text.substr(0, end), is_in_scheme);
}

std::string masked_url(std::string_view url) {
  if (!begins_as_url(url) || url.starts_with("file://")) return std::string(url);
  const UrlParts parts = parts_of(url);
  std::string masked(parts.scheme);
  if (!parts.login.empty()) masked.append(secret_mask) += '@';
  masked += parts.place;
  if (!parts.tail.empty()) masked += secret_mask;
  return masked;
}

bool lacks_secrets(std::string_view url) {
  if (!begins_as_url(url)) return false;
  return url.ends_with(secret_mask) || parts_of(url).login == secret_mask;
}

std::string with_urls_masked(std::string_view text, BareUrls bare) {
  std::string masked;
  for (std::size_t mark = text.find(scheme_end); mark != nowhere; mark = text.find(scheme_end)) {
    std::size_t start = mark;
    while (start > 0 && is_in_scheme(text[start - 1])) --start;
    const char before = start > 0 ? text[start - 1] : ' ';
    masked += text.substr(0, start);
    text.remove_prefix(start);
    const std::size_t length = before == '\'' || before == '"'   ? quoted_length(text, before)
                               : bare == BareUrls::end_with_text ? text.size()
                                                                 : bare_length(text);
    masked += masked_url(text.substr(0, length));
    text.remove_prefix(length);
  }
  return masked.append(text);
}

std::string without_secrets_of(std::string_view url, std::string text) {
  if (!begins_as_url(url)) return text;
  const UrlParts parts = parts_of(url);
  std::vector<std::string_view> secrets{parts.login.substr(parts.login.find(':') + 1)};
  for (std::string_view rest = parts.tail; !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find_first_of("?&, "));
    secrets.push_back(field.substr(field.find('=') + 1));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  }
  // Shorter values, such as `1` or `live`, are also ordinary words.
  constexpr std::size_t shortest = 6;
  text = with_urls_masked(text);
  for (const std::string_view secret : secrets) {
    if (secret.size() < shortest) continue;
    for (std::size_t at = text.find(secret); at != nowhere; at = text.find(secret, at + secret_mask.size()))
      text.replace(at, secret.size(), secret_mask);
  }
  return text;
}

}  // namespace reelay
