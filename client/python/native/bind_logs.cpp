// The analyser's readers for Python. Each reads without the GIL, and returns its columns and its notes.
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "analyser/books/fills.hpp"
#include "analyser/books/orders.hpp"
#include "client/python/native/bindings.hpp"
#include "client/python/native/columns.hpp"

namespace ordergate::python {
namespace {

namespace py = pybind11;
using Texts = std::vector<std::string>;

// The array owns the vector's memory.
template <class Element, class Stored>
py::array to_array(std::vector<Stored>& values) {
  static_assert(sizeof(Element) == sizeof(Stored));
  auto owned = std::make_unique<std::vector<Stored>>(std::move(values));
  const py::capsule owner(owned.get(), [](void* vector) { delete static_cast<std::vector<Stored>*>(vector); });
  const std::vector<Stored>& kept = *owned.release();
  return py::array(py::dtype::of<Element>(), std::ssize(kept), static_cast<const void*>(kept.data()), owner);
}

py::list to_list(const auto& texts) {
  py::list list;
  for (const std::string& text : texts) list.append(to_str(text));
  return list;
}

py::tuple to_tuple(GatheredColumn& column) {
  constexpr std::array kKinds{"integer", "price", "time", "date", "text"};
  const auto [name, kind] = column.heading;
  if (kind == figures::Column::Kind::Text) {
    return py::make_tuple(name, "text", to_array<std::int32_t>(column.codes), to_list(column.texts));
  }
  return py::make_tuple(name, kKinds.at(raw(kind)), to_array<std::int64_t>(column.numbers),
                        to_array<bool>(column.is_empty));
}

template <class Read>
py::tuple gather(Read read) {
  Columns columns;
  Texts notes;
  try {
    const py::gil_scoped_release unlocked;
    read(columns, notes);
  } catch (const std::runtime_error& error) {
    py::set_error(PyExc_RuntimeError, to_str(error.what()));
    throw py::error_already_set();
  }
  py::list gathered;
  for (GatheredColumn& column : columns.all) gathered.append(to_tuple(column));
  return py::make_tuple(gathered, to_list(notes));
}

template <auto list_rows>
py::tuple read_book(const Texts& logs, const Texts& accounts, const Texts& users, const Texts& symbols,
                    const std::string& from, const std::string& to, const std::string& trade_dates,
                    const std::string& zone) {
  return gather([&](Columns& columns, Texts& notes) {
    const auto note = [&](const std::string& text) { notes.push_back(text); };
    list_rows(analyser::Query{logs, accounts, users, symbols, from, to, trade_dates, Zone(zone), note}, columns);
  });
}

py::tuple read_requests(const std::string& log, const Texts& forms, const Texts& groups, const Texts& users,
                        const std::string& from, const std::string& to, const std::string& zone) {
  return gather([&](Columns& columns, Texts& notes) {
    const analyser::Selection selection = analyser::select(log, {forms, groups, users, from, to, Zone(zone)});
    for (const std::string& note : selection.trace.notes) notes.push_back(selection.trace.path + ": " + note);
    gather_requests(selection, columns);
  });
}

}  // namespace

void bind_logs(py::module_& module) {
  module.def("read_fills", read_book<analyser::list_fills>);
  module.def("read_orders", read_book<analyser::list_orders>);
  module.def("read_requests", read_requests);
}

}  // namespace ordergate::python
