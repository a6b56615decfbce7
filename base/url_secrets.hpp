#pragma once

#include <string>
#include <string_view>

// A URL may hold secrets in its user and password, its query and fragment, a path with `=` in it, and RTMP's
// stream key. Masking what is already masked changes nothing.
namespace reelay {

/// Whether the text begins with `scheme://`.
bool begins_as_url(std::string_view text);

/// `rtsp://***@host/cam`, for text that is one URL to its very end. Other text stays as it is.
std::string masked_url(std::string_view url);

/// Whether it is a URL that has been masked, and so cannot be opened.
bool lacks_secrets(std::string_view url);

/// Where a URL without quotes ends.
enum class BareUrls : bool { end_at_space, end_with_text };

/// Masks each URL in a message or in chain text. One in quotes ends with them.
std::string with_urls_masked(std::string_view text, BareUrls bare = BareUrls::end_at_space);

/// Masks the secrets of `url` where they stand alone in the text, as in a server's answer.
std::string without_secrets_of(std::string_view url, std::string text);

}  // namespace reelay
