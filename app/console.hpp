#pragma once

#include <string>
#include <string_view>

#include "pipeline/media/request/names.hpp"

// All that the program prints goes through these, from any thread, so no control character reaches a
// terminal, and no URL's secret a log.
namespace reelay {

/// Once, first of all: a closed pipe becomes an error to report, and no file can take a closed stream's
/// place.
void prepare_console();

/// One line on standard error, above any status line. Fits `Notify`.
void print_message(const std::string& line);
/// The same without the program's name, for a line that is already safe to show.
void print_verbatim_message(const std::string& line);
/// Lines on standard output, ended if need be. Throws a runtime error if they cannot be written.
void print_result(std::string_view text);
/// The same for one line that is already safe to show, and must stay exactly as it is.
void print_verbatim(std::string_view line);
/// If `output` names standard output, which then carries video, results go to standard error from now on.
void keep_results_out_of(const OutputName& output);

/// Columns for a status line; 0 unless standard error is a terminal and this is its foreground job.
int status_width();
/// Replaces the status line, if there is room for one. Empty text removes it.
void show_status(std::string_view line);

}  // namespace reelay
