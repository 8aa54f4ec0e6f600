/** Linux allows one argument 128 KB. */
const LONGEST_ARGUMENT_BYTES = 100_000;

/** A long option and its value as one argument, so that a value with a leading dash is no option. */
export function option(name: string, value: string | null): string[] {
  return value ? [`${name}=${value}`] : [];
}

export function fitsInArgument(text: string): boolean {
  return Buffer.byteLength(text) <= LONGEST_ARGUMENT_BYTES && !text.includes('\0');
}
