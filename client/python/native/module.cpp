#include "client/python/native/bindings.hpp"

PYBIND11_MODULE(_native, module) {
  ordergate::python::bind_client(module);
  ordergate::python::bind_logs(module);
}
