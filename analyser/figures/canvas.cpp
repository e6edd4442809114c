#include "analyser/figures/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyser/figures/page.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::figures {

std::vector<Tick> logarithmic_ticks(double low, double high, std::initializer_list<int> factors,
                                    const std::function<std::string(double)>& label_of) {
  std::vector<Tick> ticks;
  for (int power = static_cast<int>(std::floor(low)); power <= high; ++power) {
    for (const int factor : factors) {
      const double place = (power + std::log10(factor) - low) / (high - low);
      if (place >= 0 && place <= 1) ticks.push_back({place, label_of(factor * std::pow(10, power))});
    }
  }
  return ticks;
}

DurationAxis::DurationAxis(std::span<const Series> series) {
  std::int64_t least = INT64_MAX;
  std::int64_t most = 1;
  for (const Series& one : series) {
    Samples positive;
    std::ranges::copy_if(one.samples, std::back_inserter(positive), [](std::int64_t ns) { return ns > 0; });
    if (positive.empty()) continue;
    const auto [min, max] = std::ranges::minmax(positive);
    // A few samples next to zero would give most of the axis to nothing of interest.
    least = std::min(least, std::max(min, percentile_of(positive, {10'000, ""}) / 10));
    most = std::max(most, max);
  }
  low_ = std::log10(static_cast<double>(std::min(least, most)));
  high_ = std::log10(static_cast<double>(most));
  const double margin = std::max(0.04 * (high_ - low_), (0.8 - (high_ - low_)) / 2);
  low_ -= margin;
  high_ += margin;
}

double DurationAxis::place(std::int64_t ns) const {
  return ns <= 0 ? 0 : std::clamp((std::log10(static_cast<double>(ns)) - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<Tick> DurationAxis::ticks() const {
  const auto label_of = [](double ns) { return duration(ns); };
  if (high_ - low_ > 3) return logarithmic_ticks(low_, high_, {1}, label_of);
  return logarithmic_ticks(low_, high_, {1, 2, 5}, label_of);
}

Canvas::Canvas(std::string_view description, int width, int height, const std::vector<Tick>& across,
               const std::vector<Tick>& up)
    : width_(width),
      height_(height),
      svg_(fmt::format("<svg viewBox='0 0 {} {}'{} role=img aria-label='{}'>", width, height,
                       width > 800 ? " class=wide" : "", html_text(description))) {
  std::string grid = fmt::format("M{}L{}", point(0, 0), point(1, 0));
  for (const Tick& tick : across) {
    grid += fmt::format("M{}L{}", point(tick.place, 0), point(tick.place, 1));
    svg_ += fmt::format("<text x={:.1f} y={} text-anchor=middle>{}</text>", x(tick.place), height - 6,
                        html_text(typeset(tick.label)));
  }
  for (const Tick& tick : up) {
    grid += fmt::format("M{}L{}", point(0, tick.place), point(1, tick.place));
    svg_ += fmt::format("<text x={} y={:.1f} text-anchor=end>{}</text>", kLeft - 8, y(tick.place) + 4,
                        html_text(typeset(tick.label)));
  }
  svg_ += fmt::format("<path class=grid d='{}'/>\n", grid);
}

std::string Canvas::point(double across, double up) const { return fmt::format("{:.1f} {:.1f}", x(across), y(up)); }

void Canvas::dot(std::size_t colour, double across, double up, const std::string& tooltip) {
  svg_ += fmt::format("<circle class='dot c{}' cx={:.1f} cy={:.1f} r=3.5><title>{}</title></circle>", colour, x(across),
                      y(up), html_text(tooltip));
}

}  // namespace ordergate::figures
