// The parts that make the gateway's decisions, wired together. Each part uses only those that are declared before it.
// No part names a protocol: adapters reach it through `requests`, `logons`, `outcomes` and `supervisor`.
// Owned by the core thread.
#pragma once

#include "gateway/engine/disk_wait.hpp"
#include "gateway/engine/line_supervisor.hpp"
#include "gateway/engine/logon_handler.hpp"
#include "gateway/engine/reconciler.hpp"
#include "gateway/engine/reference_keeping.hpp"

namespace ordergate::gateway {

struct Engine {
  // `started` is when this run of the gateway began to recover.
  Engine(EngineContext& shared, const VenueLines& lines, Stamp started = {})
      : context(shared),
        risk(context.state.exposure(), context.state.overrides(), context.state.room().users),
        outcomes(context),
        request_log(context, sessions),
        leases(context),
        disk_wait(context, leases),
        allowance(context, risk, sessions),
        router(context, outcomes, lines),
        hours(context),
        checks(context, risk, hours, router),
        requests(context, {sessions, checks, allowance, leases, request_log, router, outcomes}),
        mass_cancel(context, router, requests),
        controls(context, mass_cancel),
        logons(context, sessions, controls),
        reconciler(context, lines, outcomes),
        session_close(context, lines, {hours, router, requests, outcomes}),
        reference(context, session_close),
        executions(context, {request_log, outcomes, mass_cancel, controls, hours, session_close}),
        standings(context),
        dial_policy(context, hours, standings, started),
        run_end(context, hours, outcomes, controls, standings),
        supervisor(context, lines,
                   {router, requests, outcomes, executions, mass_cancel, session_close, leases, standings, dial_policy,
                    run_end}) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // The work that no input asks for: recovery, mass cancels, closes, queues and leases. Returns how much there was.
  std::size_t poll() noexcept {
    const Stamp now = context.clock.latest();
    logons.poll();
    std::size_t work = supervisor.poll();
    work += mass_cancel.poll(now);
    work += session_close.poll(now);
    work += router.poll();
    leases.poll();
    return work;
  }

  // When poll() next has work, unless an input comes first.
  Stamp deadline() const noexcept {
    constexpr Nanos kLookAgain = std::chrono::microseconds(500);  // for what is awaited and wakes nobody
    const bool waits = disk_wait.waiting() || context.room.put_off_work() || supervisor.recovering();
    const Stamp timed =
        std::min({supervisor.deadline(), router.deadline(), mass_cancel.deadline(), session_close.deadline()});
    return waits ? context.clock.latest() + kLookAgain : timed;
  }

  EngineContext& context;
  oms::Risk risk;
  ClientSessions sessions;
  Outcomes outcomes;
  RequestLog request_log;
  OrderNumberLeases leases;
  DiskWait disk_wait;
  RefusalAllowance allowance;
  Router router;
  MarketHours hours;
  RequestChecks checks;
  RequestHandler requests;
  MassCancel mass_cancel;
  Controls controls;
  LogonHandler logons;
  Reconciler reconciler;
  SessionClose session_close;
  ReferenceKeeping reference;
  ExecutionHandler executions;
  LineStandings standings;
  DialPolicy dial_policy;
  RunEnd run_end;
  LineSupervisor supervisor;
};

}  // namespace ordergate::gateway
