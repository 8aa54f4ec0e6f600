import type { ReactNode } from 'react';
import { useState } from 'react';
import { PromptDialog } from '../components/form-dialog.tsx';
import { Body, Hints, Page } from '../components/page.tsx';
import { Picker, type PickerItem, pickerHints } from '../components/picker.tsx';
import { Line, Toned } from '../components/text.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import { useSize } from '../terminal/context.ts';

/** One way to start something. With `asks`, choosing it opens a text field first. */
export interface Option<Value> {
  label: string;
  asks?: string;
  value(typed: string): Value;
}

export interface Question<Value> {
  title: string;
  options: Option<Value>[];
}

/** Null when the user backs out. */
export function askAtHome<Value>(question: Question<Value>): Promise<Value | null> {
  return showPage<Value | null>((finish) => <Options {...question} onAnswer={finish} />);
}

function Options<Value>({
  title,
  options,
  onAnswer,
}: Question<Value> & { onAnswer(value: Value | null): void }): ReactNode {
  const [asking, setAsking] = useState<Option<Value> | null>(null);
  const { rows } = useSize();
  useKeys({ q: () => onAnswer(null) }, !asking);
  const items: PickerItem[] = options.map((option) => ({
    label: option.label,
    choose: () => (option.asks ? setAsking(option) : onAnswer(option.value(''))),
  }));
  return (
    <Page>
      <Body>
        <Line>
          <Toned as="strong">{title}</Toned>
        </Line>
        <Line />
        <Picker items={items} mostRows={rows - 3} onCancel={() => onAnswer(null)} isActive={!asking} />
      </Body>
      {asking ? (
        <PromptDialog
          title={asking.label}
          intro={asking.asks ?? ''}
          onSubmit={(typed) => onAnswer(asking.value(typed))}
          onCancel={() => setAsking(null)}
        />
      ) : (
        <Hints hints={pickerHints()} />
      )}
    </Page>
  );
}
