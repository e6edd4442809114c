// The two halves of the module ordergate._native. src/ordergate/_native.pyi gives their types.
#pragma once

#include <pybind11/pybind11.h>

namespace ordergate::python {

void bind_client(pybind11::module_& module);
void bind_logs(pybind11::module_& module);

// Text from a gateway, a log or a path may be any bytes.
inline pybind11::str to_str(std::string_view text) {
  PyObject* const made = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (made == nullptr) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::str>(made);
}

}  // namespace ordergate::python
