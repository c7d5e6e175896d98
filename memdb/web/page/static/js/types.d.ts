// The API's replies, as far as the page reads them. Times are ISO strings.

declare const Vue: typeof import("vue");
type Child = import("vue").VNodeChild;

interface Card {
  id: number;
  key: string | null;
  text: string;
  value: unknown;
  valid_from: string;
  valid_until: string | null;
  recorded_at: string;
  kind: string;
  tags: string[];
  metadata: Record<string, unknown>;
  importance: number;
  thread: string | null;
  sources: number[];
}

interface Remembered extends Card {
  outcome: "created" | "superseded" | "unchanged";
  superseded: Card | null;
}

interface Hit extends Card {
  evidence: number;
  similarity: number | null;
  coverage: number;
  vector_rank: number | null;
  text_rank: number | null;
  substring_rank: number | null;
  is_current: boolean;
  is_unsure: boolean;
  outdated_by: number | null;
}

interface Period {
  phrase: string;
  since: string | null;
  before: string | null;
  as_of: string | null;
}

interface Recall {
  hits: Hit[];
  candidates: Hit[];
  reason: string | null;
  evidence: number | null;
  threshold: number;
  period: Period | null;
}

interface WhyNot {
  card_id: number;
  cause: string;
  event_id: number | null;
  rank: number | null;
  hit: Hit | null;
}

/** The fields of a card are there only if `type` is "card". */
interface JournalEvent extends Card {
  type: string;
  card_id: number | null;
  at: string | null;
  reason: string | null;
  erased_ids: number[] | null;
  details: { card_ids?: number[]; to_id?: number; [name: string]: unknown } | null;
}

interface Page<Item> {
  items: Item[];
  cursor: string | number | null;
}

interface Failure {
  code?: string;
  message: string;
  hint?: string | null;
}

interface Loaded<Value> {
  value: Value | undefined;
  error: Failure | null;
  isBusy: boolean;
  retry: () => void;
}

/** A change that a dialog explains, and then carries out. `run` says what it did. */
interface Action {
  title: string;
  effect: string;
  body?: () => Child;
  confirm: string;
  isDestructive?: boolean;
  run: (form: Record<string, string>) => Promise<string>;
}

interface KeySummary {
  key: string;
  text: string;
  valid_from: string;
  is_current: boolean;
  versions: number;
}

interface ThreadSummary {
  thread: string;
  text: string;
  valid_from: string;
  cards: number;
}

interface DocumentSummary {
  source: string;
  passages: number;
  valid_from: string;
}

interface RecentQuery {
  query: string;
  verb: string;
  at: string;
  result: Recall | Hit[] | string;
}

interface ImportReport {
  created: number;
  superseded: number;
  unchanged: number;
  skipped?: number;
  formats: Record<string, number>;
  left_out: Record<string, number>;
  changed: Record<string, number>;
  notes: string[];
  moved_to_metadata: string[];
  bad_records: { place: string; error: string }[];
  sample: { text: string | null; key: string | null }[];
}
