import { join } from 'node:path';
import tribunal from '../../protocols/tribunal/index.ts';
import { rule } from '../../src/engine/controls/index.ts';
import { drive } from '../../src/engine/driver.ts';
import { readJournal } from '../../src/engine/journal/file.ts';
import { RunLog } from '../../src/engine/journal/run-log.ts';
import { readLines } from '../support/project.ts';

const [{ plan: storedPlan }] = readLines(join(import.meta.dirname, '../journals/v1/tribunal.jsonl'));
const POSITION = { head: null, branch: 'main', stash: null };
const FACTS = {
  usage: { inputTokens: null, outputTokens: null, costUsd: null },
  servedModel: null,
  conversationHandle: null,
  undeliveredAdvice: [],
  elapsedMs: 1,
};

export const FILES = ['a.js', 'b.js', 'c.js'];

/**
 * The real engine, journal and Tribunal, with agents that are one function and a checkout that is a version number
 * for each file. `play(job, run)` gives a turn's reply, or null to have the turn cut off.
 */
export function simulateRun(folder, play) {
  const path = join(folder, 'journal.jsonl');
  const caps = { ...storedPlan.caps, maxIterations: 8 };
  RunLog.create(path, 'simulated', { ...storedPlan, checks: [], worktree: null, caps }, []);
  let log = new RunLog(path, readJournal(path));
  let versions = FILES.map(() => 0);
  const snapshot = () => ({ tree: versions.join('-'), commit: versions.join('-') });

  const workspace = {
    takeBase: async () => ({ ...snapshot(), position: POSITION }),
    snapshot: async () => snapshot(),
    currentTree: async () => snapshot().tree,
    position: async () => POSITION,
    changes: async (from, to) =>
      FILES.filter((_, index) => from.split('-')[index] !== to.split('-')[index]).map((file) => ({
        path: file,
        status: 'modified',
        added: 1,
        removed: 1,
      })),
    async restore({ tree }) {
      const replaced = snapshot();
      versions = tree.split('-').map(Number);
      return { ...replaced, paths: [] };
    },
    baseWithUpstream: async () => null,
    diff: async () => '',
    readFiles: async () => new Map(),
    lineCount: async () => 10,
    tampering: async () => [],
    evidence: async () => ({
      evidence: { counts: [], isCompared: true, oldTests: [], newTests: [], findings: [], objections: [] },
      tampering: [],
    }),
    lostWork: async () => [],
    backUpIgnored: async () => [],
    rescueIgnored: async () => [],
    undelivered: async () => ({ undelivered: [], warnings: [] }),
    alterations: async () => [],
    prepareCopy: async () => ({ folder, lacks: [] }),
    warmCopies() {},
    writeRecords: async () => [],
    deliver: async () => {},
  };
  const agents = {
    folderOf: () => folder,
    listsSkill: () => false,
    async run(job) {
      const result = play(job, run);
      const failure = { kind: 'interrupted', message: 'Cut off.', lastLines: [] };
      return result === null ? { ...FACTS, result, failure } : { ...FACTS, result, failure: null };
    },
  };

  const run = {
    get state() {
      return log.state;
    },
    get versions() {
      return versions;
    },
    edit(file) {
      versions = versions.map((version, index) => version + Number(FILES[index] === file));
    },
    command(command) {
      log.record(...rule({ state: log.state }, command).events);
    },
    /** As a new host does: from the journal alone, until the run ends or needs a person. */
    async resume() {
      log.close();
      log = new RunLog(path, readJournal(path));
      log.record({ type: 'host.started', pid: 1 });
      const ports = {
        protocol: () => tribunal,
        agents,
        workspace,
        startService: async () => {},
        audience: () => 'headless',
        onAudienceChange() {},
      };
      await drive(log, ports);
    },
    close: () => log.close(),
  };
  return run;
}

export function verdict({ passed = true, findings = [], rulings } = {}) {
  const score = passed ? 0.95 : 0.5;
  const names = storedPlan.criteria.map(({ name }) => name);
  const criterion_scores = Object.fromEntries(names.map((name) => [name, score]));
  return JSON.stringify({ score, passed, feedback_summary: 'Seen.', findings, criterion_scores, rulings });
}

export const META = JSON.stringify({ verdict_quality: 'sound', bias_detected: false });
