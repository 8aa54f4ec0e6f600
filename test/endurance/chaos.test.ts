import { expect, test } from 'vitest';
import { builtIns } from '../../src/api/built-in.ts';
import { disturb, leaveAlone, seeded } from './chaos.ts';
import { EXAMPLE } from './chaos-example.ts';

/** For each protocol: runs are disturbed until this many hosts, agents and terminals have been killed. */
const KILLS = Number(process.env.CHAOS_KILLS ?? 5);
const SEED = Number(process.env.CHAOS_SEED ?? 1);

test.each([...builtIns.map(({ name }) => name), EXAMPLE])(
  `%s reaches the same decisions however it is disturbed (seed ${SEED})`,
  { timeout: 300_000 + KILLS * 60_000 },
  async (protocol) => {
    const calm = await leaveAlone(protocol);
    expect(calm.decisions.outcome).toBe('accepted');

    const random = seeded(`${SEED} ${protocol}`);
    const kills = { host: 0, agent: 0, terminal: 0 };
    const total = () => kills.host + kills.agent + kills.terminal;
    let runs = 0;
    while (total() < KILLS) {
      const stormy = await disturb(protocol, {
        random,
        kills,
        mayKill: () => total() < KILLS,
        events: calm.events,
      });
      runs++;
      expect(stormy, stormy.story).toMatchObject({
        decisions: calm.decisions,
        repeatedTurns: [],
        processesLeft: [],
      });
    }
    console.log(`${protocol}: ${runs} runs, killed ${JSON.stringify(kills)}`);
  },
);
