// What the plots are drawn on: an SVG element with margins and grid lines, and a logarithmic axis of durations.
#pragma once

#include <functional>

#include "analyser/figures/plots.hpp"

namespace ordergate::figures {

struct Tick {
  double place;  // from 0 to 1 along its axis
  std::string label;
};

// For a logarithmic axis from 10^low to 10^high: a tick at each of the factors times each power of ten.
std::vector<Tick> logarithmic_ticks(double low, double high, std::initializer_list<int> factors,
                                    const std::function<std::string(double)>& label_of);

class DurationAxis {
 public:
  explicit DurationAxis(std::span<const Series> series);

  double place(std::int64_t ns) const;
  std::vector<Tick> ticks() const;

 private:
  double low_;  // powers of ten
  double high_;
};

// Places run from 0 to 1, rightwards and upwards.
class Canvas {
 public:
  Canvas(std::string_view description, int width, int height, const std::vector<Tick>& across,
         const std::vector<Tick>& up);

  double x(double place) const { return kLeft + place * (width_ - kLeft - kRight); }
  double y(double place) const { return kTop + (1 - place) * (height_ - kTop - kBottom); }
  // As a path wants it.
  std::string point(double across, double up) const;

  void add(std::string_view svg) { svg_ += svg; }
  void dot(std::size_t colour, double across, double up, const std::string& tooltip);
  std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  static constexpr int kLeft = 54;
  static constexpr int kRight = 26;
  static constexpr int kTop = 10;
  static constexpr int kBottom = 24;

  int width_;
  int height_;
  std::string svg_;
};

}  // namespace ordergate::figures
