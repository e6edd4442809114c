// The benchmarks. Each prints its own table, over this many rounds.
#pragma once

namespace ordergate::bench {

void paced_loads(unsigned rounds);
void warming(unsigned rounds);
void wire(unsigned rounds);
void bursts(unsigned rounds);
void batches(unsigned rounds);
void neighbour(unsigned rounds);
void cpu_time(unsigned rounds);
void benchmark_script(unsigned rounds);
void fix(unsigned rounds);
void halt(unsigned rounds);
void instructions(unsigned rounds);
void rc_clients(unsigned rounds);
void tls(unsigned rounds);
void reference(unsigned rounds);
void scale(unsigned rounds);
void scraping(unsigned rounds);
void pair(unsigned rounds);
void takeover(unsigned rounds);

}  // namespace ordergate::bench
