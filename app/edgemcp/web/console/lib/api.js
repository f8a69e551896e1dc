// The CGIs. Every failure is thrown as an Error whose message can be shown.

const STATUSES = {
  401: "The camera wants you to log in again. Reload the page.",
  403: "The camera refused this. Log in as an administrator.",
  502: "EdgeMCP did not answer. It may be restarting.",
  503: "EdgeMCP is still starting, or is stopped. This page keeps trying.",
};

// fetch refuses a relative URL on a page that was opened as user:password@camera.
export const address = (path) => new URL(path, location.origin + location.pathname).href;

export async function request(path, body, signal) {
  const write = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path), { ...write, signal }).catch(() => {
    throw new Error(`EdgeMCP cannot be reached.${body ? " What you asked for may or may not have been done." : ""}`);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? STATUSES[response.status] ?? `The answer was HTTP ${response.status}.`);
}

export const get = async (path) => (await request(path)).json();
export const post = async (path, body) => (await request(path, body)).json();

export const explained = ({ message, hint }) => [message, hint].filter(Boolean).join(" ");

export async function callTool(tool, values = {}) {
  const answer = await post("call.cgi", { tool, arguments: values });
  if (!answer.ok) throw new Error(explained(answer.result), { cause: answer.result });
  return answer;
}

// Runs the work now and then after each pause, never while the tab is hidden, until the signal fires.
export async function every(seconds, work, signal) {
  while (!signal?.aborted) {
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    } else {
      await work();
      await new Promise((resume) => setTimeout(resume, seconds * 1000));
    }
  }
}
