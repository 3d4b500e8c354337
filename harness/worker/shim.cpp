#include "harness/worker/shim.h"

#include "workloads/allocation.h"

#include <benchmark/benchmark.h>

#include <new>
#include <vector>

namespace {

class Collector : public benchmark::BenchmarkReporter {
public:
    std::vector<Run> runs;

    bool ReportContext(const Context & /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run> &report) override {
        for (const Run &run : report) {
            runs.push_back(run);
        }
    }
};

const shim_benchmark *current;
void (*own_help)();

void repeat(benchmark::State &state) {
    current->begin(current->context);
    while (state.KeepRunning()) {
        state.SetIterationTime(current->iterate(current->context));
    }
    for (const shim_counter *counter = current->end(current->context); counter->name != nullptr; ++counter) {
        state.counters[counter->name] = counter->value;
    }
}

// A fixed count, since calibrating would give each heap another history.
void enrol(const shim_benchmark *benchmark) {
    current = benchmark;
    benchmark::RegisterBenchmark(benchmark->name, repeat)->Iterations(benchmark->iterations)->UseManualTime();
}

void print_help() {
    own_help();
    benchmark::PrintDefaultHelp();
}

} // namespace

void shim_initialize(int *argc, char **argv, void (*help)()) {
    own_help = help;
    benchmark::Initialize(argc, argv, print_help);
}

bool shim_run(const shim_benchmark *benchmark) {
    enrol(benchmark);
    return benchmark::RunSpecifiedBenchmarks() == 1;
}

bool shim_run_quietly(const shim_benchmark *benchmark, double *cpu_ns) {
    enrol(benchmark);
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector);
    if (collector.runs.size() != 1 || collector.runs[0].iterations != benchmark->iterations) {
        return false;
    }
    *cpu_ns = collector.runs[0].GetAdjustedCPUTime();
    return true;
}

const char *shim_library() {
    return "Google Benchmark " BENCHMARK_LIBRARY_VERSION;
}

void shim_allocate_as_cpp(void (*out_of_memory)()) {
    played_allocation = {operator new, operator delete, operator new[], operator delete[], false};
    std::set_new_handler(out_of_memory);
}
