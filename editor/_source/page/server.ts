// Asking the editor's server.

/** The server's own words for why it would not. */
export class Declined extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function ask<Answer>(name: string, request: object, signal?: AbortSignal): Promise<Answer> {
  const response = await fetch(new URL(name, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  });
  if (!response.ok) throw new Declined((await response.text()).trim(), response.status);
  return response.json() as Promise<Answer>;
}

export function reasonOf(error: unknown): string {
  return error instanceof Declined ? error.message : "The editor's server cannot be reached.";
}

/** Returns a function that runs a task, or if that is running already, runs it once more afterwards. */
export function coalesced(task: () => Promise<void>): () => void {
  let [running, again] = [false, false];
  return function run() {
    if ((again = running)) return;
    running = true;
    void task().finally(() => {
      running = false;
      if (again) run();
    });
  };
}
