// What has gone wrong with a run, and a change that may put it right.

import { count } from "../../shared/format.js";
import { dot, norm, rowsOf } from "../../shared/vectors.js";
import { AUTO } from "../settings/table.js";
import { allMeasuresOf } from "./measurer.js";

/** @typedef {import("./live-run.js").Frame} Frame */
/** @typedef {import("./live-run.js").LiveRun} LiveRun */
/** @typedef {import("../settings/table.js").Settings} Settings */
/** @typedef {{label: string, knobs?: Record<string, number | string>, contrast?: string}} Remedy */
/** @typedef {{text: string, remedy?: Remedy}} Advice */

/** The share of the units that must have a fault before it is worth a word. */
const MANY = 0.1;
/** Of a unit's objective. Under u^4, no patch gives a Gabor much over a twentieth. */
const ONE_PATCH_RULES = 0.2;
/** The |cos| between a unit and itself a tenth of the run earlier, below which it is on the move. */
const SETTLED = 0.9;

/**
 * @param {LiveRun} run
 * @returns {Advice | undefined}
 */
export function adviceFor(run) {
  const { state, failure, divergedBy, latest, settings } = run;
  if (divergedBy && !run.isUnderWay) return breakdown(run);
  if (state === "failed") return { text: failure };
  if (!latest || (run.isUnderWay && run.isSteered)) return undefined;
  return settings.method.oneAtATime
    ? (unconverged(run, latest) ?? locked(run, latest))
    : (locked(run, latest) ?? restless(run, latest));
}

/** @type {(run: LiveRun) => Advice} */
function breakdown({ divergedBy, fellShort, settings }) {
  const when = `By step ${count(divergedBy)}`;
  const [rate, objective] = [calmerRate(settings), usualObjective(settings)];
  if (fellShort) {
    return {
      text: `${when} one direction had so swamped the others that this page could not keep the units orthonormal. Nothing overflowed, so the command below may go further.`,
      remedy: rate ?? objective,
    };
  }
  // A unit of fixed length meets the same values of G at any rate.
  const [cause, remedy] = settings.method.canRunAway
    ? ["needs a lower rate", rate ?? objective]
    : ["has no slope where the patches lie", objective ?? rate];
  return {
    text: `${when} the update had stopped being finite: G grows too fast, has a pole, or ${cause}.`,
    remedy,
  };
}

/** @type {(run: LiveRun, frame: Frame) => Advice | undefined} */
function unconverged({ settings, unitCount }, { converged, found }) {
  const spent = converged.subarray(0, found).filter((has) => !has).length;
  if (spent < Math.min(2, unitCount) || spent < (MANY / 2) * found) return undefined;
  return {
    text: `${spent} of ${found} units did not converge in ${count(settings.knobs.steps)} steps.`,
    remedy: automaticRate(settings) ?? more("steps", settings),
  };
}

/** @type {(run: LiveRun, frame: Frame) => Advice | undefined} */
function locked(run, frame) {
  const all = allMeasuresOf(run, frame);
  if (run.isUnderWay || !run.hasObjective || all.some((unit) => !unit.distribution)) return;
  const ruled = all.filter(({ distribution }) => Number(distribution?.peakShare) > ONE_PATCH_RULES);
  if (ruled.length <= MANY * all.length) return undefined;
  return {
    text: `${ruled.length} of ${all.length} units have locked onto single patches, which G rewards too much.`,
    remedy: more("patches", run.settings) ?? usualObjective(run.settings),
  };
}

/** @type {(run: LiveRun, frame: Frame) => Advice | undefined} */
function restless({ state, frames, dims, passSteps, settings }, frame) {
  const earlier = frames.findLast(({ step }) => step <= frame.step - passSteps / 10);
  if (state !== "finished" || !earlier || earlier.step <= frame.step - passSteps) return undefined;
  const [now, before] = [rowsOf(frame.units, dims), rowsOf(earlier.units, dims)];
  const moving = now.filter(
    (unit, i) => Math.abs(dot(unit, before[i])) < SETTLED * norm(unit) * norm(before[i]),
  );
  if (moving.length <= MANY * now.length) return undefined;
  return {
    text: `${moving.length} of ${now.length} units had not settled by the end.`,
    remedy: calmerRate(settings) ?? more("steps", settings),
  };
}

/** @type {(settings: Settings, name: string) => import("../settings/table.js").Knob | undefined} */
const knobOf = ({ method }, name) => method.knobs.find((knob) => knob.name === name);

/** @type {(settings: Settings) => Remedy | undefined} */
function automaticRate(settings) {
  if (!knobOf(settings, "rate")?.canBeAuto || settings.knobs.rate === AUTO) return undefined;
  return { label: "Let the rate set itself", knobs: { rate: AUTO } };
}

/** @type {(settings: Settings) => Remedy | undefined} */
function calmerRate(settings) {
  const [knob, { rate }] = [knobOf(settings, "rate"), settings.knobs];
  if (!knob || knob.canBeAuto) return automaticRate(settings);
  const lower = Number(Math.min(Number(rate) / 3, Number(knob.default)).toPrecision(1));
  return { label: `Run at rate ${lower}`, knobs: { rate: lower } };
}

/** @type {(name: string, settings: Settings) => Remedy | undefined} */
function more(name, settings) {
  const now = Number(settings.knobs[name]);
  const raised = Math.min(10 * now, knobOf(settings, name)?.high ?? 0);
  if (raised <= now) return undefined;
  return { label: `Run with ${count(raised)} ${name}`, knobs: { [name]: raised } };
}

/** @type {(settings: Settings) => Remedy | undefined} */
function usualObjective({ method, contrast }) {
  if (contrast === method.contrast) return undefined;
  return { label: `Run ${method.contrast}`, contrast: method.contrast };
}
