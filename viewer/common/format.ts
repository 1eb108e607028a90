const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** About four significant digits, and every digit of a count. */
export function formatNumber(value: number | null | undefined): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (Number.isFinite(value) && value !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(2);
  return (size >= 1000 ? whole : precise).format(value || 0);
}

export function formatTick(value: number): string {
  return Math.abs(value) >= 100_000 && Math.abs(value) < 1e15 ? compact.format(value) : formatNumber(value);
}

/** With as many decimals as a run of this length needs, so that the figure does not jitter. */
export function formatTime(time: number, length: number, beat?: number): string {
  const wanted = beat ? (String(beat).split(".")[1]?.length ?? 0) : 3 - Math.floor(Math.log10(length || 1));
  const digits = Math.min(8, Math.max(0, wanted));
  return time.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function shorten(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}
