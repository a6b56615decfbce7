#include "download/fetch.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <memory>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

/// For a connection, and for a transfer that has stalled.
constexpr long patience_seconds = 30;

void check_curl(CURLcode code) {
  if (code != CURLE_OK) throw Error(Fault::runtime, curl_easy_strerror(code));
}

void check_curl(CURLMcode code) {
  if (code != CURLM_OK) throw Error(Fault::runtime, curl_multi_strerror(code));
}

/// Runs through libcurl's multi interface, whose waits can be woken: the easy one hears a stop a second late.
class Transfer {
 public:
  Transfer(const std::string& url, std::size_t max_bytes) : max_bytes_(max_bytes) {
    if (!easy_ || !multi_) throw Error(Fault::runtime, "libcurl cannot start");
    bytes_.reserve(max_bytes);  // So that nothing is thrown through libcurl.
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "https,http,file");
    set(CURLOPT_REDIR_PROTOCOLS_STR, "https,http");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_USERAGENT, "reelay");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // Or a stop would wait for a name's lookup.
    set(CURLOPT_CONNECTTIMEOUT, patience_seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, patience_seconds);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    check_curl(curl_multi_add_handle(multi_.get(), easy_.get()));
  }
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  std::string run(const FetchOptions& options) && {
    const std::stop_callback wake(options.stop, [this] { curl_multi_wakeup(multi_.get()); });
    for (int running = 1; running > 0;) {
      if (options.stop.stop_requested()) throw Error(Fault::runtime, "it was stopped");
      check_curl(curl_multi_perform(multi_.get(), &running));
      options.progress(bytes_.size());
      if (running > 0) check_curl(curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr));
    }
    int further_messages = 0;
    const CURLcode result = curl_multi_info_read(multi_.get(), &further_messages)->data.result;
    if (too_large_) throw Error(Fault::runtime, fmt::format("it has more than {} bytes", max_bytes_));
    if (result != CURLE_OK && cause_[0] != 0) throw Error(Fault::runtime, printable(trimmed(cause_.data())));
    check_curl(result);
    return std::move(bytes_);
  }

 private:
  template <class T>
  void set(CURLoption option, T value) {
    check_curl(curl_easy_setopt(easy_.get(), option, value));
  }

  static std::size_t receive(char* data, std::size_t /*always_one*/, std::size_t count, void* transfer) {
    auto& self = *static_cast<Transfer*>(transfer);
    self.too_large_ = count > self.max_bytes_ - self.bytes_.size();
    if (self.too_large_) return CURL_WRITEFUNC_ERROR;
    self.bytes_.append(data, count);
    return count;
  }

  std::size_t max_bytes_;
  std::string bytes_;
  bool too_large_ = false;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
};

}  // namespace

std::string fetch(const std::string& url, const FetchOptions& options) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  check_curl(started);
  return Transfer(url, options.max_bytes).run(options);
}

}  // namespace reelay
