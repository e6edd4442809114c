#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "analyser/figures/units.hpp"
#include "analyser/probe/probes.hpp"
#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"

namespace ordergate::probe {
namespace {

constexpr int kLongestWakeUs = 10;
constexpr int kRealTimePriority = 90;

std::string cpu_file(std::string_view name) { return fmt::format("sys/devices/system/cpu/{}", name); }
std::string cpu_file(unsigned cpu, std::string_view name) { return cpu_file(fmt::format("cpu{}/{}", cpu, name)); }

void append(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

// /sys and /proc, below a root folder.
class Tree {
 public:
  explicit Tree(std::filesystem::path root) : root_(std::move(root)) {}

  // The rest of the first line that starts with `prefix`. An empty file reads as an empty line.
  std::optional<std::string> line(const std::string& path, std::string_view prefix = "") const {
    std::ifstream file(root_ / path);
    for (std::string text; std::getline(file, text);) {
      if (text.starts_with(prefix)) return std::string(trimmed(std::string_view(text).substr(prefix.size())));
    }
    return file.eof() && prefix.empty() ? std::optional<std::string>("") : std::nullopt;
  }

  std::optional<int> number(const std::string& path) const { return parse_integer<int>(line(path).value_or("")); }

  std::optional<CpuSet> cpus(const std::string& path) const {
    const auto text = line(path);
    const auto list = text ? parse_cpus(*text == "(null)" ? "" : *text) : std::nullopt;
    return list ? std::optional(CpuSet(list->begin(), list->end())) : std::nullopt;
  }

  std::set<std::string> names(const std::string& folder) const {
    std::set<std::string> all;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(root_ / folder, unreadable)) {
      all.insert(entry.path().filename());
    }
    return all;
  }

 private:
  std::filesystem::path root_;
};

// Each check gives its verdict, what it found and the fix; run() adds its name and why it matters.
class Audit {
 public:
  Audit(const Tree& tree, CpuSet cpus) : tree_(tree), cpus_(std::move(cpus)), list_(to_string(cpus_)) {}

  std::vector<Finding> run() const {
    std::vector<Finding> all;
    std::ptrdiff_t warnings = 0;  // these come first
    const auto add = [&](const char* check, Finding finding, const char* why) {
      finding.check = check;
      finding.why = why;
      finding.found = escaped(finding.found);
      all.insert(finding.verdict == Verdict::Warn ? all.begin() + warnings++ : all.end(), finding);
    };
    add("isolcpus", boot_list("isolated", "isolcpus=managed_irq,domain,"),
        "Any task may be put on a CPU that isn't isolated, and can hold it for milliseconds.");
    add("nohz_full", boot_list("nohz_full", "nohz_full="),
        "The scheduler's tick stops a spinning thread for microseconds, up to 1,000 times a second.");
    add("governor", governor(), "Other governors slow a quiet CPU down, so the first order after a lull runs slowly.");
    add("idle states", idle_states(), "A thread that sleeps pays the idle state's exit time whenever it wakes.");
    add("irqbalance", irqbalance(), "It keeps moving interrupts, and undoes any affinity that was set by hand.");
    add("IRQ affinity", irq_affinity(), "A device's interrupt, and the work it defers, stop the thread on that CPU.");
    add("SMT siblings", siblings(), "Whatever runs on a sibling shares the core's execution units and caches.");
    add("NUMA node", numa(), "Cache lines, memory and packets take longer when they cross between nodes.");
    add("huge pages", huge_pages(), "The gateway asks for them for its large tables, to spare TLB misses.");
    add("real-time throttling", throttling(),
        "A spinning real-time thread is stopped for the rest of each period: by default 50 ms of every second.");
    add("memlock", limit("Max locked memory", "memlock", std::nullopt),
        "Unless the gateway runs as root, lock_memory needs it; unlocked pages can be swapped out.");
    add("rtprio", limit("Max realtime priority", "rtprio", kRealTimePriority),
        "Unless the gateway runs as root, chrt needs it; without it, ordinary tasks take turns with the gateway.");
    add("clock source", clock_source(), "With a slow source, every stamp is a system call of about a microsecond.");
    add("virtualisation", virtualisation(),
        "A hypervisor can take a CPU away at any time, and makes interrupts and wake-ups dearer.");
    return all;
  }

 private:
  static Finding judge(bool good, std::string found, std::string fix) {
    return {
        .verdict = good ? Verdict::Ok : Verdict::Warn, .found = std::move(found), .fix = good ? "" : std::move(fix)};
  }
  static Finding unknown(const std::string& path) { return {.found = fmt::format("cannot read /{}", path)}; }

  std::string tune_host() const {
    return fmt::format("sudo deploy/tune-host.sh --cpus {} --apply  # in the source tree, or in share/ordergate",
                       list_);
  }

  static std::string add_to_boot(const std::string& words) {
    return fmt::format(
        "echo 'GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX {}\"' | sudo tee -a /etc/default/grub && sudo update-grub"
        "  # then reboot",
        words);
  }

  Finding boot_list(const char* file, const char* parameter) const {
    const auto set = tree_.cpus(cpu_file(file));
    if (!set) return unknown(cpu_file(file));
    return judge(std::ranges::includes(*set, cpus_), set->empty() ? "no CPU" : fmt::format("CPUs {}", to_string(*set)),
                 add_to_boot(parameter + list_));
  }

  Finding governor() const {
    std::map<std::string, CpuSet> governors;
    for (const unsigned cpu : cpus_) {
      const std::string path = cpu_file(cpu, "cpufreq/scaling_governor");
      const auto name = tree_.line(path);
      if (!name) return unknown(path);
      governors[*name].insert(cpu);
    }
    std::string found;
    for (const auto& [name, cpus] : governors) append(found, fmt::format("{} on CPU {}", name, to_string(cpus)));
    return judge(governors.size() == 1 && governors.contains("performance"), found, tune_host());
  }

  Finding idle_states() const {
    int deepest_us = 0;
    for (const unsigned cpu : cpus_) {
      const std::string folder = cpu_file(cpu, "cpuidle");
      const auto states = tree_.names(folder);
      if (states.empty()) return unknown(folder);
      for (const std::string& state : states) {
        if (!state.starts_with("state") || tree_.number(fmt::format("{}/{}/disable", folder, state)) == 1) continue;
        const std::string path = fmt::format("{}/{}/latency", folder, state);
        const auto exit_us = tree_.number(path);
        if (!exit_us) return unknown(path);
        deepest_us = std::max(deepest_us, *exit_us);
      }
    }
    return judge(deepest_us <= kLongestWakeUs, fmt::format("the deepest in use takes {} us to leave", deepest_us),
                 fmt::format("sudo cpupower -c {} idle-set -D {}", list_, kLongestWakeUs + 1));
  }

  Finding irqbalance() const {
    bool sees_kernel = false;  // a container, or /proc mounted with hidepid, hides the host's processes
    for (const std::string& process : tree_.names("proc")) {
      const auto name = tree_.line(fmt::format("proc/{}/comm", process));
      if (name == "irqbalance") return judge(false, "running", tune_host());
      sees_kernel = sees_kernel || name == "kthreadd";
    }
    return sees_kernel ? judge(true, "not running", "") : Finding{.found = "cannot see the host's processes"};
  }

  Finding irq_affinity() const {
    std::size_t all = 0;
    std::size_t ours = 0;
    for (const std::string& irq : tree_.names("proc/irq")) {
      const auto allowed = tree_.cpus(fmt::format("proc/irq/{}/smp_affinity_list", irq));
      if (!allowed) continue;
      ++all;
      if (std::ranges::any_of(cpus_, [&](unsigned cpu) { return allowed->contains(cpu); })) ++ours;
    }
    if (all == 0) return unknown("proc/irq");
    return judge(ours == 0, fmt::format("{} of {} may land on CPU {}", ours, figures::counted(all, "interrupt"), list_),
                 tune_host());
  }

  Finding siblings() const {
    const CpuSet isolated = tree_.cpus(cpu_file("isolated")).value_or(CpuSet{});
    CpuSet busy;
    for (const unsigned cpu : cpus_) {
      const std::string path = cpu_file(cpu, "topology/thread_siblings_list");
      const auto core = tree_.cpus(path);
      if (!core) return unknown(path);
      for (const unsigned other : *core) {
        if (other != cpu && cpus_.contains(other)) {
          return judge(false, fmt::format("CPUs {} and {} are one core", cpu, other),
                       "lscpu -e=CPU,CORE,NODE  # and choose CPUs of different cores");
        }
        if (other != cpu && !isolated.contains(other)) busy.insert(other);
      }
    }
    if (busy.empty()) return judge(true, "none, or isolated", "");
    return judge(false, fmt::format("CPU {} may run other work", to_string(busy)),
                 busy.contains(0) ? "lscpu -e=CPU,CORE,NODE  # and choose a core without CPU 0"
                                  : fmt::format("sudo chcpu --disable {}", to_string(busy)));
  }

  Finding numa() const {
    std::set<std::string> nodes;
    for (const unsigned cpu : cpus_) {
      const auto names = tree_.names(cpu_file(cpu, ""));
      const auto node = std::ranges::find_if(names, [](const std::string& name) { return name.starts_with("node"); });
      if (node == names.end()) return unknown(cpu_file(cpu, "node*"));
      nodes.insert(*node);
    }
    std::string found;
    for (const std::string& node : nodes) append(found, fmt::format("CPUs on {}", node));
    std::set<std::string> card_nodes;
    for (const std::string& card : tree_.names("sys/class/net")) {
      const int node = tree_.number(fmt::format("sys/class/net/{}/device/numa_node", card)).value_or(-1);
      if (node >= 0)
        append(found, fmt::format("{} on {}", card, *card_nodes.insert(fmt::format("node{}", node)).first));
    }
    return judge(nodes.size() == 1 && (card_nodes.empty() || card_nodes.contains(*nodes.begin())), found,
                 "lscpu -e=CPU,CORE,NODE  # and choose CPUs on the node of the exchange's network card");
  }

  Finding huge_pages() const {
    const std::string path = "sys/kernel/mm/transparent_hugepage/enabled";
    const std::string modes = tree_.line(path).value_or("");
    const std::size_t open = modes.find('[');
    if (open == std::string::npos) return unknown(path);
    const std::string mode = modes.substr(open + 1, modes.find(']') - open - 1);
    return judge(mode != "never", fmt::format("transparent huge pages: {}", mode),
                 fmt::format("echo madvise | sudo tee /{}", path));
  }

  Finding throttling() const {
    const std::string path = "proc/sys/kernel/sched_rt_runtime_us";
    const auto runtime_us = tree_.number(path);
    if (!runtime_us) return unknown(path);
    const bool off = *runtime_us < 0 || runtime_us == tree_.number("proc/sys/kernel/sched_rt_period_us");
    return judge(off, off ? "off" : fmt::format("after {} us of each period", *runtime_us),
                 "sudo sysctl -w kernel.sched_rt_runtime_us=-1  # only once spinning threads have isolated CPUs");
  }

  // With no `enough`, only unlimited is.
  Finding limit(const char* label, const char* item, std::optional<int> enough) const {
    const auto columns = tree_.line("proc/self/limits", label);
    if (!columns) return unknown("proc/self/limits");
    const std::string soft = columns->substr(0, columns->find(' '));
    return judge(soft == "unlimited" || (enough && parse_integer<int>(soft) >= enough),
                 fmt::format("{}: {}", label, soft),
                 fmt::format("echo \"$USER - {} {}\" | sudo tee -a /etc/security/limits.d/ordergate.conf"
                             "  # then log in again",
                             item, enough ? std::to_string(*enough) : "unlimited"));
  }

  Finding clock_source() const {
    const std::string path = "sys/devices/system/clocksource/clocksource0/current_clocksource";
    const auto name = tree_.line(path);
    if (!name) return unknown(path);
    return judge(name != "hpet" && name != "acpi_pm" && name != "jiffies" && name != "xen", *name,
                 fmt::format("echo tsc | sudo tee /{}", path));
  }

  Finding virtualisation() const {
    const auto flags = tree_.line("proc/cpuinfo", "flags");
    if (!flags) return {.found = "/proc/cpuinfo has no flags to tell by"};
    const bool guest = flags->find(" hypervisor") != std::string::npos;
    return judge(!guest, guest ? "a virtual machine" : "bare metal",
                 "virsh vcpupin GUEST VCPU HOST_CPU  # on the hypervisor, for each CPU; or use bare metal");
  }

  const Tree& tree_;
  CpuSet cpus_;
  std::string list_;
};

// Those chosen; or else the isolated ones; or else the last.
CpuSet cpus_to_audit(const Tree& tree, const Cpus& chosen) {
  const CpuSet online = tree.cpus(cpu_file("online")).value_or(CpuSet{});
  for (const unsigned cpu : chosen) {
    if (online.empty() || online.contains(cpu)) continue;
    throw std::runtime_error(fmt::format("--cpus names CPU {}, but the CPUs online are {}", cpu, to_string(online)));
  }
  if (!chosen.empty()) return {chosen.begin(), chosen.end()};
  const CpuSet isolated = tree.cpus(cpu_file("isolated")).value_or(CpuSet{});
  return isolated.empty() ? CpuSet{online.empty() ? 0 : *online.rbegin()} : isolated;
}

}  // namespace

void audit_host(const Options& options, Result& result) {
  const Tree tree(options.root);
  const CpuSet cpus = cpus_to_audit(tree, options.cpus);
  result.facts.emplace_back("CPU list", to_string(cpus));
  result.findings = Audit(tree, cpus).run();
  if (options.cpus.empty()) result.notes.emplace_back("Name the gateway's core.cpu and receive.cpu with --cpus.");
  if (tree.cpus(cpu_file("online")) == cpus) {
    result.notes.emplace_back("These are all the CPUs, so they can't be isolated: the system needs one of its own.");
  }
}

}  // namespace ordergate::probe
