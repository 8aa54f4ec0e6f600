/** One line of the doctor's report. */
export interface Observation {
  /** What was looked at, such as `git`, an agent or a role. */
  subject: string;
  /** Only a problem keeps a run from starting. */
  status: 'ok' | 'note' | 'warning' | 'problem';
  text: string;
  /** Where a problem lies. */
  fault?: 'machine' | 'config';
}

export function ok(subject: string, text: string): Observation {
  return { subject, status: 'ok', text };
}

export function note(subject: string, text: string): Observation {
  return { subject, status: 'note', text };
}

export function warning(subject: string, text: string): Observation {
  return { subject, status: 'warning', text };
}

export function problem(fault: Observation['fault'], subject: string, text: string): Observation {
  return { subject, status: 'problem', text, fault };
}
