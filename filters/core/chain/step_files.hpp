#pragma once

#include <string>
#include <vector>

#include "filters/core/chain/chain.hpp"

namespace reelay {

/// The files that the step's filter will read.
std::vector<std::string> files_of(const Step& step);

/// The names of the further pictures that the chain needs open.
std::vector<std::string> pictures_of(const Chain& chain);

/// Points relative names at the files in `folder`, where there are such. The others stay relative to the
/// working folder.
void find_files_in(const std::string& folder, Step& step);

}  // namespace reelay
