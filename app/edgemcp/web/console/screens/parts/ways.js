// The addresses at which a key works, and the header that gets it there.

import { address } from "../../lib/api.js";
import { keyHeader } from "./clients.js";

async function tryHeader(path, header, key) {
  const response = await fetch(address(path), {
    method: "POST",
    credentials: "omit", // Otherwise the browser adds the administrator's login, which no client has.
    headers: { "Content-Type": "application/json", Accept: "application/json", ...keyHeader(header, key) },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });
  const answer = await response.json().catch(() => ({}));
  if (answer.result) return { header };
  const challenge = response.headers.get("WWW-Authenticate") ?? "";
  // The key arrived and was refused, as when its IP ranges leave this computer out.
  if (challenge.includes("invalid_token")) return { header, refusal: answer.error };
  if (challenge.includes('realm="EdgeMCP"')) return { problem: "The camera's web server drops the key." };
  if (response.status === 401) return { problem: "The camera's web server wants its own login, and takes no key." };
  return { problem: `The camera's web server answered the key with HTTP ${response.status}.` };
}

// Gives the `header` that gets through, with any `refusal`, or else a `problem`.
export async function tryKey(path, key) {
  try {
    const usual = await tryHeader(path, "Authorization", key);
    return usual.header ? usual : await tryHeader(path, "X-EdgeMCP-Key", key);
  } catch {
    return { problem: "The key could not be tried: the camera did not answer." };
  }
}

// The address that was tried comes first.
export function waysIn({ agent, direct }, https, header) {
  const ways = [];
  const secure = (origin) => ({ title: "HTTPS", url: origin + agent, header, fingerprint: https?.fingerprint });
  if (header && location.protocol === "https:") {
    ways.push(secure(location.origin));
  } else if (header) {
    ways.push({ title: "Plain HTTP", url: location.origin + agent, header });
    if (https) ways.push(secure(new URL(`https://${location.hostname}:${https.port}`).origin));
  }
  if (direct) ways.push({ title: "Direct port (plain HTTP)", url: direct, header: "Authorization" });
  return ways;
}
