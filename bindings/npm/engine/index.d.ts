import type { AllFields, Answers, Progress } from "./types.js";

export type * from "./types.js";

/** The fields of a request. Each action reads those that it has a use for. */
export type Fields = Partial<Omit<AllFields, "progress">>;

export interface Options<Event = never> {
  /** Stops the search, and rejects the promise with the signal's reason. */
  signal?: AbortSignal;
  /** Hears of what has been found so far. */
  onProgress?: (event: Event) => void;
}

/** The actions that need no database. */
export type Action = Exclude<keyof Answers, "explore" | "note" | "games" | "import">;

type Method<Name extends Action> = (
  fields?: Fields,
  options?: Options<Name extends keyof Progress ? Progress[Name] : never>,
) => Promise<Answers[Name]>;

/** Searches run one at a time in a worker. Other requests are answered meanwhile. */
export type Engine = { [Name in Action]: Method<Name> } & {
  /** Any action, by its name. */
  request<Name extends Action>(action: Name, ...rest: Parameters<Method<Name>>): Promise<Answers[Name]>;
  /** Ends its workers, and rejects what is under way. An engine that is idle does not keep Node running. */
  close(): void;
};

export const Engine: { create(): Promise<Engine> };

/** Bad input or a failure, with its cause. */
export class PentadError extends Error {}
