#include "analyser/figures/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "analyser/figures/canvas.hpp"
#include "analyser/figures/page.hpp"
#include "analyser/figures/units.hpp"

namespace ordergate::figures {
namespace {

constexpr int kHalfWidth = 556;
constexpr int kFullWidth = 1158;
constexpr int kHeight = 280;

std::string pretty(double ns) { return typeset(duration(ns)); }
std::string pretty(std::int64_t ns) { return typeset(duration(ns)); }

std::size_t cell_at(double place, std::size_t cells) {
  return std::min(static_cast<std::size_t>(place * static_cast<double>(cells)), cells - 1);
}

// 1 for the 90th percentile, 2 for the 99th.
double nines_at(std::size_t rank, std::size_t count) {
  return std::log10(static_cast<double>(count) / static_cast<double>(count - rank));
}

void draw_curve(Canvas& canvas, const DurationAxis& axis, int nines, const Series& series, std::size_t colour) {
  constexpr int kSteps = 200;
  const std::size_t count = series.samples.size();
  std::vector<std::size_t> ranks{count - 1};
  for (int step = 0; step < kSteps; ++step) {
    const double beyond = std::pow(10, -1.0 * nines * step / kSteps);
    ranks.push_back(std::min(count - 1, static_cast<std::size_t>(static_cast<double>(count) * (1 - beyond))));
  }
  for (const Percentile& percentile : kPercentiles) ranks.push_back(percentile.index(count));
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  Samples samples = series.samples;
  select_ranks(samples, ranks);

  const auto across = [&](std::size_t rank) { return nines_at(rank, count) / nines; };
  std::string path;
  for (const std::size_t rank : ranks) {
    path.append(path.empty() ? "M" : "L").append(canvas.point(across(rank), axis.place(samples[rank])));
  }
  canvas.add(
      fmt::format("<path class='curve c{}' d='{}'><title>{}</title></path>\n", colour, path, html_text(series.name)));
  const auto mark = [&](std::size_t rank, std::string_view label) {
    canvas.dot(colour, across(rank), axis.place(samples[rank]),
               fmt::format("{}\n{}: {}", series.name, label, pretty(samples[rank])));
  };
  for (const Percentile& percentile : {kP50, kP90, kP99, kP999, kP9999}) {
    if (!too_few_for(percentile, count)) mark(percentile.index(count), percentile.label);
  }
  mark(count - 1, "worst of " + with_commas(count));
}

// Runs of occupied cells, column by column, as a path in units of cells.
std::string cloud_path(const std::vector<bool>& occupied, std::size_t rows) {
  std::string path;
  for (std::size_t column = 0; column < occupied.size() / rows; ++column) {
    std::size_t pen = 0;  // the row at which the last run ended
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t begin = row;
      while (row < rows && occupied[column * rows + row]) ++row;
      if (row == begin) continue;
      path += pen == 0 ? fmt::format("M{}.5 {}", column, begin) : fmt::format("m0 {}", begin - pen);
      path += fmt::format("v{}", row - begin);
      pen = row;
    }
  }
  return path;
}

std::vector<Tick> time_ticks(double extent) {
  double step = std::pow(10, std::floor(std::log10(extent / 10)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= extent / step > 12 ? factor : 1;
  std::vector<Tick> ticks{{0, "0"}};
  for (int i = 1; i * step <= extent; ++i) ticks.push_back({i * step / extent, duration(i * step)});
  return ticks;
}

}  // namespace

std::string percentile_plot(std::span<const Series> series) {
  std::size_t most = 100;
  for (const Series& one : series) most = std::max(most, one.samples.size());
  const int nines = static_cast<int>(std::ceil(nines_at(most - 1, most) - 1e-9));
  std::vector<Tick> ticks{{std::log10(2) / nines, "50%"}};
  for (int n = 1; n <= nines; ++n) {
    ticks.push_back({1.0 * n / nines, fmt::format("{:.{}f}%", 100 - std::pow(10, 2 - n), std::max(0, n - 2))});
  }
  const DurationAxis axis(series);
  Canvas canvas("Latency by percentile", kHalfWidth, kHeight, ticks, axis.ticks());
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (!series[i].samples.empty()) draw_curve(canvas, axis, nines, series[i], i);
  }
  return canvas.finish();
}

std::string histogram_plot(std::span<const Series> series) {
  constexpr std::size_t kBins = 72;
  const DurationAxis axis(series);
  std::vector<std::array<double, kBins>> shares(series.size());
  double highest = 0.01;
  for (std::size_t i = 0; i < series.size(); ++i) {
    for (const std::int64_t sample : series[i].samples) {
      shares[i][cell_at(axis.place(sample), kBins)] += 1 / static_cast<double>(series[i].samples.size());
    }
    highest = std::max(highest, 1.05 * std::ranges::max(shares[i]));
  }
  const auto height = [&](double part) { return std::sqrt(part / highest); };
  std::vector<Tick> ticks;
  for (const double percent : {0.1, 1.0, 5.0, 10.0, 25.0, 50.0, 100.0}) {
    if (percent / 100 <= highest) ticks.push_back({height(percent / 100), fmt::format("{}%", percent)});
  }
  Canvas canvas("Histogram of latency", kHalfWidth, kHeight, axis.ticks(), ticks);
  for (std::size_t i = 0; i < series.size(); ++i) {
    std::string path;
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      if (shares[i][bin] == 0) continue;
      const double left = static_cast<double>(bin) / kBins;
      if (bin == 0 || shares[i][bin - 1] == 0) path.append("M").append(canvas.point(left, 0));
      // Even one sample in millions stands clear of the axis.
      path += fmt::format("V{:.1f}H{:.1f}", canvas.y(std::max(height(shares[i][bin]), 0.008)),
                          canvas.x(left + 1.0 / kBins));
      if (bin + 1 == kBins || shares[i][bin + 1] == 0) path += fmt::format("V{:.1f}", canvas.y(0));
    }
    canvas.add(
        fmt::format("<path class='area c{}' d='{}'><title>{}</title></path>\n", i, path, html_text(series[i].name)));
  }
  return canvas.finish();
}

std::string time_plot(std::span<const Series> series) {
  constexpr std::size_t kColumns = 420;
  constexpr std::size_t kRows = 84;
  constexpr std::size_t kStretches = 12;  // the worst sample of each gets a tooltip
  double extent = 1000;
  for (const Series& one : series) {
    if (!one.times.empty()) extent = std::max(extent, 1.005 * static_cast<double>(std::ranges::max(one.times)));
  }
  const DurationAxis axis(series);
  Canvas canvas("Latency over time", kFullWidth, 250, time_ticks(extent), axis.ticks());
  for (std::size_t i = 0; i < series.size(); ++i) {
    const Series& one = series[i];
    const auto across = [&](std::size_t at) { return std::max(0.0, static_cast<double>(one.times[at]) / extent); };
    std::vector<bool> occupied(kColumns * kRows);
    std::array<std::optional<std::size_t>, kStretches> worst;
    for (std::size_t at = 0; at < one.samples.size(); ++at) {
      occupied[cell_at(across(at), kColumns) * kRows + cell_at(1 - axis.place(one.samples[at]), kRows)] = true;
      std::optional<std::size_t>& so_far = worst[cell_at(across(at), kStretches)];
      if (!so_far || one.samples[at] > one.samples[*so_far]) so_far = at;
    }
    canvas.add(fmt::format("<path class='cloud c{}' transform='translate({})scale({:.4f} {:.4f})' d='{}'/>\n", i,
                           canvas.point(0, 1), (canvas.x(1) - canvas.x(0)) / kColumns,
                           (canvas.y(0) - canvas.y(1)) / kRows, cloud_path(occupied, kRows)));
    for (const std::optional<std::size_t>& at : worst) {
      if (!at) continue;
      canvas.dot(i, across(*at), axis.place(one.samples[*at]),
                 fmt::format("{}\n{} at {}", one.name, pretty(one.samples[*at]), pretty(one.times[*at])));
    }
  }
  return canvas.finish();
}

std::string load_plot(std::span<const Series> series) {
  const auto rate_of = [](std::int64_t gap) { return 1e9 / static_cast<double>(gap); };
  const auto label_of = [](double per_second) { return rate(per_second) + "/s"; };
  constexpr double kMargin = 0.2;  // in powers of ten
  const double low = std::log10(rate_of(series[0].times.front())) - kMargin;
  const double high = std::log10(rate_of(series[0].times.back())) + kMargin;
  const auto across = [&](double rate) { return (std::log10(rate) - low) / (high - low); };
  const std::vector<Tick> ticks = logarithmic_ticks(low, high, {1, 2, 5}, label_of);
  const DurationAxis axis(series);
  Canvas canvas("Latency against offered load", kFullWidth, 250, ticks, axis.ticks());
  for (std::size_t i = 0; i < series.size(); ++i) {
    const Series& one = series[i];
    std::string path;
    for (std::size_t at = 0; at < one.samples.size(); ++at) {
      const double rate = rate_of(one.times[at]);
      path.append(path.empty() ? "M" : "L").append(canvas.point(across(rate), axis.place(one.samples[at])));
      canvas.dot(i, across(rate), axis.place(one.samples[at]),
                 fmt::format("{} at {}: {}", one.name, label_of(rate), pretty(one.samples[at])));
    }
    canvas.add(fmt::format("<path class='curve c{}' d='{}'/>\n", i, path));
  }
  return canvas.finish();
}

std::string share_plot(const Cells& part_names, std::span<const Bar> bars) {
  constexpr int kPitch = 27;
  constexpr std::size_t kLongestName = 27;
  std::size_t letters = 0;
  for (const Bar& bar : bars) letters = std::max(letters, std::min(bar.name.size(), kLongestName));
  const double start = 90 + 7.5 * static_cast<double>(letters);
  const double length = kFullWidth - start - 70;
  Cells used(part_names.size());
  std::string svg;
  int top = 0;
  for (const Bar& bar : bars) {
    if (!bar.name.empty() && top > 0) top += 10;
    const std::string name =
        bar.name.size() > kLongestName ? "..." + bar.name.substr(bar.name.size() - kLongestName + 3) : bar.name;
    const double total = std::accumulate(bar.parts.begin(), bar.parts.end(), 0.0);
    svg += fmt::format(
        "<text class=name y={0}>{1}</text><text x={2} y={0} text-anchor=end>{3}</text>"
        "<text class=name x={4} y={0} text-anchor=end>{5}</text>",
        top + 17, html_text(name), start - 10, html_text(bar.remark), kFullWidth, pretty(total));
    double left = start;
    for (std::size_t i = 0; i < bar.parts.size(); ++i) {
      if (bar.parts[i] <= 0) continue;
      used[i] = part_names[i];
      const double width = length * bar.parts[i] / total;
      svg += fmt::format(
          "<rect class='part s{}' x={:.1f} y={} width={:.1f} height=24 rx=3><title>{}: {}, {}</title></rect>", i, left,
          top + 1, width, html_text(part_names[i]), pretty(bar.parts[i]), share(bar.parts[i], total));
      const std::string label = fmt::format("{} {:.0f}%", width > 140 ? part_names[i] : "", 100 * bar.parts[i] / total);
      if (width > 34) {
        svg += fmt::format("<text class=inside x={:.1f} y={} text-anchor=middle>{}</text>", left + width / 2, top + 17,
                           html_text(label));
      }
      left += width;
    }
    top += kPitch;
  }
  return legend(used, "s") +
         fmt::format("<svg viewBox='0 0 {} {}' class=wide role=img aria-label='Shares of time'>{}</svg>\n", kFullWidth,
                     top, svg);
}

}  // namespace ordergate::figures
