// What has gone wrong with a run, and what to change.

import { count } from "../../shared/format.js";

const UNITS_TO_JUDGE_BY = 2;

/**
 * @param {import("./live-run.js").LiveRun} run
 * @returns {string} empty if all is well
 */
export function adviceFor({ state, failure, divergedBy, latest, settings }) {
  const { method, knobs } = settings;
  const usual = method.knobs.find(({ name }) => name === "rate")?.default;
  const lowerRate =
    usual &&
    `lower the rate (try ${Number(Math.min(knobs.rate / 3, Number(usual)).toPrecision(1))})`;
  if (state === "failed") return failure;
  if (state === "diverged") {
    return (
      `By step ${count(divergedBy)} the gradient had stopped being finite, so the run ended. ` +
      `Use an expression that grows more slowly and has no pole${lowerRate ? `, or ${lowerRate}` : ""}.`
    );
  }
  if (!latest || !method.oneAtATime) return "";
  const spent = latest.converged.subarray(0, latest.found).filter((converged) => !converged).length;
  if (spent < Math.min(UNITS_TO_JUDGE_BY, knobs.units) || spent < latest.found / 4) return "";
  const remedies = lowerRate
    ? `If the climbing tile flickers, ${lowerRate}; if it creeps, raise the rate or the budget.`
    : "Raise the budget, or try a smoother contrast.";
  return (
    `${spent} of ${latest.found} units used the whole budget of ${count(knobs.steps)} steps ` +
    `without converging. ${remedies} Where G′ jumps, as for abs(u), raise the tolerance.`
  );
}
