#include "library/calls.hpp"

#include <new>

#include "base/text.hpp"

namespace reelay {

void rethrow_for_caller() {
  try {
    throw;
  } catch (const CallersException& callers) {
    std::rethrow_exception(callers.thrown);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error(Fault::runtime, "out of memory");
  } catch (const std::exception& other) {
    throw Error(Fault::runtime, printable(trimmed(other.what())));
  }
}

}  // namespace reelay
