/** A heading over bars and sentences. All of its text is plain. */
export interface Section {
  heading?: string;
  bars?: Bar[];
  notes?: string[];
}

export interface Bar {
  label: string;
  /** From 0 to 1. */
  share: number;
  figure: string;
  /** Good and bad are from the user's side. */
  meaning?: 'good' | 'bad';
}
